#!/usr/bin/env bash
# Usage: assemble.sh CMAKE ZIP PRIVATE FOLDER...
# Adds the course and Gradescope's two scripts to the current folder, and zips it. PRIVATE may be
# empty, and each FOLDER is that of a lesson or a practice problem that is graded.
# Every lesson goes in, because weights and submissions may name any; few will be built.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../../..")
# shellcheck source=common/handout/files.sh
source "$root/common/handout/files.sh"
# shellcheck source=common/launcher/needs.sh
source "$root/common/launcher/needs.sh"

cmake=$1 zip=$2 private=$3
shift 3

without_recorded_answers() { sed -E "\#^tests/lessons/$folder_pattern/(wrong|right)/#d"; }

files_in "$root" CMakeLists.txt LICENSE environment.yml docs/troubleshooting.md common lessons \
  solutions tests/lessons | without_recorded_answers | copy_files "$root" course
if [[ $private ]]; then
  files_in "$private" lessons solutions tests/lessons weights.json |
    without_recorded_answers | copy_files "$private" private
fi

for folder in "$@"; do
  apt_packages_of "course/lessons/$folder"
  apt_packages_of "private/lessons/$folder"
done >packages.txt
for folder in "$@"; do
  if grep -qs warpwise_use_cublas {course,private}/tests/lessons/"$folder"/lesson.cmake; then
    : >uses_cublas
  fi
done

install -m 755 "$here/setup.sh" "$here/run_autograder" .
LC_ALL=C.UTF-8 "$cmake" -E tar cf "$zip" --format=zip -- *
