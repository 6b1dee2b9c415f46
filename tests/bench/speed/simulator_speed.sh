#!/usr/bin/env bash
# Times the simulator against a plain C++ loop, then shows how time and memory grow with the work.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
course=$here/../../../course
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${CXX:-g++}" -O2 "$here/plain_loop.cpp" -o "$scratch/loop"
plain=$("$scratch/loop")
echo "plain loop: $plain ms"

compare() {
  local name=$1 simulated
  simulated=$("$course" sim "${@:2}" "$here/tiled_multiply.cu")
  awk -v name="$name" -v ms="$simulated" -v plain="$plain" \
    'BEGIN { printf "%s: %s ms, %.1f times the plain loop\n", name, ms, ms / plain }'
}
compare "all checks"
compare "no checks" --no-checks
WARPWISE_THREADS=1 compare "all checks, one thread"
WARPWISE_THREADS=1 compare "no checks, one thread" --no-checks

"$course" sim "$here/large_add.cu"

for scale in 1 10 100; do
  "$course" sim "$here/growth.cu" -- "$scale"
done

"$here/many_calls.sh"
