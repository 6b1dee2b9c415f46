#!/bin/bash
# run.sh [SECONDS]: fuzzes the readers of PTX, fatbins and ELF files, the linker and the binder with
# libFuzzer, under ASan and UBSan. CLANG and NVCC name the compilers. New inputs and any that fail are
# kept in build/fuzz.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
common=$here/../../../common
work=$common/../build/fuzz
mkdir -p "$work/found"
cd "$work"

shopt -s globstar
for source in "$common"/simulator/{ptx,machine}/**/*.cpp "$here/read_anything.cpp"; do
  echo "#include \"$source\""
done >all.cpp
"${CLANG:-clang++}" -std=c++20 -O1 -gline-tables-only -I"$common" -D_GLIBCXX_ASSERTIONS \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all all.cpp -o fuzzer

"$here/make_seeds.sh" "${NVCC:-nvcc}" found
cat "$here"/corpus/* "$here/../hardware/instruction_forms.inc" | grep -oE '\.?[a-z][a-z0-9_]+' | sort -u | sed 's/.*/"&"/' >words
./fuzzer -max_total_time="${1:-120}" -timeout=10 -rss_limit_mb=1024 -dict=words found "$here/corpus"
