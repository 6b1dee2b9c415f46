#!/usr/bin/env bash
# Tests how hand-outs, updates and private folders treat practice problems.
# shellcheck source=tests/handout/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"
# shellcheck source=common/handout/overlay.sh
source "$source_root/common/handout/overlay.sh"

add=03_matrix_add
sum=$add/x_sum

# add_problem [FOLDER]: the release gets a practice problem, made of lesson 02's files.
add_problem() {
  local folder=${1:-$sum}
  copy_lesson "$release" 02_vector_add "$folder"
  put "$release/lessons/$folder/README.md" "# Problem $(name_of "$folder")"
}

test_a_lesson_brings_its_problems_and_none_of_their_answers() {
  local attempt
  add_problem
  for attempt in exercise.cu mine.cu old/exercise.cu CMakeLists.txt build/main.ptx; do
    put "$release/lessons/$sum/$attempt" "my attempt"
  done
  put "$release/lessons/$sum/a.out" $'\177ELF my attempt'
  echo "Lesson 03 mentions mine.cu." >>"$release/lessons/$add/README.md"
  printf '\x89PNG\r\n\x1a\n\0\xff' >"$release/lessons/$sum/scene.png"
  echo "![A scene](scene.png) [lesson](../README.md) [absent](../../04_matrix_multiply/README.md)" \
    "[answer](../../../solutions/$sum/README.md)" >>"$release/lessons/$sum/README.md"

  exits 0 "$release/course" init "$copy" --lessons 3x --no-solutions
  says "has 1 of the lessons"
  never_holds "$copy" "my attempt"
  same "$copy"/{lessons/"$sum"/exercise.cu,tests/lessons/"$sum"/starter.cu}
  same {"$release","$copy"}/lessons/$sum/scene.png
  has "$copy"/tests/lessons/{$add,$sum}/test.cpp
  lacks "$copy/solutions" "$copy/tests/lessons/$sum"/{wrong,right,starter.expect}
  holds "$copy/lessons/$sum/README.md" "![A scene](scene.png) [lesson](../README.md) absent answer"
  grep -qxF "  - [Problem 03x_sum](lessons/$sum/README.md)" "$copy/README.md" || fail "03x is not listed"

  exits 0 "$release/course" init "$copy" --update --solutions
  has "$copy/solutions/$sum/solution.cu" "$copy/tests/lessons/$sum"/{wrong,starter.expect}
  exits 2 "$release/course" init other --lessons 3y
  says "They run from 02_vector_add to 04_matrix_multiply;"
}

test_an_update_brings_problems_and_keeps_the_answers() {
  local folder other=$add/y_other
  exits 0 "$release/course" init "$copy" --lessons 3
  add_problem
  add_problem "$other"
  exits 0 "$copy/course" init --update
  put "$copy/lessons/$sum/exercise.cu" "my answer"
  for folder in "$sum" "$other"; do echo "// fixed" >>"$release/tests/lessons/$folder/starter.cu"; done
  exits 0 "$copy/course" init --update
  says "Your lessons/$sum/exercise.cu stays as it is. Its starter has changed: see tests/lessons/$sum/starter.cu"
  holds "$copy/lessons/$other/exercise.cu" "// fixed"

  # One that the source lacks stays whole. If another takes its letter, only the answer stays.
  rm -r "$release"/{lessons,solutions,tests/lessons}/$sum
  exits 0 "$copy/course" init --update
  has "$copy/lessons/$sum/exercise.hpp" "$copy/tests/lessons/$sum/test.cpp"
  add_problem $add/x_new
  exits 0 "$copy/course" init --update
  lacks "$copy/lessons/$sum/exercise.hpp" "$copy/tests/lessons/$sum"
  [[ $(<"$copy/lessons/$sum/exercise.cu") == "my answer" ]] || fail "the answer was touched"
}

test_a_private_folder_changes_and_adds_problems() {
  add_problem
  put "$private/tests/lessons/$sum/more.cpp" SECRET
  put "$private/lessons/$sum/hints.md" "Our own hint."
  put "$private/solutions/$add/solution.cu" SECRET
  borrow_lesson "$private" 02_vector_add $add/y_new
  borrow_lesson "$private" 02_vector_add 40_exam
  borrow_lesson "$private" 02_vector_add 40_exam/a_part
  rm "$private/lessons/40_exam/a_part/demo.cpp"
  # A header of the lesson's hidden tests, named as one that a problem's visible tests include.
  put "$private/tests/lessons/$add/cases.hpp" SECRET
  echo '#include "cases.hpp"' >>"$release/tests/lessons/$sum/test.cpp"
  put "$private/tests/lessons/$add/shared.hpp" "// visible"
  echo '#include "../shared.hpp"' >>"$private/tests/lessons/$add/y_new/test.cpp"

  exits 0 "$release/course" init "$copy" --private "$private" --lessons 3,40a
  has "$copy/tests/lessons/$add/shared.hpp"
  says "kept hidden: tests/lessons/$sum/more.cpp"
  never_says "kept hidden: tests/lessons/$add/y_new/test.cpp"
  never_holds "$copy" SECRET
  holds "$copy/lessons/$sum/hints.md" "Our own hint."
  has "$copy/solutions/$sum/solution.cu" "$copy/tests/lessons/$sum/wrong"
  lacks "$copy"/solutions/{$add/README.md,$add/y_new,40_exam}
  local folder
  for folder in $add/y_new 40_exam/a_part; do
    same "$private/lessons/$folder/exercise.cu" "$copy/tests/lessons/$folder/starter.cu"
    has "$copy/tests/lessons/$folder/test.cpp" "$copy/lessons/$folder/exercise.cu"
  done
}

test_hidden_tests_belong_to_the_folder_that_holds_them() {
  local tests=tests/lessons/$add file
  add_problem
  borrow_lesson "$private" 02_vector_add $add/y_new
  for file in more.cpp z_large/more.cpp x_sum/more.cpp; do put "$private/$tests/$file" ""; done
  require_private_folder "$release" "$private"
  lay_over "$release" "$private" $add tree
  [[ $(hidden_tests "$private" $add tree | xargs) == "$tests/more.cpp $tests/z_large/more.cpp" &&
    $(hidden_tests "$private" $sum tree) == "$tests/x_sum/more.cpp" &&
    ! $(hidden_tests "$private" $add/y_new tree) ]] || fail "a hidden test is in the wrong place"
  has tree/$tests/y_new/starter.cu
}

test_names_the_fault_in_a_private_problem() {
  local tests=$private/tests/lessons
  add_problem
  put "$tests/$add/x_total/more.cpp" ""
  exits 2 "$release/course" init "$copy" --private "$private"
  says "has the letter of $sum"
  mv "$tests/$add"/{x_total,03x_sum}
  exits 2 "$release/course" init "$copy" --private "$private"
  says "is not a practice problem's folder"
  mv "$tests"/{$add/03x_sum,03x_sum}
  exits 2 "$release/course" init "$copy" --private "$private"
  says "is not a practice problem's folder"
  rm -r "$tests/03x_sum"
  put "$tests/$add/y_new/test.cpp" ""
  exits 2 "$release/course" init "$copy" --private "$private"
  says "is a new practice problem, so it needs $private/lessons/$add/y_new/exercise.hpp"
  rm -r "$private"
  borrow_lesson "$private" 02_vector_add $add/extra
  exits 2 "$release/course" init "$copy" --private "$private"
  says "is not a practice problem's folder"
  lacks "$copy"
}

run_release_tests
