#!/usr/bin/env bash
# ./course update: a learner's clone or hand-out takes a newer release. It is a script so that it
# needs no toolchain, and can mend a course that no longer builds.
set -euo pipefail
shopt -s inherit_errexit

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=common/handout/fetch.sh
source "$root/common/handout/fetch.sh"
# shellcheck source=common/handout/manifest.sh
source "$root/common/handout/manifest.sh"
# shellcheck source=common/handout/placing.sh
source "$root/common/handout/placing.sh"
# shellcheck source=common/update/clone.sh
source "$root/common/update/clone.sh"

usage="Take a newer release of the course; your answers and progress stay

Usage: ./course update [--from SOURCE]

  --from SOURCE   A folder, a zip or tar archive, a git URL or the name of a git
                  remote. Without it, a clone takes the release of its upstream

An exercise.cu that you have edited is never changed. If a release changes
another file that you have edited, your version is moved to .course/kept/."

copy=${WARPWISE_COPY_TO_UPDATE:-$root} # first_update.sh runs this script from another folder.
from=''

parse_arguments() {
  while (($#)); do
    case $1 in
      -h | --help) echo "$usage" && exit 0 ;;
      --from=*) set -- "$1" --from "${1#*=}" "${@:2}" ;;
      --from)
        [[ ${2:-} ]] || refuse "--from needs a value."
        [[ ! $from ]] || refuse "give --from once."
        from=$2
        shift
        ;;
      -*) refuse "update has no option $1."$'\n'"./course update --help lists the options." ;;
      *) refuse "name the newer release with --from: ./course update --from ${1@Q}" ;;
    esac
    shift
  done
}

is_repository() { [[ -e $1/.git ]] && type -P git >/dev/null; }

require_updatable() {
  local said folder
  [[ ! -e $copy/.installed ]] ||
    refuse "this course is an installation, which is never changed. Run update in your working copy."
  if [[ -e $copy/.handout ]]; then
    require_manifest "$copy"
  elif [[ ! -e $copy/.git ]]; then
    refuse "$copy is neither a git clone nor a hand-out, so it has no record of which files you changed."$'\n'"Get the newer release, and copy your exercise.cu files and the folder .course into it."
  elif ! is_repository "$copy"; then
    give_up "a clone is updated with git, and there is no git here. Install it, and update again."
  elif ! said=$(git -C "$copy" rev-parse --git-dir 2>&1); then
    give_up "git cannot read $copy. It said:"$'\n'"$said"
  fi
  for folder in "$copy" "$copy/.course" "$copy/.git"; do
    [[ ! -d $folder || -w $folder ]] ||
      give_up "$folder is read-only, so nothing was changed. Make it writable, and update again."
  done
}

# A path is made absolute, because the rest happens in the course's folder.
resolve_source() {
  if [[ -e $from ]]; then
    from=$(readlink -f -- "$from")
    [[ ! $from -ef $copy ]] || refuse "a course cannot be updated from itself."
  elif ! is_git_url "$from" && ! (cd "$copy" && is_repository . && is_remote "$from"); then
    refuse "$from does not exist. --from takes a folder, an archive, a git URL or the name of a git remote."
  fi
}

refuse_older() { refuse "$source is older than this course, so nothing was changed."; }

# require_not_older RELEASE: for a hand-out. Either time may be unknown.
require_not_older() {
  local ours theirs
  ours=$(release_time "$copy") theirs=$(release_time "$1")
  [[ ! $ours || ! $theirs ]] || ((theirs >= ours)) || refuse_older
}

ask_for_source() {
  local last text="say where the newer hand-out is. Your instructor publishes it as a folder, an archive or a git URL:"
  text+=$'\n'"  ./course update --from SOURCE"
  last=$(cat .course/origin 2>/dev/null) || true
  if [[ -e $last ]] || is_git_url "$last"; then text+=$'\n'"This copy last came from ${last@Q}."; fi
  refuse "$text"
}

# is_cloned_from RELEASE: the instructor publishes the hand-out with git, and the student cloned it.
is_cloned_from() {
  local first
  is_repository . && [[ -e $1/.git && -e $1/.handout ]] || return 1
  first=$(git rev-list --max-parents=0 --max-count=1 HEAD 2>/dev/null) &&
    git -C "$1" cat-file -e "$first" 2>/dev/null
}

# The source is examined outside the student's repository, which must not get the whole course's
# solutions even as git's objects.
update_hand_out() {
  local release remote='' place=$from
  if [[ ! $from ]]; then
    # A copy that remembers another origin was not cloned, so its remote is the student's own.
    if is_repository . && [[ ! -e .course/origin ]]; then find_upstream; fi
    [[ $remote ]] || ask_for_source
    update_clone
    return
  fi
  if is_repository . && is_remote "$from"; then place=$(git remote get-url -- "$from"); fi
  source=$from
  mkdir "$scratch/hand-out"
  release=$(fetch_release "$place" "$scratch/hand-out")
  [[ ! $release -ef $copy ]] || refuse "a course cannot be updated from itself."
  if is_cloned_from "$release"; then
    update_clone
    return
  fi
  [[ -f $release/common/update/update.sh ]] || refuse_older
  require_not_older "$release"
  [[ $(manifest_values "$copy" private) != yes || $(manifest_values "$release" private 2>/dev/null) == yes ]] ||
    refuse "this hand-out has your instructor's own lessons or tests, and $source does not. Update it from your instructor's newer hand-out."
  # The release that brings the files also knows best how to put them in place.
  bash "$release/common/handout/init.sh" "$copy" --update || exit $(($? == 2 ? 2 : 3))
  printf '%s\n' "$place" >.course/origin
  echo "Your answers and progress are kept."
}

clean_up() {
  local status=$?
  chmod -R u+w "$scratch" && rm -rf "$scratch"
  # The status of a failed tool must not read as a verdict or as wrong usage.
  ((status == 0 || status == 2)) || exit 3
}

parse_arguments "$@"
require_updatable
if [[ $from ]]; then resolve_source; fi
cd "$copy"
scratch=$(mktemp -d) || give_up "cannot make a temporary folder, so nothing was changed."
trap clean_up EXIT
mkdir -p .course
lock_update
if [[ -d .course/update ]]; then bash "$copy/.course/update/common/handout/finish.sh" "$copy"; fi
if [[ -e .handout ]]; then update_hand_out; else update_clone; fi
