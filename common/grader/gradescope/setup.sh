#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image. It installs what the
# image lacks, builds all but the student's file, and tries each lesson's starter and solution.
set -euo pipefail
umask 022

unpacked=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
autograder=$(readlink -m "${AUTOGRADER_DIR:-/autograder}")
home=$autograder/warpwise
course=$home/course
build=$course/build

install_packages() {
  if (($# == 0)) || dpkg -s "$@" &>/dev/null; then return; fi
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

install_micromamba() {
  local platform=linux-64
  if [[ $(uname -m) == aarch64 ]]; then platform=linux-aarch64; fi
  install_packages bzip2 ca-certificates curl
  curl -fsSL --retry 3 "https://micro.mamba.pm/api/micromamba/$platform/latest" |
    tar -xj -C "$home" bin/micromamba
  PATH=$home/bin:$PATH
}

# The parts are those of common/launcher/parts.txt. The launcher installs any that is missing.
image_has_every_part() {
  choose_toolchain "$course" any 2>/dev/null && [[ ! $(absent_parts grader "${cxx:-g++}") ]]
}

# Without bubblewrap a student's code is only another user. It needs the lessons' headers, and must
# read nothing else of theirs.
lock_answers_away() {
  local tree
  chmod -R go= "$home/record" "$home/autograder.json"
  for tree in "$course" "$home/private" "$build"/private/*/source; do
    [[ -d $tree ]] || continue
    (cd "$tree" && find . -type f \( -path './solutions/*' -o -path './tests/*' -o \
      -path './lessons/*' ! -name '*.hpp' ! -name '*.h' ! -name '*.cuh' \) -exec chmod go= {} +)
  done
}

rm -rf "$home"
mkdir -p "$home"
cp -R "$unpacked"/{course,autograder.json} "$home"
if [[ -d $unpacked/private ]]; then cp -R "$unpacked/private" "$home"; fi
chmod -R a+rX "$home"
chmod a+x "$autograder"

read -r -d '' -a packages <"$unpacked/packages.txt" || true
install_packages "${packages[@]}"
command -v bwrap >/dev/null || install_packages bubblewrap || echo "Going on without bubblewrap."

# shellcheck source=common/launcher/configure.sh
source "$course/common/launcher/configure.sh"
find_conda >/dev/null || image_has_every_part || install_micromamba

export CMAKE_BUILD_PARALLEL_LEVEL=1 CONDA_PKGS_DIRS=${CONDA_PKGS_DIRS:-$home/downloads}
lock_build "$build"
prepare_build "$course" "$build"
unlock_build
if [[ -e $unpacked/uses_cublas ]]; then
  if [[ $(remembered "$build/.toolchain") == conda ]]; then
    conda_install "$(conda_prefix "$course")" cuBLAS "$build/install.log" libcublas-dev
  else
    install_packages "$(from_table apt-get group cublas)"
  fi
  bash "$course/common/launcher/provide.sh" "$build" cublas
fi
bash "$course/common/launcher/provide.sh" "$build" grader
lock_build "$build"
build_targets "$build" "the grader" warpwise_grader
unlock_build
rm -rf "$home/downloads"

export -p | grep -E '^declare -x (PATH|LD_LIBRARY_PATH|NVCC_\w+|CONDA_PREFIX|CONDA_BUILD_SYSROOT)=' \
  >"$home/environment.sh"
"$build/bin/course-grader" prepare "$home"
lock_answers_away
