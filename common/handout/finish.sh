#!/usr/bin/env bash
# Usage: finish.sh COPY
# Moves the complete hand-out that waits in COPY/.course/update into place. Any step may be repeated,
# and the launcher runs the waiting hand-out's own finish.sh, so an interruption loses nothing.
set -euo pipefail

# shellcheck source=common/handout/manifest.sh
source "$(dirname "${BASH_SOURCE[0]}")/manifest.sh"
# shellcheck source=common/handout/placing.sh
source "$(dirname "${BASH_SOURCE[0]}")/placing.sh"

copy=$1
update=$copy/.course/update
declare -A before=() after=() now=()
incoming=()

# An editor's CRLF is no change of the student's.
is_untouched() {
  [[ ${now[$1]:-} && ${before[$1]:-} && ! -L $copy/$1 ]] || return 1
  [[ ${now[$1]} == "${before[$1]}" || $(tr -d '\r' <"$copy/$1" | sha256sum) == "${before[$1]}"* ]]
}

# plan PATH: adds it to incoming, if it is to be replaced.
plan() {
  [[ -f $update/$1 && ${now[$1]:-} != "${after[$1]}" ]] || return 0
  if is_there "$1"; then
    [[ ${before[$1]:-} != "${after[$1]}" ]] || return 0
    if ! is_untouched "$1"; then
      if is_exercise "$1"; then
        say_answer_stays "$1"
        return
      fi
      keep "$1"
    elif is_exercise "$1"; then
      say_starter_replaced "$1"
    fi
  fi
  incoming+=("$1")
}

# retire PATH: a source file that stayed would still be compiled.
retire() {
  if ! is_there "$1" || is_exercise "$1"; then return; fi
  if is_untouched "$1"; then rm "$copy/$1"; else keep "$1"; fi
  (cd "$copy" && rmdir -p "$(dirname "$1")" 2>/dev/null) || true
}

move_in() {
  local parts=$copy/.course/draft
  rm -rf "$parts"
  printf '%s\n' "${incoming[@]}" .handout | copy_files "$update" "$parts"
  move_files "$parts" "${incoming[@]}"
  mv -f "$parts/.handout" "$copy/.handout"
  mv -T "$update" "$parts/done"
  rm -rf "$parts"
}

lock_update
[[ -d $update ]] || exit 0
# The launcher of every release calls this script, so a clone's update comes here too.
if [[ -f $update/commits ]]; then exec bash "$update/common/update/finish_clone.sh" "$copy"; fi

read_shipped before "$copy"
read_shipped after "$update"
read_checksums now "$copy" < <(printf '%s\n' "${!before[@]}" "${!after[@]}")
for file in "${!before[@]}"; do
  [[ ${after[$file]:-} ]] || retire "$file"
done
while IFS= read -r file; do plan "$file"; done < <(printf '%s\n' "${!after[@]}" | LC_ALL=C sort)
move_in
if ((${#before[@]})); then echo "Files added or brought up to date: ${#incoming[@]}."; fi
