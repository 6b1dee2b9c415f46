# shellcheck shell=bash
# What the tests of ./course update share. Each test starts with a small release in $release.

# shellcheck source=tests/handout/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/../handout/helpers.sh"

command -v git >/dev/null || skip "there is no git."
# A new user's git has no settings, not even a name.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 TMPDIR=$scratch
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=user.useConfigOnly GIT_CONFIG_VALUE_0=true

# shellcheck disable=SC2034 # The tests use them.
vector=lessons/02_vector_add add=lessons/03_matrix_add multiply=lessons/04_matrix_multiply
clock=1700000000

# git_in FOLDER ARGUMENT...: as someone who has a name.
git_in() { git -C "$1" -c user.name=Test -c user.email=test@example.org "${@:2}"; }

# commit FOLDER: everything in it, a day after the last commit.
commit() {
  clock=$((clock + 86400))
  git_in "$1" add --all
  GIT_COMMITTER_DATE="$clock +0000" git_in "$1" commit --quiet --message "A change"
}

publish_first_release() {
  rm -r "$release"/{lessons,solutions,tests/lessons}/*/?_*/ # Practice problems only add time here.
  cp "$source_root/.gitignore" "$release"
  put "$release/common/gone.cpp" old
  git init --quiet --initial-branch=main "$release"
  commit "$release"
}

new_clone() {
  publish_first_release
  git clone --quiet "file://$release" "$copy"
}

# fix PATH...: changes or adds those files of the release. An exercise changes with its starter.
fix() {
  local path
  for path in "$@"; do
    mkdir -p "$(dirname "$release/$path")"
    echo "// fixed $clock" >>"$release/$path"
    if [[ $path == */exercise.cu ]]; then cp "$release/$path" "$release/tests/${path%/*}/starter.cu"; fi
  done
}

# publish PATH...
publish() {
  fix "$@"
  commit "$release"
}

# update STATUS [OPTION...]
update() { exits "$1" "$copy/course" update "${@:2}"; }

is() { [[ $(<"$copy/$1") == "$2" ]] || fail "$1 should be: $2"; }
is_released() { for path in "$@"; do same "$release/$path" "$copy/$path"; done; }

# git_says TEXT ARGUMENT...
git_says() {
  local answer
  answer=$(git -C "$copy" "${@:2}")
  [[ $answer == "$1" ]] || fail "git ${*:2} should say:"$'\n'"$1"$'\n'"but says:"$'\n'"$answer"
}

has_release() { git -C "$copy" merge-base --is-ancestor "$(git -C "$release" rev-parse HEAD)" HEAD || fail "the history lacks the release"; }

# state_of FOLDER: its files, and what git has committed and staged.
state_of() (
  cd "$1"
  find . \( -name .git -o -name .course \) -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 cksum
  if [[ -e .git ]]; then git log --format=%T && git ls-files --stage; fi
)

# refuses STATUS TEXT [OPTION...]: the update fails, and changes nothing.
refuses() {
  local before
  before=$(state_of "$copy")
  exits "$1" "${wrapper[@]}" "$copy/course" update "${@:3}"
  says "$2"
  [[ $(state_of "$copy") == "$before" ]] || fail "the copy was changed"
  lacks "$copy/.course/update"
}

# Root can write anywhere, unless it gives up that right.
wrapper=()
if ((EUID == 0)); then wrapper=(setpriv --bounding-set -dac_override --inh-caps -dac_override); fi
can_be_read_only() {
  "${wrapper[@]}" true 2>/dev/null && return
  echo "Skipped: root cannot give up its right to write here, which takes setpriv."
  return 1
}
