#!/usr/bin/env bash
# Tests that an update which cannot be made says why, and leaves the clone as it was.
# shellcheck source=tests/update/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

test_wrong_usage_and_wrong_sources() {
  new_clone
  put "$copy/$add/exercise.cu" "my answer"
  update 0 --help
  says "--from SOURCE"
  refuses 2 "no option --force" --force
  refuses 2 "needs a value" --from
  refuses 2 "--from 'the course'" "the course"
  refuses 2 "does not exist" --from nowhere
  refuses 2 "from itself" --from "$copy"
  refuses 3 "could not fetch" --from "file://$home/nowhere"

  put other/README.md "Another project"
  refuses 2 "no Warpwise course" --from other
  git init --quiet other && commit other
  refuses 2 "no Warpwise course" --from other
  git -C "$release" archive HEAD | tar -x -C other
  commit other
  refuses 2 "unrelated" --from other
  exits 0 "$release/course" init handout --lessons 2
  refuses 2 "is a hand-out" --from handout

  git -C "$copy" remote remove origin
  refuses 2 "no upstream"
  rm -rf "$copy/.git"
  refuses 2 "neither a git clone nor a hand-out"
}

test_an_older_source() {
  publish_first_release
  git clone --quiet "$release" old
  git -C old archive --output=../old.tar HEAD
  publish README.md
  git clone --quiet "$release" "$copy"
  refuses 2 "is older" --from old
  refuses 2 "is older" --from old.tar
  copy=$home/shallow
  git clone --quiet --depth 1 "file://$release" "$copy"
  refuses 2 "is older" --from old
}

test_git_is_in_the_middle_of_something() {
  new_clone
  put "$copy/$add/exercise.cu" "my answer"
  commit "$copy"
  publish "$add/exercise.cu"
  exits 1 git_in "$copy" pull --no-rebase
  refuses 3 "git merge --abort"
  rm "$copy/.git/MERGE_HEAD" # As after git stash pop.
  refuses 3 "  $add/exercise.cu"
  git_in "$copy" reset --quiet --hard
  exits 1 git_in "$copy" pull --rebase
  refuses 3 "git rebase --abort"
  git_in "$copy" rebase --abort
  update 0
  is "$add/exercise.cu" "my answer"
}

test_read_only_folders() {
  can_be_read_only || return 0
  new_clone
  publish README.md "$add/README.md"
  for folder in "$copy" "$copy/.git" "$copy/$add"; do
    chmod a-w "$folder"
    refuses 3 "$folder is read-only"
    chmod u+w "$folder"
  done
}

run_release_tests
