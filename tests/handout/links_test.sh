#!/usr/bin/env bash
# No page of a hand-out links to something that was left out.
# shellcheck source=tests/handout/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

# dead_links COPY: looks at links outside code, however their targets are written.
dead_links() {
  local page target
  while IFS=$'\t' read -r page target; do
    target=${target%%#*}
    [[ $target == *:* || -e $1/$(dirname "$page")/${target//%20/ } ]] || echo "$page: $target"
  done < <(cd "$1" && find . -name '*.md' ! -name readme_head.md -exec awk '
    /^ *```/ { code = !code }
    !code {
      gsub(/`[^`]*`/, "")
      while (match($0, /\]\([^ )]+\)/)) {
        print FILENAME "\t" substr($0, RSTART + 2, RLENGTH - 3)
        $0 = substr($0, RSTART + RLENGTH)
      }
    }' {} +)
}

for solutions in --solutions --no-solutions; do
  copy=$scratch/copy$solutions
  exits 0 "$source_root/course" init "$copy" --lessons 2-4,15 "$solutions"
  found=$(dead_links "$copy")
  [[ ! $found ]] || fail "with $solutions: $found"
  holds "$copy/README.md" "(docs/setup.md#other-systems)"
  holds "$copy/README.md" "(docs/hardware.md)"
  has "$copy/docs/reference-card.md" "$copy"/docs/explore/{strides,divergence}.html
  [[ $(ls "$copy/docs/findings") == "$(ls "$source_root/docs/findings")" ]] || fail "a finding has no page"
  same {"$source_root","$copy"}/common/handout/readme_head.md
done

put "$copy/common/planted.md" "See [the tests](../tests/simulator/)."
[[ $(dead_links "$copy") == "./common/planted.md: ../tests/simulator/" ]] || fail "the search is blind"
