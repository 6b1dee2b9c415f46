# shellcheck shell=bash
# A release that comes without git's history, such as an archive, becomes a commit of the clone.

# shellcheck source=common/update/repository.sh
source "$(dirname "${BASH_SOURCE[0]}")/repository.sh"

snapshot_subject='Add a release of the course that came without history'

# tree_of_folder FOLDER INDEX. A zip may have lost the modes of its files, which then stay as they are.
tree_of_folder() (
  GIT_DIR=$(git rev-parse --absolute-git-dir)
  export GIT_DIR GIT_WORK_TREE=$1 GIT_INDEX_FILE=$2
  modes=false
  [[ ! -x $1/course || -x $1/README.md ]] || modes=true
  cd "$1" && git read-tree HEAD &&
    git -c core.fileMode="$modes" -c core.excludesFile=/dev/null add --all && git write-tree
)

# has_no_answers COMMIT: every exercise is its starter, as in a release.
has_no_answers() {
  git ls-tree -r "$1" lessons tests/lessons | awk '
    sub(/\/exercise\.cu$/, "", $4) { exercise["tests/" $4] = $3 }
    sub(/\/starter\.cu$/, "", $4) { starter[$4] = $3 }
    END { for (folder in exercise) if (folder in starter && exercise[folder] != starter[folder]) exit 1 }'
}

# by_distance TREE --raw|--numstat < COMMITS: sorts them by how many files, or lines, differ from
# the tree. Equally near ones stay in their order.
by_distance() {
  local commit tree
  git log --no-walk=unsorted --stdin --no-show-signature --format='%H %T' |
    while read -r commit tree; do printf 'commit %s\n%s %s\n' "$commit" "$tree" "$1"; done |
    git diff-tree --stdin -r "$2" --no-renames |
    awk '$1 == "commit" { name[++n] = $2 } /\t/ { distance[n] += /^:/ ? 1 : 1 + $1 + $2 }
         END { for (i = 1; i <= n; ++i) print distance[i] + 0, name[i] }' |
    sort --stable -k 1,1n | cut -d ' ' -f 2
}

# nearest_release TREE: the commit that is most like it. A learner's own commits only add
# differences. Counting lines is slow, so it only decides among the best by files.
nearest_release() {
  local commit candidates=()
  while read -r commit; do
    if ((${#candidates[@]} < 8)) && has_no_answers "$commit"; then candidates+=("$commit"); fi
  done < <(git rev-list --topo-order --max-count=300 HEAD | by_distance "$1" --raw)
  ((${#candidates[@]})) && printf '%s\n' "${candidates[@]}" | by_distance "$1" --numstat | sed -n 1p
}

# commit_of_folder FOLDER SCRATCH
commit_of_folder() {
  local tree parent
  tree=$(tree_of_folder "$1" "$2/index") || give_up "git could not read $1, so nothing was changed."
  # The clone may have this very release.
  git log --no-show-signature --format='%T %H' HEAD | sed -n "s/^$tree //p" | tail -n 1 | grep . && return
  parent=$(nearest_release "$tree") ||
    refuse "no commit of this clone is a release without answers, so it can only be updated from the git repository that it came from."
  make_commit "$tree" "$snapshot_subject" -p "$parent"
}

# latest_snapshot COMMIT: the last one that the clone took after that commit, if any.
latest_snapshot() {
  git rev-list --max-count=1 --ancestry-path --fixed-strings --grep="$snapshot_subject" "$1..HEAD"
}
