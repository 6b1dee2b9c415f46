#!/usr/bin/env bash
# Shows that ten times as many runtime calls cost the simulator about ten times as much.
# Usage: many_calls.sh [COUNT...]
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(($# > 0)) || set -- 2000 20000

"${CUDACXX:-nvcc}" -std=c++17 -lineinfo "$here/many_calls.cu" -o "$scratch/many_calls"
for pattern in $("$scratch/many_calls"); do
  for count in "$@"; do
    "$here/../../../course" exec -- "$scratch/many_calls" "$pattern" "$count"
  done
done
