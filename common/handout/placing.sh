# shellcheck shell=bash
# How an update treats a learner's files, in a hand-out and in a clone. The caller sets copy.
# shellcheck disable=SC2154

# shellcheck source=common/handout/files.sh
source "$(dirname "${BASH_SOURCE[0]}")/files.sh"

kept=.course/kept/update-$(date +%Y%m%d-%H%M%S)-$$

is_there() { [[ -e $copy/$1 || -L $copy/$1 ]]; }
is_exercise() { [[ $1 =~ ^lessons/$folder_pattern/exercise\.cu$ ]]; }

# keep PATH: moves the learner's version out of the way.
keep() {
  mkdir -p "$(dirname "$copy/$kept/$1")"
  mv -T "$copy/$1" "$copy/$kept/$1"
  echo "You had changed $1. Your version is kept as $kept/$1"
}

say_answer_stays() { echo "Your $1 stays as it is. Its starter has changed: see tests/${1%/*}/starter.cu"; }
say_starter_replaced() { echo "The starter has changed in $1, which you had not edited."; }

# make_folder FOLDER: a file of the learner's may have its name, or that of a folder above it.
make_folder() {
  local above=$1
  until is_there "$above"; do above=${above%/*}; done
  [[ -d $copy/$above ]] || keep "${above#./}"
  mkdir -p "$copy/$1"
}

# move_files FROM PATH...: each file is replaced in one step. One mv serves a whole folder.
move_files() {
  local file folder group
  local -A files_of=()
  for file in "${@:2}"; do
    folder=./$file
    files_of[${folder%/*}]+=$1/$file$'\n'
  done
  for folder in "${!files_of[@]}"; do
    mapfile -t group <<<"${files_of[$folder]%$'\n'}"
    [[ -d $copy/$folder ]] || make_folder "$folder"
    mv -f -t "$copy/$folder" "${group[@]}"
  done
}

# require_writable_folders < LIST: an update that could not be finished is not begun.
require_writable_folders() {
  local folder
  while IFS= read -r folder; do
    folder=$copy/$folder
    folder=${folder%/*}
    until [[ -d $folder ]]; do folder=${folder%/*}; done
    [[ -w $folder ]] || give_up "$folder is read-only, so nothing was changed. Make it writable, and update again."
  done
}

# Descriptor 8 may be this lock already, passed on by the script that started this one.
lock_update() {
  [[ /dev/fd/8 -ef $copy/.course/update.lock ]] || exec 8>>"$copy/.course/update.lock"
  flock 8
}
