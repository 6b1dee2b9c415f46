#!/usr/bin/env bash
# Tests that a clone takes a newer release, and loses nothing of the learner's.
# shellcheck source=tests/update/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

test_keeps_edited_staged_and_untracked_work() {
  new_clone
  put "$copy/$add/exercise.cu" $'my answer\r'
  put "$copy/$multiply/exercise.cu" "my staged answer"
  put "$copy/$add/demo.cpp" "my staged demo"
  git_in "$copy" add "$multiply" "$add/demo.cpp"
  put "$copy/$multiply/exercise.cu" "my later answer"
  put "$copy/$add/demo.cpp" "my later demo"
  put "$copy/$add/hints.md" "my hints"
  put "$copy/$add/new é.hpp" "my header"
  put "$copy/notes" "my notes"
  put "$copy/tools" "my file where a folder comes"
  put "$copy/NEWS/mine" "my folder where a file comes"
  put "$copy/.course/progress.json" "my progress"
  sed -i 's/$/\r/' "$copy/$vector/exercise.cu"
  rm "$copy/$add/README.md" "$release/common/gone.cpp"
  copy_lesson "$release" 02_vector_add 05_new
  publish {"$vector","$add","$multiply"}/exercise.cu "$add"/{demo.cpp,README.md,"new é.hpp"} tools/a/b NEWS

  update 0
  says "Your $add/exercise.cu stays as it is. Its starter has changed"
  says "The starter has changed in $vector/exercise.cu"
  says "You had changed $add/demo.cpp"
  says "New lessons and practice problems: 1."
  is "$add/exercise.cu" $'my answer\r'
  is "$multiply/exercise.cu" "my later answer"
  is .course/progress.json "my progress"
  git_says "my staged answer" show ":$multiply/exercise.cu"
  is_released "$vector/exercise.cu" "$add"/{demo.cpp,README.md,"new é.hpp"} "tests/$add/starter.cu"
  for text in "staged demo" "later demo" header "file where" "folder where"; do
    holds "$copy/.course/kept" "my $text"
  done
  git_says "$(git -C "$release" rev-parse HEAD)" rev-parse HEAD
  git_says "## main...origin/main
 M $add/exercise.cu
 M $add/hints.md
MM $multiply/exercise.cu
?? notes" status --short --branch

  update 0
  says "up to date"
  publish "$add/exercise.cu" "$vector/exercise.cu"
  update 0
  never_says "You had changed"
  is "$add/exercise.cu" $'my answer\r'
  is_released "$vector/exercise.cu"
}

test_keeps_the_learners_commits() {
  new_clone
  put "$copy/$add/exercise.cu" "my answer"
  put "$copy/$add/demo.cpp" "my demo"
  put "$copy/$add/hints.md" "my hints"
  put "$copy/notes" "my notes"
  commit "$copy"
  mine=$(git -C "$copy" rev-parse HEAD)
  fix README.md
  update 0 --from "$release"
  says "up to date"
  says "not committed"

  for _ in first second; do
    publish {"$add","$vector"}/exercise.cu "$add/demo.cpp"
    update 0
    has_release
    git_says "" status --short
    git_says "$add/exercise.cu"$'\n'"$add/hints.md"$'\n'notes diff --name-only origin/main
    is "$add/exercise.cu" "my answer"
  done
  never_says "You had changed"
  holds "$copy/.course/kept" "my demo"
  git_says "$mine" rev-parse HEAD~2
}

test_keeps_the_answer_to_a_lesson_that_is_dropped() {
  new_clone
  put "$copy/$add/exercise.cu" "my answer"
  rm -r "$release"/{.,tests}/{"$add","$vector"}
  commit "$release"
  update 0
  says "no longer has that exercise"
  is "$add/exercise.cu" "my answer"
  lacks "$copy/$vector" "$copy/$add/exercise.hpp"
}

test_shallow_clone_and_branches() {
  publish_first_release
  publish README.md
  git clone --quiet --depth 1 "file://$release" "$copy"
  git -C "$copy" config core.autocrlf true
  put "$copy/$add/exercise.cu" "my answer"
  for way in main '--detach' '--create=mine'; do
    git -C "$copy" switch --quiet "$way"
    branch=$(git -C "$copy" branch --show-current)
    publish "$add"/{exercise.cu,README.md}
    update 0
    has_release
    is_released "$add/README.md"
    is "$add/exercise.cu" "my answer"
    git_says "$branch" branch --show-current
  done
}

test_every_kind_of_source() {
  new_clone
  put "$copy/$add/exercise.cu" "my answer"
  put "$copy/notes" "my notes"
  commit "$copy"
  git -C "$copy" remote set-url origin "$home/nowhere"
  git -C "$copy" remote add course "$release"
  for source in course "file://$release" "the course" release.tar.gz unpacked "file://$home/shallow" course; do
    publish {"$add","$vector"}/exercise.cu README.md
    fix README.md && commit "$release"
    rm -rf unpacked shallow
    case $source in
      *.gz) git -C "$release" archive --prefix=warpwise/ --output="$home/$source" HEAD ;;
      unpacked) mkdir unpacked && git -C "$release" archive HEAD | tar -x -C unpacked ;;
      *shallow) git clone --quiet --depth 1 "file://$release" shallow ;;
    esac
    update 0 --from "$source"
    never_says "You had changed"
    is_released README.md "$vector/exercise.cu"
    is "$add/exercise.cu" "my answer"
    is notes "my notes"
    git_says "" status --short
  done
  has_release
}

run_release_tests
