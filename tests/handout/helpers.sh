# shellcheck shell=bash
# What the tests of hand-outs share. From machine.sh come scratch, source_root, fail and says.

# shellcheck source=tests/runner/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/../runner/machine.sh"
# shellcheck source=common/handout/files.sh
source "$source_root/common/handout/files.sh"
trap 'chmod -R u+w "$scratch" && rm -rf "$scratch"' EXIT
unset WARPWISE_COURSE_DIR
export CUDA_VISIBLE_DEVICES='' XDG_CACHE_HOME=$scratch/cache

# exits STATUS COMMAND...: expects that exit status, and leaves all that it said in $said.
exits() {
  local status=0
  said=$("${@:2}" 2>&1 </dev/null) || status=$?
  ((status == $1)) || fail "exit status $status, not $1, from: ${*:2}"
}

has() {
  local path
  for path in "$@"; do [[ -e $path ]] || fail "there should be $path"; done
}

lacks() {
  local path
  for path in "$@"; do [[ ! -e $path ]] || fail "there should be no $path"; done
}

same() { cmp -s "$1" "$2" || fail "$1 should be the same as $2"; }
holds() { grep -qrF -- "$2" "$1" || fail "$1 should hold: $2"; }
never_holds() { ! grep -rlF -- "$2" "$1" || fail "$1 should not hold: $2"; }

skip() {
  echo "Skipped: $*"
  exit 77
}

# put FILE TEXT
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "$2" >"$1"
}

# copy_lesson ROOT OURS FOLDER: one of our lessons, without its practice problems, as another lesson
# or as a practice problem.
copy_lesson() {
  local part
  for part in lessons solutions tests/lessons; do
    own_files "$source_root" "$2" "$source_root" | sed -n "s#^$part/$2/##p" |
      copy_files "$source_root/$part/$2" "$1/$part/$3"
  done
}

# borrow_lesson PRIVATE OURS FOLDER: the same, as an instructor would write it.
borrow_lesson() {
  copy_lesson "$@"
  mv "$1/tests/lessons/$3/starter.cu" "$1/lessons/$3/exercise.cu"
  rm -r "$1/tests/lessons/$3"/{wrong,right,starter.expect}
}

# A release with three lessons and nothing that can be built, in $release; $copy does not exist yet.
new_release() {
  home=$(mktemp -d "$scratch/XXXXXX")
  # shellcheck disable=SC2034 # The tests use them.
  release="$home/the course" copy="$home/mon cours été" private="$home/privé"
  files_in "$source_root" course README.md common/{handout,launcher,update} docs/{glossary,teaching}.md \
    {lessons,solutions,tests/lessons}/0[234]_* | copy_files "$source_root" "$release"
  cd "$home"
}

run_release_tests() {
  local test
  for test in $(compgen -A function test_); do
    echo "$test"
    cd "$source_root" # The lessons' names are found from here.
    new_release
    "$test"
  done
}

# commit_everything FOLDER: makes it a git repository, whatever the user's own settings are.
commit_everything() {
  local git=(env GIT_CONFIG_GLOBAL=/dev/null git -C "$1" -c user.name=Test -c user.email=test@example.org)
  "${git[@]}" init --quiet --initial-branch=main
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --message "A release"
}

# configure_like_this_build FOLDER: with plain CMake and the same compilers.
configure_like_this_build() {
  grep -v WARPWISE_COURSE_BUILD "$BUILD/private_settings.cmake" >"$scratch/settings.cmake"
  exits 0 cmake -S "$1" -B "$1/build" -C "$scratch/settings.cmake" \
    -G "$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' "$BUILD/CMakeCache.txt")"
}

# passed_all COUNT: CTest ran so many tests. Its summary is worded differently from CMake 4 on.
passed_all() {
  [[ $said =~ 100%\ tests\ passed(,\ 0\ tests\ failed)?\ out\ of\ $1($|[^0-9]) ]] ||
    fail "CTest should pass $1 tests"
}
