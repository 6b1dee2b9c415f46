# shellcheck shell=bash
# The value of --lessons, such as 1-13,15,coalescing, for every command that has the option.
# init sources this file, and the runner runs it: selection.sh LIST LESSON...

# shellcheck source=common/handout/files.sh
source "$(dirname "${BASH_SOURCE[0]}")/files.sh"

# refuse_selection WHAT FOLDER...
refuse_selection() {
  local last
  last=$(printf '%s\n' "${@:2}" | grep -v / | tail -n 1)
  refuse "--lessons: there is no lesson $1. They run from $2 to $last; write, say, 1-13,15."
}

# expand_selection LIST FOLDER...: prints one item a line, with each range replaced by its lessons.
# Commas and line ends separate the items, and empty ones are ignored.
expand_selection() {
  local list=${1#$'\xEF\xBB\xBF'} item any=''
  local range='^([0-9]{1,6})[[:space:]]*-[[:space:]]*([0-9]{1,6})$'
  while read -r item; do
    [[ $item ]] || continue
    any=yes
    if [[ $item =~ $range ]]; then
      lessons_between "${BASH_REMATCH[@]:1}" "${@:2}" || refuse_selection "in $item" "${@:2}"
    else
      printf '%s\n' "$item"
    fi
  done < <(tr ',\r' '\n' <<<"$list")
  [[ $any ]] || refuse "--lessons names no lesson."
}

# select_lessons LIST ROOT FOLDER...: prints those that the list names. A range has no practice problem.
select_lessons() {
  local items item joined
  items=$(expand_selection "$1" "${@:3}") || exit
  while IFS= read -r item; do
    if lessons_called "$item" "${@:2}"; then continue; fi
    # Scripts may rely on init ignoring spaces, but "1 3" may also have been meant as two lessons.
    joined=${item//[[:space:]]/}
    [[ $joined != "$item" ]] || refuse_selection "\"$item\"" "${@:3}"
    (select_lessons "$joined" "${@:2}" 2>/dev/null) || refuse_selection "\"$item\"" "${@:3}"
    echo "course: --lessons: \"$item\" is read as $joined. Commas separate lessons." >&2
  done <<<"$items"
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
  set -euo pipefail
  expand_selection "$@"
fi
