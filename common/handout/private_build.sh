#!/usr/bin/env bash
# Usage: private_build.sh PRIVATE [BUILD WORK]
# Checks a private folder. With BUILD, the course's build folder, it also keeps WORK ready:
# WORK/source has the lessons that the folder adds or changes, and WORK/build is configured from it
# (see common/cmake/private.cmake). The course's own build learns nothing of either.
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=common/handout/overlay.sh
source "$root/common/handout/overlay.sh"
# shellcheck source=common/launcher/configure.sh
source "$root/common/launcher/configure.sh"

private=$1
require_private_folder "$root" "$private"
(($# > 1)) || exit 0
build=$2
work=$3

# The compiler's messages then name the instructor's file, not its copy.
name_original() {
  local original=${private//\\/\\\\}/$2
  sed -i -e '1s/^\xEF\xBB\xBF//' "$1/$2"
  { printf '#line 1 "%s"\n' "${original//\"/\\\"}" && cat "$1/$2"; } >"$1/$2.tmp"
  mv "$1/$2.tmp" "$1/$2"
}

# assemble TREE
assemble() {
  local lesson folder file
  files_in "$root" CMakeLists.txt tests/lessons | grep -v '^tests/lessons/.*/' | copy_files "$root" "$1"
  : >"$1/hidden_tests.cmake"
  for lesson in $(private_lessons "$private"); do
    lay_over "$root" "$private" "$lesson" "$1"
    while IFS= read -r file; do
      if [[ $file == *.cpp || $file == tests/*.hpp ]]; then name_original "$1" "$file"; fi
    done < <(lesson_files "$private" "$lesson")
    for folder in "$lesson" $(problems_of "$lesson" "$1"); do
      rm -f "$1/lessons/$folder/exercise.cu" # The runner compiles answers itself.
      while IFS= read -r file; do
        path_is_usable "$file" || refuse "the name of $private/$file has a character that CMake would misread."
        echo "warpwise_add_hidden_tests($(name_of "$folder") \"$file\")" >>"$1/hidden_tests.cmake"
      done < <(hidden_tests "$private" "$folder" "$1")
    done
  done
}

# mirror FROM TO: touches only what differs, so that only that is built again.
mirror() {
  local -A wanted=() present=()
  local file parts=(CMakeLists.txt hidden_tests.cmake lessons solutions tests)
  read_checksums wanted "$1" < <(files_in "$1" "${parts[@]}")
  read_checksums present "$2" < <(files_in "$2" "${parts[@]}")
  for file in "${!present[@]}"; do
    [[ ${wanted[$file]:-} ]] || rm "$2/$file"
  done
  for file in "${!wanted[@]}"; do
    [[ ${wanted[$file]} == "${present[$file]:-}" ]] || echo "$file"
  done | copy_files "$1" "$2"
}

# Nothing of a private folder outlasts it for long.
forget_vanished_folders() {
  local record
  for record in "${work%/*}"/*/private_folder; do
    if [[ -s $record && ! -d $(<"$record") ]]; then rm -rf "${record%/*}"; fi
  done
}

configure() {
  cmp -s "$build/private_settings.cmake" "$work/settings.cmake" && return
  say "Setting up the private lessons..."
  find "$work/build" -mindepth 1 -maxdepth 1 ! -name .lock -exec rm -rf {} +
  run_cmake "$work/source" "$work/build" -C "$build/private_settings.cmake" \
    -G "$(cached "$build" CMAKE_GENERATOR)" "-DWARPWISE_PRIVATE=$private" || exit 3
  cp "$build/private_settings.cmake" "$work/settings.cmake"
}

bash "$root/common/launcher/build.sh" "$build" "the simulator and the testing library" \
  warpwise_libraries || exit 3
cmake() { "$(cached "$build" CMAKE_COMMAND)" "$@"; }

lock_build "$work/build"
printf '%s\n' "$private" >"$work/private_folder"
forget_vanished_folders
rm -rf "$work/draft"
assemble "$work/draft"
mirror "$work/draft" "$work/source"
rm -rf "$work/draft"
[[ $work/source/common -ef $root/common ]] || ln -sfn "$root/common" "$work/source/common"
configure
# Builds nothing, but lets CMake see new lessons before their targets are asked for.
build_targets "$work/build" "the private lessons" any_program_parts || exit 3
