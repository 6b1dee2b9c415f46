#!/usr/bin/env bash
# Tests progress, Ctrl-C and running out of memory. Takes the runner and nvcc; script(1) provides
# the terminal.
# shellcheck source=tests/runner/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

command -v script >/dev/null || { echo "Skipped: there is no script(1)." && exit 77; }
export RUNNER=$1 TERM=xterm SHELL=$BASH
cd "$scratch" || exit
cat >long.cu <<'END'
#include <cstdio>
__global__ void spin(int* p) {
  p[2] = 0;
  for (int i = 0; i < 10000000; ++i) atomicAdd(p, 1);
}
int main(int argc, char**) {
  int* p;
  const size_t bytes = argc > 1 ? 600 << 20 : 8;
  cudaMalloc(&p, bytes);
  cudaMemset(p, 0, bytes);
  spin<<<1000000, 1>>>(p);
}
END
"$2" -lineinfo long.cu -o long

# Types Ctrl-C once the progress shows.
: >screen
{
  until grep -q 'now in block' screen; do sleep 0.1; done
  printf '\003'
  until grep -q 'found before' screen; do sleep 0.1; done
} | script -qefc "stty rows 24 cols 200; \"\$RUNNER\" exec --json report.json -- sh -c './long; true'" screen >/dev/null || true
said=$(cat screen)
says " s, 0 kernels finished, now in block"
says $'\e[1;23r'
says $'\e[r'
says "The program was interrupted in block"
says "long.cu:4"
says "found before the interruption: out-of-bounds."
said=$(cat report.json)
says '"out-of-bounds"'
says '"interrupted"'

said=$(script -qec "stty rows 24 cols 80; \"\$RUNNER\" exec -- sleep 2.5 | cat" /dev/null </dev/null)
never_says "kernels finished"

said=$("$RUNNER" exec --host-memory 200 -- ./long large 2>&1 || echo "status $?")
says "MiB of memory, because"
says "status 3"
never_says "timeout"
