#!/usr/bin/env bash
# Usage: faulty_pages_test.sh ROOT. Plants each fault that check_pages.sh must find, in a small copy.
set -euo pipefail
root=$1
check=$root/tests/findings/check_pages.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
page=docs/findings/race.md

# finds TEXT COMMAND...: after COMMAND, the check must fail and say TEXT.
finds() {
  local said
  cd "$(mktemp -d -p "$scratch")"
  mkdir -p common docs/findings tests/simulator/mistakes
  cp "$root/$page" "$page"
  cp "$root/tests/simulator/mistakes/global_counter_not_atomic.cu" tests/simulator/mistakes
  echo 'Draft draft{.kind = "race"};' >common/check.cpp
  bash "$check" .
  "${@:2}"
  if said=$(bash "$check" . 2>&1) || [[ $said != *"$1"* ]]; then
    echo "After \"${*:2}\", the check did not fail with \"$1\". It said: $said" >&2
    exit 1
  fi
}

finds "The kind new-kind needs" sed -i '1a draft.kind = is_new ? "new-kind" : "race";' common/check.cpp
finds "The kind race needs" mv "$page" docs/findings/other.md
finds "Nothing reports" sed -i 's/"race"/other/' common/check.cpp
finds "must begin with" sed -i 1d "$page"
finds "lacks the section" sed -i '/^## Usual causes/d' "$page"
finds "must take its example" sed -i '/^<!-- from/d' "$page"
finds "is not a mistake of the kind race" sed -i 's/global_counter_not_atomic/absent/' "$page"
finds "leaves out the line" sed -i '/<- fault/d' "$page"
finds "does not have there: *count += 2" sed -i 's/count += 1/count += 2/' "$page"
finds "does not have there: atomicAdd" sed -i '/^\*count += 1/i atomicAdd(count, 1);' "$page"
