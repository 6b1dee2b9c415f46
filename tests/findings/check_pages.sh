#!/usr/bin/env bash
# Usage: check_pages.sh ROOT. Holds docs/findings to the code that makes findings, and each page's
# example to a program of tests/simulator/mistakes. That program's own test checks the message.
set -euo pipefail
cd "$1"
mistakes=tests/simulator/mistakes
status=0

fault() {
  echo "$1" >&2
  status=1
}

# The kinds that the code assigns, also with ?:, and those that the test programs expect.
reported_kinds() {
  {
    grep -rhoE --include='*.[ch]pp' '\bkind = ("[a-z-]+"|[^;"]* \? "[a-z-]+" : "[a-z-]+")' common |
      grep -oE '"[a-z-]+"' | tr -d '"'
    sed -n 's|^// kind: ||p' "$mistakes"/*.cu | grep -vx wrong-result
  } | sort -u
}

# example_of PAGE: the code block below the first mark.
example_of() {
  awk '/^<!-- from: /{ marked = 1 } marked && /^```/{ if (inside++) exit; next } inside' "$1"
}

# first_stray_line PROGRAM < EXAMPLE: the example may leave lines out, but keeps their order. Lines
# that only -DFIXED compiles are not the mistake's.
first_stray_line() {
  awk '
    { gsub(/^ +| +$/, "") }
    FILENAME != "-" {
      if (/^#if/) { about_fix[++depth] = /FIXED/; if (/FIXED/) fixed = !/^#ifndef/ }
      else if (/^#else/ && about_fix[depth]) fixed = !fixed
      else if (/^#endif/ && about_fix[depth--]) fixed = 0
      else if (!fixed) program[++count] = $0
      next
    }
    $0 != "" && $0 != "..." {
      do ++at; while (at <= count && program[at] != $0)
      if (at > count) { print; exit }
    }' "$1" -
}

# check_example PAGE KIND
check_example() {
  local program example stray
  program=$(sed -n '/^<!-- from: /{s///;s/ -->$//;p;q}' "$1")
  if [[ ! $program ]]; then
    if grep -qx "// kind: $2" "$mistakes"/*.cu; then
      fault "$1 must take its example from a program of $mistakes."
    fi
  elif [[ $program != "$mistakes"/* ]] || ! grep -qsx "// kind: $2" "$program"; then
    fault "$1 quotes $program, which is not a mistake of the kind $2."
  else
    example=$(example_of "$1")
    [[ $example == *"<- fault"* ]] || fault "$1 leaves out the line that is marked as the fault."
    stray=$(first_stray_line "$program" <<<"$example")
    [[ ! $stray ]] || fault "$1 quotes a line that $program does not have there: $stray"
  fi
}

for kind in $(reported_kinds); do
  [[ -f docs/findings/$kind.md ]] || fault "The kind $kind needs the page docs/findings/$kind.md."
done

for page in docs/findings/*.md; do
  kind=$(basename "$page" .md)
  grep -rqF --include='*.[ch]pp' "\"$kind\"" common || fault "Nothing reports the kind of $page."
  [[ $(head -n 1 "$page") == "# $kind: "?* ]] || fault "$page must begin with \"# $kind: \"."
  for heading in Example "How to read the message" "Usual causes" "On a real GPU" "Where to learn more"; do
    grep -qx "## $heading" "$page" || fault "$page lacks the section \"$heading\"."
  done
  check_example "$page" "$kind"
done
exit "$status"
