# shellcheck shell=bash
# Decides which commit a clone takes, and has finish_clone.sh put it in place. The clone is the
# current folder, and update.sh sets root, copy, from and scratch.
# shellcheck disable=SC2154

# shellcheck source=common/update/snapshot.sh
source "$(dirname "${BASH_SOURCE[0]}")/snapshot.sh"

is_remote() { git remote get-url -- "$1" &>/dev/null; }

# Sets remote and ref to the branch's upstream, or else to the main branch of origin or of the only
# remote. remote is empty if there is none of these.
find_upstream() {
  local branch
  remote='' ref=''
  if branch=$(git symbolic-ref --quiet --short HEAD); then
    remote=$(git config "branch.$branch.remote") || true
    ref=$(git config "branch.$branch.merge") || true
  fi
  [[ ! $remote || $remote == . || ! $ref ]] || return 0
  remote=origin ref=HEAD
  is_remote origin || remote=$(git remote)
  [[ $remote != *$'\n'* ]] || remote=''
}

# fetch_commit REPOSITORY REF: sets release. It stays empty if the repository is a shallow clone
# whose history does not reach ours.
fetch_commit() {
  local said
  said=$(git fetch --quiet --no-tags --no-recurse-submodules -- "$1" "$2" 2>&1 8>&-) ||
    give_up "git could not fetch from $source, so nothing was changed. It said:"$'\n'"$(grep . <<<"$said" | head -n 6 | sed 's/^/  /')"
  release=$(git rev-parse --quiet --verify 'FETCH_HEAD^{commit}') || true
}

# take_folder FROM: sets release from files alone.
take_folder() {
  local folder
  mkdir "$scratch/source"
  folder=$(fetch_release "$1" "$scratch/source")
  [[ ! -e $folder/.installed ]] ||
    refuse "$source is an installation, which lacks some files of a clone. Name a git repository of the course."
  [[ ! -e $folder/.handout ]] || refuse_hand_out
  [[ -f $folder/common/update/update.sh ]] || refuse_older
  release=$(commit_of_folder "$folder" "$scratch")
}

# Sets release, and source, which is its name in messages.
find_release() {
  local remote ref
  find_upstream
  if [[ $from && $from != "$remote" ]]; then remote=$from ref=HEAD; fi
  [[ $remote ]] || refuse "this clone has no upstream. Say where the newer release is:"$'\n'"  ./course update --from FOLDER_OR_GIT_URL"
  source=$remote release=''
  if is_remote "$remote"; then source="$remote ($(git remote get-url -- "$remote"))"; fi
  if is_remote "$remote" || is_git_url "$remote" || [[ -e $remote/.git ]]; then
    fetch_commit "$remote" "$ref"
  fi
  [[ $release ]] || take_folder "$(git ls-remote --get-url -- "$remote")"
}

refuse_hand_out() {
  refuse "$source is a hand-out, and this is a clone of the whole course. Nothing was changed."
}

commit_time() { git log --max-count=1 --no-show-signature --format=%ct "$1"; }

require_same_course() {
  has_file "$release" common/handout/init.sh || refuse "there is no Warpwise course in $source."
  if [[ ! -e .handout ]]; then
    ! has_file "$release" .handout || refuse_hand_out
  elif has_file "$release" .handout; then
    git show "$release:.handout" >"$scratch/.handout"
    require_not_older "$scratch"
  else
    refuse "$source is the whole course, and this is a hand-out. Name the newer hand-out with --from."
  fi
  has_file "$release" common/update/update.sh || refuse_older
}

refuse_unrelated() {
  # A shallow clone does not know the commits that came before its own.
  if [[ $(git rev-parse --is-shallow-repository) == true ]] &&
    (($(commit_time "$release") <= $(commit_time "$(git rev-list --max-parents=0 --max-count=1 HEAD)"))); then
    refuse_older
  fi
  refuse "$source is unrelated to this clone: they have no commit in common. Nothing was changed."
}

# The clone holds the release already. The commits after it are the learner's own, unless they came
# with the last update or from a remote.
has_later_release() {
  local known later
  known=$(cat .course/release 2>/dev/null) || known=$(git for-each-ref --format='%(objectname)' refs/remotes)
  for later in $known; do
    later=$(git merge-base "$later" HEAD 2>/dev/null) || continue
    if is_ancestor "$release" "$later" && ! git diff-tree --quiet -r --diff-filter=MD \
      "$release" "$later" -- . ':!lessons/*/exercise.cu'; then
      return 0
    fi
  done
  return 1
}

# begin BASE: from the last step on, any ./course finishes the update, with these scripts.
begin() {
  local draft=$copy/.course/draft
  rm -rf "$draft"
  files_in "$root" common/{handout,launcher,update} | copy_files "$root" "$draft" &&
    echo "$1 $release" >"$draft/commits" &&
    mv -T "$draft" "$copy/.course/update"
}

update_clone() {
  local release base snapshot
  git rev-parse --quiet --verify HEAD >/dev/null || give_up "git cannot read the last commit of $copy."
  require_no_operation
  find_release
  require_same_course
  base=$(git merge-base HEAD "$release") || refuse_unrelated
  if [[ $base == "$release" ]]; then
    if [[ $from ]] && has_later_release; then refuse_older; fi
    echo "This course is up to date: $source has nothing newer."
    [[ $from || ! -e .handout ]] || echo "If a newer hand-out is somewhere else, name it with --from."
    [[ ! $from || ! -e $from/.git || ! $(git -C "$from" --no-optional-locks status --porcelain) ]] ||
      echo "It has changes that are not committed. A clone takes only commits."
    return
  fi
  snapshot=$(latest_snapshot "$base")
  echo "Updating from $source..."
  begin "${snapshot:-$base}" || give_up "cannot write to $copy/.course, so nothing was changed."
  bash "$copy/.course/update/common/handout/finish.sh" "$copy" || exit 3
}
