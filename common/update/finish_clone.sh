#!/usr/bin/env bash
# Usage: finish_clone.sh CLONE
# Applies the changes between the two commits in CLONE/.course/update/commits: to the files, then to
# git's index, then to the branch. finish.sh runs it with the lock held. It decides everything from
# the clone's present state, so it can be repeated after an interruption at any point.
#
# git merge is not used: it refuses edited files, writes conflict markers into answers, and cannot be
# repeated after a kill.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck source=common/handout/manifest.sh
source "$(dirname "${BASH_SOURCE[0]}")/../handout/manifest.sh"
# shellcheck source=common/handout/placing.sh
source "$(dirname "${BASH_SOURCE[0]}")/../handout/placing.sh"
# shellcheck source=common/update/repository.sh
source "$(dirname "${BASH_SOURCE[0]}")/repository.sh"

copy=$1
update=$copy/.course/update
draft=$copy/.course/draft
cd "$copy"
read -r base release <"$update/commits"

# By path: git's name for the contents, which is all zeros where there is no file.
declare -A before=() after=() now=() committed=() staged=()
declare -A mode=() shipped=()
changed=() incoming=() outgoing=() in_the_way=()

is_file() { [[ $1 == *[!0]* ]]; }

read_release_changes() {
  local new_mode old new path
  git diff-tree -r -z --no-renames "$base" "$release" >"$draft/list"
  while read -r -d '' _ new_mode old new _ && IFS= read -r -d '' path; do
    changed+=("$path")
    before[$path]=$old after[$path]=$new mode[$path]=$new_mode
  done <"$draft/list"
}

# read_own_changes ARRAY GIT_COMMAND...
read_own_changes() {
  local -n versions=$1
  local new path
  git "$2" -r -z --no-renames "${@:3}" >"$draft/list"
  while read -r -d '' _ _ _ new _ && IFS= read -r -d '' path; do
    # shellcheck disable=SC2034 # It names the caller's array.
    versions["$path"]=$new
  done <"$draft/list"
}

read_present_files() {
  local path version present=()
  for path in "${changed[@]}"; do
    if [[ -f $path && -r $path && ! -L $path ]]; then present+=("$path"); fi
  done
  ((${#present[@]})) || return 0
  printf '%s\n' "${present[@]}" | git hash-object --stdin-paths >"$draft/list"
  for path in "${present[@]}"; do
    read -r version
    now[$path]=$version
  done <"$draft/list"
}

check_out_release() {
  local path
  GIT_INDEX_FILE=$draft/index git read-tree "$release"
  for path in "${changed[@]}"; do
    if is_file "${after[$path]}"; then printf '%s\0' "$path"; fi
  done | GIT_INDEX_FILE=$draft/index git checkout-index --prefix="$draft/files/" -z --stdin
}

# An editor's CRLF is no change of the learner's. Nor is a file that a hand-out's archive brought.
is_untouched() {
  [[ ${now[$1]:-} ]] || return 1
  [[ ${now[$1]} == "${before[$1]}" || ${now[$1]} == "${after[$1]}" || $1 == .handout ]] ||
    [[ $(tr -d '\r' <"$1" | git hash-object --stdin) == "${before[$1]}" ]] ||
    [[ ${shipped[$1]:-} && $(sha256sum <"$1") == "${shipped[$1]}"* ]]
}

# plan PATH: sorts it into incoming, outgoing and in_the_way, and says what became of a starter.
plan() {
  if is_there "$1" && ! is_untouched "$1"; then
    [[ ${before[$1]} != "${after[$1]}" ]] || return 0 # Only its mode has changed.
    if ! is_exercise "$1"; then
      in_the_way+=("$1")
    elif is_file "${after[$1]}"; then
      say_answer_stays "$1"
      return
    else
      echo "Your $1 stays as it is. The course no longer has that exercise."
      return
    fi
  elif is_exercise "$1" && is_file "${before[$1]}" && is_file "${after[$1]}"; then
    say_starter_replaced "$1"
  fi
  if is_file "${after[$1]}"; then incoming+=("$1"); else outgoing+=("$1"); fi
}

# A version that was staged and then edited again is nowhere but in the index.
keep_staged_versions() {
  local path version
  for path in "${!staged[@]}"; do
    version=${staged[$path]}
    if [[ ! ${after[$path]:-} ]] || is_exercise "$path" || ! is_file "$version"; then continue; fi
    [[ $version != "${after[$path]}" && $version != "${now[$path]:-}" ]] || continue
    mkdir -p "$(dirname "$kept/$path")"
    git cat-file blob "$version" >"$kept/$path.staged"
    echo "You had staged a change to $path. That version is kept as $kept/$path.staged"
  done
}

place_files() {
  local path
  for path in "${in_the_way[@]}"; do [[ -d $path ]] || keep "$path"; done
  for path in "${outgoing[@]}"; do
    [[ -d $path ]] || ! is_there "$path" || printf '%s\0' "$path"
  done | xargs -0 -r rm -f --
  for path in "${outgoing[@]}"; do
    [[ $path != */* ]] || printf '%s\0' "${path%/*}"
  done | xargs -0 -r rmdir -p -- 2>/dev/null || true
  # A folder that the release replaces with a file is gone by now, unless the learner has files in it.
  for path in "${in_the_way[@]}"; do
    if [[ -d $path ]] && is_file "${after[$path]}"; then keep "$path"; fi
  done
  move_files "$draft/files" "${incoming[@]}"
}

# apply_to_index INDEX yes|no: an answer that is committed stays, and with "yes" one that is staged.
apply_to_index() {
  local path
  for path in "${changed[@]}"; do
    if is_exercise "$path"; then
      if is_file "${committed[$path]:-}" || [[ $2 == yes && ${staged[$path]:-} ]]; then continue; fi
    fi
    printf '%s %s\t%s\0' "${mode[$path]}" "${after[$path]}" "$path"
  done | GIT_INDEX_FILE=$1 git update-index --add --replace -z --index-info
}

# The release itself, or a merge if the learner has made commits.
next_commit() {
  local tree
  if is_ancestor "$head" "$release"; then echo "$release" && return; fi
  GIT_INDEX_FILE=$draft/index git read-tree "$head"
  apply_to_index "$draft/index" no
  tree=$(GIT_INDEX_FILE=$draft/index git write-tree)
  make_commit "$tree" "Update the course, keeping my answers" -p "$head" -p "$release"
}

# git works on a copy of the index, so that a kill leaves no lock on the real one.
replace_index() {
  local index
  index=$(git rev-parse --absolute-git-dir)/index
  rm -f "$index.update" "$index.update.lock"
  if [[ -e $index ]]; then cp -p "$index" "$index.update"; fi
  apply_to_index "$index.update" yes
  GIT_INDEX_FILE=$index.update git update-index -q --refresh >/dev/null || true
  require_free_index
  mv -f "$index.update" "$index"
}

# A kill inside git update-ref leaves its locks, which are empty or name our commit.
remove_own_locks() {
  local name lock
  [[ -e $update/moving ]] || return 0
  for name in HEAD $(git symbolic-ref --quiet HEAD); do
    lock=$(git rev-parse --git-path "$name").lock
    if [[ ! -s $lock ]] || cmp -s "$lock" "$update/moving"; then rm -f "$lock"; fi
  done
}

move_branch() {
  remove_own_locks
  echo "$next" >"$update/moving"
  git update-ref -m "course update" HEAD "$next" "$head"
}

summarise() {
  local path new=0
  for path in "${incoming[@]}"; do
    if is_exercise "$path" && ! is_file "${before[$path]}"; then ((++new)); fi
  done
  echo "Files added or brought up to date: ${#incoming[@]}."
  ((new == 0)) || echo "New lessons and practice problems: $new. ./course list shows them."
  [[ $next == "$release" || $next == "$head" ]] || echo "Your own commits stay, and a merge commit joins them to the release."
  git symbolic-ref --quiet HEAD >/dev/null || echo "The clone is still on no branch (a detached HEAD)."
  echo "The course is now at release $(git rev-parse --short "$release"). Your answers and progress are kept."
}

# The waiting update disappears in one step.
discard_update() {
  rm -rf "$draft"
  mv -T "$update" "$draft"
  rm -rf "$draft"
}

after_failure() {
  local status=$?
  if [[ -e $update/begun ]]; then
    echo "course: the update is only partly done, and nothing of yours is lost. The next ./course finishes it." >&2
  else
    discard_update
    ((status == 3)) || echo "course: the update failed, and nothing was changed." >&2
  fi
}

trap after_failure EXIT
require_no_operation
rm -rf "$draft"
mkdir "$draft"
head=$(git rev-parse HEAD) next=$head
read_release_changes
printf '%s\n' "${changed[@]}" | require_writable_folders
check_out_release
read_own_changes committed diff-tree "$base" "$head"
read_own_changes staged diff-index --cached "$head"
is_ancestor "$release" "$head" || next=$(next_commit)
read_shipped shipped "$copy"
read_present_files
for file in "${changed[@]}"; do plan "$file"; done

: >"$update/begun"
keep_staged_versions
place_files
if [[ $next != "$head" ]]; then
  replace_index
  move_branch
fi
echo "$release" >.course/release
trap - EXIT
summarise
discard_update
