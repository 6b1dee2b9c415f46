#!/usr/bin/env bash
# A clone and a hand-out of the released course, which has no ./course update, are updated by the
# commands that docs/updating.md gives.
# shellcheck source=tests/release/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"
export GIT_CONFIG_GLOBAL=/dev/null TMPDIR=$scratch
export GIT_{AUTHOR,COMMITTER}_NAME=Test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org

# from_manual TEXT: the command that has this text.
from_manual() { sed -n 's/^    //p' "$source_root/docs/updating.md" | grep -F -- "$1"; }

do_some_work() {
  write_answers "$copy"
  put "$copy/lessons/03_matrix_add/mine.cu" "// My own file."
  echo "// My change." >>"$copy/common/runner/course/progress.cpp"
  mkdir -p "$copy/.course"
  cp "$fixtures/progress.json" "$copy/.course"
  (cd "$copy" && sha256sum lessons/*/exercise.cu lessons/*/mine.cu .course/progress.json) >work
}

expect_work_in_new_course() {
  (cd "$copy" && sha256sum --check --quiet "$scratch/work") || fail "the learner's work was touched"
  holds "$copy/.course/kept" "// My change."
  lacks "$copy/common/runner/course" "$copy/.course/update"
}

unpack_release release
git init --quiet --bare --initial-branch=main upstream.git
git -C "$source_root" rev-parse --path-format=absolute --git-path objects >upstream.git/objects/info/alternates
git -C upstream.git update-ref HEAD "$released"
copy="$scratch/mon cours été"
git clone --quiet --shared upstream.git "$copy"

# The newer release is this checkout as it stands, with the starters in place of any answers.
# One starter changes, whether or not a real one has.
upstream() { git -C "$source_root" --git-dir="$scratch/upstream.git" --work-tree=. "$@"; }
upstream add --all
starter=$(echo "// A new starter." | upstream hash-object -w --stdin)
upstream update-index --cacheinfo "100644,$starter,tests/lessons/03_matrix_add/starter.cu"
upstream ls-files --stage 'tests/lessons/*/starter.cu' | sed 's#\ttests/#\t#; s#starter\.cu$#exercise.cu#' >starters
upstream update-index --index-info <starters
upstream commit --quiet --message "A newer release"

echo "A clone, in which the first update is killed"
do_some_work
git -C "$copy" commit --quiet --message "My answers" 'lessons/0*/exercise.cu'
git -C "$copy" add 'lessons/1*'
# shellcheck disable=SC2016
tool bin/mv '[[ $* != */common/support* ]] || kill -KILL 0; exec '"$(type -P mv)"' "$@"'
(cd "$copy" && PATH=$scratch/bin:$PATH exits 137 setsid bash -c "$(from_manual first_update.sh)")
cp release/course "$copy" # The kill may come before the launcher is replaced.
exits 0 "$copy/course" update
says "Your lessons/03_matrix_add/exercise.cu stays as it is"
says "up to date"
expect_work_in_new_course

echo "A clone"
rm -rf "$copy"
git clone --quiet --shared --no-checkout upstream.git "$copy"
git -C "$copy" reset --quiet --hard "$released"
do_some_work
(cd "$copy" && exits 0 bash -c "$(from_manual first_update.sh)")
expect_work_in_new_course
[[ $(git -C "$copy" rev-parse HEAD) == "$(upstream rev-parse HEAD)" ]] || fail "the branch has not moved"
said=$(git -C "$copy" status --short | grep -vE '^ M lessons/[^/]+/exercise\.cu$')
[[ $said == '?? lessons/03_matrix_add/mine.cu' ]] || fail "only the learner's files should differ from the release"

echo "A hand-out"
copy="$scratch/mon polycopié"
exits 0 release/course init "$copy" --lessons 2-4 --no-solutions
do_some_work
command=$(from_manual "init --update")
(cd "$copy" && exits 0 bash -c "${command/SOURCE/\"\$0\"}" "$source_root")
exits 0 "$copy/course" update --from "$source_root"
says "brought up to date: 0."
expect_work_in_new_course
lacks "$copy/solutions" "$copy"/lessons/05_*
