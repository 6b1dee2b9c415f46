# shellcheck shell=bash
# The supplement is a conda environment with only the libraries and tools that the system lacks, for
# use with the system's compilers. Its warpwise.txt lists the parts that it holds.
#
# A build that uses it has the link BUILD/supplement, which CMakeLists.txt follows. BUILD/tools has
# links to the programs that were asked for, so that no other program of conda's gets onto PATH.

supplement_prefix() { environment_folder "$1" supplement; }

# not_in_supplement ROOT PART...
not_in_supplement() {
  local part prefix record
  prefix=$(supplement_prefix "$1")
  record=$(remembered "$prefix/warpwise.txt")$'\n'
  for part in "${@:2}"; do
    [[ $record == "$prefix"$'\n'* && $record == *$'\n'"$part"$'\n'* ]] || echo "$part"
  done
}

# can_supplement ROOT PART...
can_supplement() { (($# == 1)) || find_conda >/dev/null || [[ ! $(not_in_supplement "$@") ]]; }

# supplement ROOT BUILD PART...: lets the build find these parts, or says how to install them.
supplement() {
  (($# > 2)) || return 0
  local prefix record parts packages program
  prefix=$(supplement_prefix "$1")
  record=$prefix/warpwise.txt
  mapfile -t parts < <(not_in_supplement "$1" "${@:3}")
  if ((${#parts[@]})); then
    # An environment cannot be moved, so its record starts with its prefix.
    grep -qsxF "$prefix" "$record" || rm -rf "$prefix"
    mapfile -t packages < <(from_table conda-forge part "${parts[@]}")
    if ! conda_install "$prefix" "${parts[*]}" "$2/install.log" "${packages[@]}"; then
      explain_missing_parts "${parts[@]}" >&2
      return 1
    fi
    # It comes with libxml2, and would hide the C library's header of the same name.
    rm -f "$prefix/include/iconv.h"
    [[ -e $record ]] || echo "$prefix" >"$record"
    printf '%s\n' "${parts[@]}" >>"$record"
  fi
  if ! ln -sfn "$prefix" "$2/supplement" 2>/dev/null; then
    say "course: cannot make a symbolic link in $2. Move the course to a disk that has such links."
    return 1
  fi
  link_tools "$2" "$prefix/bin" cmake ctest cpack ninja doxygen mlr
}

# link_tools BUILD FOLDER PROGRAM...: puts those that FOLDER has in BUILD/tools, which leads PATH.
link_tools() {
  local program
  mkdir -p "$1/tools"
  for program in "${@:3}"; do
    if [[ -x $2/$program ]]; then ln -sf "$2/$program" "$1/tools"; fi
  done
  hash -r
}
