#!/usr/bin/env bash
# Searches a hand-out of the whole course, made with --no-solutions, for the answers.
# shellcheck source=tests/handout/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

copy=$scratch/copy
exits 0 bash "$source_root/common/handout/init.sh" "$copy" --no-solutions
[[ $(exercises_in "$copy") == "$(exercises_in "$source_root")" ]] || fail "an exercise is missing"
lacks "$copy"/{solutions,benchmarks,.git,tests/simulator}
found=$(find "$copy" -name '*.patch' -o -name '*.expect' -o -name solution.cu -o -name tuned.cu)
[[ ! $found ]] || fail "the copy has $found"

# lines_of ROOT PATH...: "FILE<tab>LINE" for each line that is long enough to mean something, without
# its spaces and comment, and without the mark of a patch.
lines_of() {
  # shellcheck disable=SC2016
  files_in "$@" | (cd "$1" && LC_ALL=C xargs -d '\n' awk '
    { sub(/^[-+]/, ""); sub(/\/\/.*/, ""); gsub(/[ \t\r]/, "") }
    length > 24 { print FILENAME "\t" $0 }')
}

# leaks ROOT PATH...: prints each file that has most of an answer's own lines, or five of them. Fewer
# are shared idioms. What pages, hints and starters show is given on purpose, and does not count.
leaks() {
  LC_ALL=C awk -F '\t' '
    FILENAME == ARGV[1] { taught[$2]; next }
    FILENAME == ARGV[2] {
      if (!($2 in taught) && !seen[$0]++) { answers[$2] = answers[$2] " " $1; ++size[$1] }
      next
    }
    $2 in answers && !seen[$0]++ {
      count = split(answers[$2], names, " ")
      for (i = 1; i <= count; ++i) {
        lines = ++shared[$1, names[i]]
        if (lines >= 5 || lines >= 2 && lines * 2 > size[names[i]]) print $1 " has lines of " names[i]
      }
    }' "$scratch/taught" "$scratch/answers" <(lines_of "$@") | sort -u
}

cd "$source_root"
lines_of . lessons/*{,/*}/{README.md,hints.md,exercise.hpp} tests/lessons/*{,/*}/starter.cu >"$scratch/taught"
lines_of . solutions/*{,/*}/*.cu tests/lessons/*{,/*}/right >"$scratch/answers"

cd "$copy"
shopt -s dotglob
found=$(leaks . ./*)
[[ ! $found ]] || fail "$found"

# The search would find an answer, also one that is laid out differently.
tr -d ' ' <"$source_root/solutions/08_tiled_multiply/solution.cu" >docs/planted.md
[[ $(leaks . docs) == *"docs/planted.md has lines of solutions/08_"* ]] || fail "the search is blind"
