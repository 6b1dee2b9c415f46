#!/usr/bin/env bash
# Records an answer as a patch to a lesson's solution. The answer comes from standard input.
set -eu

demo=
if [ $# -ge 2 ] && [ "$1" = --demo ]; then
  demo=$2
  shift 2
fi
if [ $# -lt 3 ]; then
  echo "usage: $0 [--demo TEXT] NN wrong/NAME|right/NAME WHY [EXPECTED TEXT...] < answer.cu" >&2
  exit 2
fi
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=common/launcher/lessons.sh
source "$checkout/common/launcher/lessons.sh"
mapfile -t lessons < <(exercises_in "$checkout")
if ! lesson=$(lessons_called "$1" "$checkout" "${lessons[@]}"); then
  echo "$0: there is no lesson $1" >&2
  exit 2
fi
solution=$checkout/solutions/$lesson/solution.cu
patch=$checkout/tests/lessons/$lesson/$2.patch
why=$3
case $2 in right/*) key=Note ;; *) key=Expect ;; esac
shift 3

if [ ! -f "$solution" ]; then
  echo "$0: there is no $solution" >&2
  exit 2
fi
if changes=$(diff -U1 --label solution.cu --label answer.cu "$solution" -); then
  echo "$0: the answer for $patch is the same as the solution" >&2
  exit 1
fi

mkdir -p "$(dirname "$patch")"
{
  printf 'Why: %s\n' "$why"
  for text in "$@"; do printf '%s: %s\n' "$key" "$text"; done
  if [ -n "$demo" ]; then printf 'Demo: %s\n' "$demo"; fi
  printf '\n%s\n' "$changes"
} >"$patch"
