#!/usr/bin/env bash
# Updates a clone that is too old to have ./course update, by running the newer release's:
#
#   git fetch origin HEAD && git show FETCH_HEAD:common/update/first_update.sh | bash
#
# The manual gives this path, so the file never moves.
set -euo pipefail

main() {
  WARPWISE_COPY_TO_UPDATE=$(git rev-parse --show-toplevel)
  export WARPWISE_COPY_TO_UPDATE
  scripts=$(mktemp -d)
  trap 'rm -rf "$scripts"' EXIT
  git -C "$WARPWISE_COPY_TO_UPDATE" -c core.autocrlf=false archive FETCH_HEAD \
    common/{handout,launcher,update} | tar -x -C "$scripts"
  bash "$scripts/common/update/update.sh" "$@" </dev/null
}

main "$@"
