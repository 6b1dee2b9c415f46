#!/bin/bash
# make_seeds.sh NVCC FOLDER: writes the kinds of input that only a compiler can make.
set -euo pipefail
nvcc=$1
mkdir -p "$2"
cd "$2"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo '__device__ int total = 1;
__global__ void add(int* p) { __shared__ int s[4]; s[*p] = 2; atomicAdd(&total, s[__ldcg(p)]); }' \
  >"$scratch/kernel.cu"
"$nvcc" -ptx -lineinfo -arch=compute_75 "$scratch/kernel.cu" -o "$scratch/kernel.ptx"
# The first is compressed with LZ4, and the second with zstd.
for mode in speed size; do
  "$nvcc" -fatbin -arch=compute_75 --compress-mode=$mode "$scratch/kernel.ptx" -o $mode.fatbin
done
echo 'int cudaFree(void) { return 0; }' |
  "${CC:-cc}" -xc -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro - -o library.so
