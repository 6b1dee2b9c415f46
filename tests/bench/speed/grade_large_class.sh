#!/usr/bin/env bash
# Usage: grade_large_class.sh [STUDENTS:ANSWERS]...
# Grades lessons 02 to 06 from a Canvas download, with a roster and an export. The students share
# ANSWERS different right answers to each lesson. Prints the time and the grader's peak memory for
# each class, without the building and the trial of the starters and solutions.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if (($# == 0)); then set -- 50:1 500:1 500:4 500:7; fi

# make_class STUDENTS ANSWERS
make_class() {
  local variant solution lesson id
  mkdir download
  for ((variant = 0; variant < $2; ++variant)); do
    for solution in "$root"/solutions/0[2-6]_*/solution.cu; do
      lesson=lessons/$(basename "${solution%/*}")
      mkdir -p "$lesson"
      { cat "$solution" && echo "// Answer $variant of $PWD."; } >"$lesson/exercise.cu"
    done
    cmake -E tar cf "$variant.zip" --format=zip lessons
  done
  echo 'Student,ID,Section,Lab (1)' >roster.csv
  for ((id = 1000; id < 1000 + $1; ++id)); do
    echo "Student $id,$id,A," >>roster.csv
    cp "$((id % $2)).zip" "download/student_${id}_9${id}_answers.zip"
  done
  (cd download && cmake -E tar cf ../submissions.zip --format=zip .)
}

# ./course becomes the grader, so the process keeps its number.
grade() {
  local grader peak='' status
  "$root/course" grade submissions.zip --lessons 2-6 --roster roster.csv --export canvas \
    --column Lab --csv grades.csv --json grades.json --jobs 2 &>log &
  grader=$!
  while status=$(cat "/proc/$grader/status" 2>/dev/null); do
    if [[ $status =~ course-grader.*VmHWM:[[:space:]]*([0-9]+) ]]; then peak=${BASH_REMATCH[1]}; fi
    sleep 0.1
  done
  wait "$grader" || { cat log && exit 1; }
  printf '%s MiB, ' "$((peak / 1024))"
}

# This class has everything built, and the starters and the solutions tried.
mkdir "$work/first"
(cd "$work/first" && make_class 1 1 && grade >/dev/null)

TIMEFORMAT='%0R s on the clock, %0U + %0S s of processor time'
for class in "$@"; do
  students=${class%:*} answers=${class#*:}
  mkdir "$work/$students-$answers"
  cd "$work/$students-$answers"
  make_class "$students" "$answers"
  mkdir grades.grading
  cp -r ../first/grades.grading/{state.json,attempts} grades.grading
  printf '%s students, %s different answers: ' "$students" "$((5 * answers))"
  time grade
  (($(grep -c $',A,50\r$' grades.grading/upload/canvas.csv) == students))
done
