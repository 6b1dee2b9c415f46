#!/bin/bash
# compare.sh CARD SIMULATOR: compares two outputs of api_sequences. After two devices have disagreed
# their states may differ, so this prints only the first difference of each seed.
set -euo pipefail
awk -v RS= -F '\n' '
  !/^seed / { next }
  FILENAME == ARGV[1] { simulated[$1] = $0; next }
  { ++seeds; calls += NF - 1 }
  $0 != simulated[$1] {
    ++differing
    split(simulated[$1], lines, "\n")
    for (i = 2; i <= NF && $i == lines[i]; ++i) continue
    printf "%s\n  card:      %s\n  simulator: %s\n", $1, $i, lines[i]
  }
  END {
    printf "%d of %d seeds differ. They make %d calls.\n", differing, seeds, calls
    exit differing != 0
  }' "$2" "$1"
