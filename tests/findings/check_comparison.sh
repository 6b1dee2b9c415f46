#!/usr/bin/env bash
# Usage: check_comparison.sh ROOT. Holds the table of docs/what-is-found.md to the card's record.
# Each program's own test shows that the simulator finds its mistake.
set -euo pipefail
cd "$1"
mistakes=tests/simulator/mistakes

recorded() {
  local program faulty tools
  while IFS=$'\t' read -r program _ faulty tools; do
    echo "$(sed -n 's|^// kind: ||p' "$mistakes/$program.cu") $faulty $tools"
  done < <(tail -n +2 "$mistakes/sanitizer.tsv") | awk '
    function count(kind) {
      ++programs[kind]; found[kind] += $1 != "wrong-result"
      reported[kind] += $3 != "none"; hidden[kind] += $2 == "ok"
    }
    { count($1 == "wrong-result" ? "none" : $1); count("all") }
    END { for (kind in programs) print kind, programs[kind], found[kind], reported[kind], hidden[kind] }'
}

shown() {
  sed -nE 's/^\| [^a-z]*([a-z-]+)[^|]*\|[^|]*\| ([0-9].*) \|$/\1 \2/p' docs/what-is-found.md | sed 's/ | / /g'
}

diff <(recorded | sort) <(shown | sort)
