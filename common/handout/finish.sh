#!/usr/bin/env bash
# Usage: finish.sh COPY
# Moves the complete hand-out that waits in COPY/.course/update into place. Any step may be repeated,
# and the launcher runs the waiting hand-out's own finish.sh, so an interruption loses nothing.
set -euo pipefail

# shellcheck source=common/handout/manifest.sh
source "$(dirname "${BASH_SOURCE[0]}")/manifest.sh"

copy=$1
update=$copy/.course/update
kept=.course/kept/update-$(date +%Y%m%d-%H%M%S)-$$
declare -A before=() after=() now=()
incoming=()

# keep PATH: moves the student's version out of the way.
keep() {
  mkdir -p "$(dirname "$copy/$kept/$1")"
  mv -T "$copy/$1" "$copy/$kept/$1"
  echo "You had changed $1. Your version is kept as $kept/$1"
}

is_there() { [[ -e $copy/$1 || -L $copy/$1 ]]; }
is_exercise() { [[ $1 =~ ^lessons/$folder_pattern/exercise\.cu$ ]]; }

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
        echo "Your $1 stays as it is. Its starter has changed: see tests/${1%/*}/starter.cu"
        return
      fi
      keep "$1"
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

# Each file is replaced in one step. One mv serves a whole folder.
move_in() {
  local file folder group parts=$copy/.course/draft
  local -A files_of=()
  rm -rf "$parts"
  printf '%s\n' "${incoming[@]}" .handout | copy_files "$update" "$parts"
  for file in "${incoming[@]}"; do
    folder=./$file
    files_of[${folder%/*}]+=$file$'\n'
  done
  for folder in "${!files_of[@]}"; do
    mapfile -t group <<<"${files_of[$folder]%$'\n'}"
    [[ -d $copy/$folder ]] || mkdir -p "$copy/$folder"
    mv -f -t "$copy/$folder" "${group[@]/#/$parts/}"
  done
  mv -f "$parts/.handout" "$copy/.handout"
  mv -T "$update" "$parts/done"
  rm -rf "$parts"
}

# init.sh holds this lock already, and passes it on as descriptor 8.
[[ /dev/fd/8 -ef $copy/.course/update.lock ]] || exec 8>>"$copy/.course/update.lock"
flock 8
[[ -d $update ]] || exit 0

read_shipped before "$copy"
read_shipped after "$update"
read_checksums now "$copy" < <(printf '%s\n' "${!before[@]}" "${!after[@]}")
for file in "${!before[@]}"; do
  [[ ${after[$file]:-} ]] || retire "$file"
done
while IFS= read -r file; do plan "$file"; done < <(printf '%s\n' "${!after[@]}" | LC_ALL=C sort)
move_in
if ((${#before[@]})); then echo "Files added or brought up to date: ${#incoming[@]}."; fi
