#!/usr/bin/env bash
# Usage: run_sanitizer.sh PROGRAM.cu...
# Runs programs of mistakes/ on a real GPU, alone and under each tool of compute-sanitizer, and prints
# a row of mistakes/sanitizer.tsv for each. Do not give it a program whose kernel never ends.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# What the program's own check says: "ok", "wrong", or "crash" if it does not get that far.
outcome_of() {
  local output status=0
  output=$(timeout 20 "$1" 2>/dev/null) || status=$?
  if ((status == 0)) && [[ $output == *ok ]]; then
    echo ok
  elif ((status < 124)); then
    echo wrong
  else
    echo crash
  fi
}

row_for() {
  local name flags tool tools=() binary
  name=$(basename "$1" .cu)
  binary=$scratch/$name
  read -r -a flags < <(sed -n '/^\/\/ flags: /{s///;s/--arch [0-9]*//;p;q}' "$1") || true
  nvcc -w -std=c++20 -arch=native -lineinfo "${flags[@]}" "$1" -o "$binary" || return
  nvcc -w -std=c++20 -arch=native -DFIXED "${flags[@]}" "$1" -o "$binary.fixed" || return
  for tool in memcheck racecheck initcheck synccheck; do
    timeout 60 compute-sanitizer --tool "$tool" "$binary" >"$binary.log" 2>&1 || true
    if grep -qE 'SUMMARY: [1-9]' "$binary.log"; then tools+=("$tool"); fi
  done
  printf '%s\t%s\t%s\t%s\n' "$name" "$(outcome_of "$binary.fixed")" "$(outcome_of "$binary")" \
    "${tools[*]:-none}"
}

export scratch
export -f outcome_of row_for
printf 'program\trepaired\tfaulty\ttools\n'
# shellcheck disable=SC2016 # The inner shell expands $1.
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'row_for "$1"' - | sort
