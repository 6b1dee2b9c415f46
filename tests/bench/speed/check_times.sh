#!/usr/bin/env bash
# Usage: check_times.sh [ROUNDS]
# Prints, for each solution, the median seconds from `./course check` to its verdict on the simulator,
# and those of a bare `nvcc -c` of the same file.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
# shellcheck source=common/launcher/lessons.sh
source common/launcher/lessons.sh

rounds=${1:-5}
if [[ ! $rounds =~ ^[1-9][0-9]?$ ]]; then
  echo "usage: $0 [ROUNDS], with 1 to 99 rounds" >&2
  exit 2
fi

export LC_ALL=C
TIMEFORMAT=%2R
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

check() { ./course check "$(name_of "$1")" --solution --no-gpu >/dev/null 2>&1; }
compile() {
  nvcc -std=c++20 -Icommon "-Ilessons/$1" "-Ilessons/${1%/*}" -c "solutions/$1/solution.cu" \
    -o "$scratch/solution.o" &>/dev/null
}

# median_time COMMAND...
median_time() {
  local round times
  mapfile -t times < <(for ((round = 0; round < rounds; ++round)); do time "$@"; done 2>&1 | sort -n)
  echo "${times[rounds / 2]}"
}

printf '%-26s %6s %6s %6s\n' exercise check nvcc ratio
for folder in $(exercises_in .); do
  # The first check also builds the tests, so it is not timed.
  if check "$folder" && compile "$folder"; then
    echo "$(name_of "$folder") $(median_time check "$folder") $(median_time compile "$folder")" |
      awk '{ printf "%-26s %6s %6s %6.2f\n", $1, $2, $3, $2 / $3 }'
  else
    printf '%-26s not timed: it does not pass, or needs more than nvcc -c\n' "$(name_of "$folder")"
  fi
done
