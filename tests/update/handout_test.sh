#!/usr/bin/env bash
# Tests ./course update in a hand-out. tests/handout tests what becomes of each file.
# shellcheck source=tests/update/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

make_hand_out() {
  publish_first_release
  exits 0 "$release/course" init published --lessons 2-3 --no-solutions
}

# republish [OPTION...]: the instructor takes a new release.
republish() {
  publish {"$vector","$add"}/exercise.cu
  exits 0 "$release/course" init published --update "$@"
}

has_new_starter_and_my_answer() {
  says "Your $add/exercise.cu stays as it is"
  says "The starter has changed in $vector/exercise.cu"
  never_says "You had changed"
  is "$add/exercise.cu" "my answer"
  is_released "$vector/exercise.cu"
  lacks "$copy/solutions"
}

test_from_an_archive() {
  make_hand_out
  cp -R published "$copy"
  tar -czf old.tar.gz published
  put "$copy/$add/exercise.cu" "my answer"
  refuses 2 "./course update --from SOURCE"
  republish --lessons 4
  tar -czf "new é.tar.gz" published
  update 0 --from "new é.tar.gz"
  has_new_starter_and_my_answer
  has "$copy/$multiply/exercise.cu"
  refuses 2 "last came from"
  refuses 2 "is older" --from old.tar.gz
  refuses 3 "could not clone" --from "file://$home/nowhere"
  refuses 2 "no Warpwise course" --from "$release/docs"

  can_be_read_only || return 0
  republish
  chmod a-w "$copy/$vector"
  refuses 3 "$vector is read-only" --from published
}

test_gains_nothing_from_the_whole_course_in_the_students_own_repository() {
  make_hand_out
  cp -R published "$copy"
  put "$copy/$add/exercise.cu" "my answer"
  git init --quiet "$copy" && commit "$copy"
  git clone --quiet --bare "$copy" backup.git
  git -C "$copy" remote add origin "$home/backup.git"
  refuses 2 "./course update --from SOURCE"
  mine=$(git -C "$copy" rev-parse HEAD)
  republish
  update 0 --from "file://$release"
  has_new_starter_and_my_answer
  lacks "$copy/$multiply" "$copy/tests/$add/wrong"
  git_says "$mine" rev-parse HEAD
  exits 1 git -C "$copy" cat-file -e "$(git -C "$release" rev-parse HEAD:solutions)"
}

test_inside_a_larger_repository() {
  make_hand_out
  mkdir studies && cp -R published studies/cuda
  copy=$home/studies/cuda
  put "$copy/$add/exercise.cu" "my answer"
  git init --quiet studies && commit studies
  republish
  update 0 --from published
  has_new_starter_and_my_answer
}

test_cloned_from_the_instructors_repository() {
  make_hand_out
  git init --quiet published && commit published
  git clone --quiet published "$copy"
  put "$copy/$add/exercise.cu" "my answer"
  commit "$copy"
  republish && commit published
  update 0
  has_new_starter_and_my_answer
  git_says "" status --short

  # One release comes as an archive, and the next through git again.
  republish && commit published
  tar -cf new.tar --exclude=.git published
  update 0 --from new.tar
  republish && commit published
  update 0 --from origin
  has_new_starter_and_my_answer
  git_says "" status --short
}

test_keeps_the_instructors_own_lessons() {
  publish_first_release
  borrow_lesson "$private" 02_vector_add 40_exam
  exits 0 "$release/course" init "$copy" --no-solutions --private "$private"
  refuses 2 "your instructor's newer hand-out" --from "$release"
}

run_release_tests
