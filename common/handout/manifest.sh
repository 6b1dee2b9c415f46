# shellcheck shell=bash
# The file .handout, which marks a working copy and says what it was given:
#
#   warpwise-handout 1
#   solutions yes|no
#   private yes|no          whether it holds anything from a private folder
#   selection all|some      whether lessons that appear later belong in it
#   release SECONDS         the time of the commit that it was made from, if that is known
#   lesson NAME             for each lesson
#   file SHA256 PATH        for each file, as it was shipped

# shellcheck source=common/handout/files.sh
source "$(dirname "${BASH_SOURCE[0]}")/files.sh"

manifest_version=1

# manifest_values COPY KEY
manifest_values() { sed -n -e 's/\r$//' -e "s/^$2 //p" "$1/.handout"; }

# require_manifest COPY
require_manifest() {
  local version
  version=$(manifest_values "$1" warpwise-handout) || version=''
  [[ $version =~ ^[0-9]{1,6}$ && $(manifest_values "$1" solutions) =~ ^(yes|no)$ ]] ||
    give_up "$1/.handout is damaged, so nothing was changed. Copy that file from the hand-out that you started with."
  ((10#$version <= manifest_version)) ||
    give_up "$1 is from a newer Warpwise, and is left as it is. Update it from a newer release."
}

# read_shipped ARRAY COPY: fills the associative array with each file's checksum.
read_shipped() {
  local -n shipped_files=$1
  local line
  [[ -e $2/.handout ]] || return 0
  while IFS= read -r line; do
    # An update removes what is listed here, so nothing outside the copy may be.
    [[ $line =~ ^[0-9a-f]{64}\ [^/] && /${line:65}/ != */../* ]] || continue
    # shellcheck disable=SC2034 # It names the caller's array.
    shipped_files["${line:65}"]=${line:0:64}
  done < <(manifest_values "$2" file)
}

# release_time COURSE: prints nothing if it is not known.
release_time() {
  if [[ -e $1/.handout ]]; then
    manifest_values "$1" release | grep -m 1 -xE '[1-9][0-9]{0,15}' || true
  elif [[ -e $1/.git ]]; then
    git -C "$1" log --max-count=1 --no-show-signature --format=%ct 2>/dev/null || true
  fi
}

# print_manifest TREE SOLUTIONS PRIVATE SELECTION RELEASE_TIME
print_manifest() {
  printf 'warpwise-handout %s\nsolutions %s\nprivate %s\nselection %s\n' "$manifest_version" "${@:2:3}"
  [[ ! $5 ]] || echo "release $5"
  lessons_in "$1" | sed 's/^/lesson /'
  (cd "$1" && find . -type f ! -name .handout -printf '%P\0' | LC_ALL=C sort -z |
    xargs -0 sha256sum --zero --) | tr '\0' '\n' | sed 's/^\([^ ]*\)  /file \1 /'
}
