# shellcheck shell=bash
# Asks git about the clone that is the current folder.

# shellcheck source=common/handout/files.sh
source "$(dirname "${BASH_SOURCE[0]}")/../handout/files.sh"

# A git hook or an editor may have set these for another repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# Scripts with CRLF do not run, and git's work in the background would hold on to our lock.
git() {
  command git -c core.autocrlf=false -c gc.auto=0 -c maintenance.auto=false -c core.fsmonitor= "$@"
}

is_ancestor() { git merge-base --is-ancestor "$1" "$2" 2>/dev/null; }

# has_file COMMIT PATH
has_file() { git cat-file -e "$1:$2" 2>/dev/null; }

# make_commit TREE MESSAGE -p PARENT...: a learner may never have told git their name.
make_commit() {
  local identity=()
  if ! { git var GIT_AUTHOR_IDENT && git var GIT_COMMITTER_IDENT; } &>/dev/null; then
    identity=(-c user.name=Warpwise -c user.email=warpwise@localhost)
  fi
  git "${identity[@]}" commit-tree --no-gpg-sign -m "$2" "${@:3}" "$1"
}

# An editor locks the index for a moment whenever it asks git for the status.
require_free_index() {
  local lock tick
  lock=$(git rev-parse --git-path index.lock)
  for ((tick = 0; tick < 20; ++tick)); do
    [[ -e $lock ]] || return 0
    sleep 0.1
  done
  give_up "another git command is running in this clone. If none is, remove $lock and update again."
}

require_no_operation() {
  local folder entry conflicts
  folder=$(git rev-parse --absolute-git-dir)
  for entry in rebase-apply/applying:am rebase-merge:rebase rebase-apply:rebase MERGE_HEAD:merge \
    CHERRY_PICK_HEAD:cherry-pick REVERT_HEAD:revert; do
    [[ ! -e $folder/${entry%:*} ]] ||
      give_up "a git ${entry#*:} is in progress in this clone. Finish it, or undo it with \"git ${entry#*:} --abort\". Then update again."
  done
  [[ ! -e $folder/BISECT_LOG ]] ||
    give_up "a git bisect is in progress in this clone. End it with \"git bisect reset\". Then update again."
  conflicts=$(git ls-files --unmerged | cut -f 2 | uniq | sed 's/^/  /')
  [[ ! $conflicts ]] ||
    give_up "git has left conflicts in these files. Edit each, run \"git add\" on it, and update again."$'\n'"$conflicts"
  require_free_index
}
