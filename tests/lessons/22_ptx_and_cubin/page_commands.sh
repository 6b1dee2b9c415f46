#!/usr/bin/env bash
# Types the page's commands into one shell, as a learner would. Blocks that call ./course are left
# to the other tests. A line that ends in "# This fails." must fail, and every other must succeed.
# Each line of a text block that directly follows a block of commands must be in their output.
# Usage: page_commands.sh ROOT BUILD NVCC CXX
set -eu
root=$1 build=$2 nvcc=$3 cxx=$4

work=$(mktemp -d "$build/page commands.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir "$work/build"
ln -s "$root/lessons" "$work/lessons"
ln -s "$build/bin/course" "$work/course"
cd "$work"

PATH=$(dirname "$nvcc"):$PATH
export LC_ALL=C NVCC_CCBIN=$cxx
unset WARPWISE_DEVICE
# shellcheck disable=SC2317,SC2329 # The page calls it.
g++() { "$cxx" "$@"; }

stop() {
  echo "$1" >&2
  cat "$work/output" >&2
  exit 1
}

block=none after_commands=false commands=0 outputs=0
while IFS= read -r line <&3; do
  line=${line%$'\r'}
  case $block:$line in
    'none:```sh') block=commands && : >"$work/output" ;;
    'none:```text') if $after_commands; then block=output; else block=other; fi ;;
    'none:```'*) block=other ;;
    'commands:```') block=none after_commands=true ;;
    *:'```') block=none after_commands=false ;;
    none:?*) after_commands=false ;;
    commands:./course*) ;;
    commands:*)
      commands=$((commands + 1))
      if eval "$line" >>"$work/output" 2>&1; then failed=false; else failed=true; fi
      if [[ $line == *'# This fails.' ]]; then should_fail=true; else should_fail=false; fi
      [[ $failed == "$should_fail" ]] || stop "The page is wrong about: $line"
      ;;
    output:*)
      outputs=$((outputs + 1))
      grep -qF -- "$line" "$work/output" || stop "The page shows a line that was not printed: $line"
      ;;
  esac
done 3<"$root/lessons/22_ptx_and_cubin/README.md"

((commands > 0 && outputs > 0)) || stop "The page has no commands, or no output."
echo "$commands commands ran, and printed the $outputs lines that the page shows."
