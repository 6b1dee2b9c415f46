#!/usr/bin/env bash
# A progress file of the released course keeps every pass and every hint.
# shellcheck source=tests/release/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

runner=$BUILD/bin/course
progress=course/.course/progress.json
use_scratch_course '*'
write_answers course
mkdir course/.course
cp "$fixtures/progress.json" "$progress"

# This fails for a contract that was reworded without keeping tests/lessons/NAME/first_contract.txt.
expect_old_passes() {
  local lesson count=0
  exits 0 "$runner" list
  while IFS= read -r lesson; do
    says "passed   $lesson"
    ((++count))
  done < <(grep -o '[0-9][0-9]_[a-z_]*' "$fixtures/progress.json" | grep -v '^04_')
  says "] $count of "
  ((count == 24)) || fail "the fixture has $count passes"
  says ">          04_matrix_multiply"
}

echo "Reading"
expect_old_passes
same "$fixtures/progress.json" "$progress"

echo "Writing"
exits 0 "$runner" hint 4
says "Hint 3 of"
expect_old_passes

echo "The passes are still tied to the answers"
sed -i 's/$/\r/' course/lessons/02_vector_add/exercise.cu
echo "// Edited." >>course/lessons/03_matrix_add/exercise.cu
exits 0 "$runner" list
says "passed   02_vector_add"
says "changed  03_matrix_add"
