// The formats that a kernel's printf gets right, and its results.
// flags: -w
#include <cmath>
#include <cstdio>

#define SHOW(format, ...) \
  printf("%-12s", format), printf(" returns %d\n", printf("[" format "] %d", __VA_ARGS__, 77))
#define SHOW_ALONE(format) printf(" returns %d\n", printf(format))

__global__ void integers(long long big) {
  SHOW("%d", -5), SHOW("%i", -5), SHOW("%u", -5), SHOW("%o", 9), SHOW("%x", 255), SHOW("%#X", 255);
  SHOW("%+d", 5), SHOW("% d", 5), SHOW("%-5d", 5), SHOW("%05d", 5), SHOW("%.3d", 5);
  SHOW("%hd", 70000), SHOW("%hx", -1), SHOW("%ld", -big), SHOW("%lx", big), SHOW("%llu", big);
  SHOW("%*d", 5, 3), SHOW("%*d", -5, 3), SHOW("%0*d", 5, 3), SHOW("%*lld", 15, big);
  SHOW("%p", reinterpret_cast<void*>(big)), SHOW("%p", nullptr);
}

__global__ void reals() {
  SHOW("%f", 1.5F), SHOW("%F", 1.5), SHOW("%e", 1.5), SHOW("%G", 1e-10), SHOW("%a", 1.5);
  SHOW("%lf", 1.5), SHOW("%hf", 1.5), SHOW("%.f", 2.5), SHOW("%#.0f", 2.0), SHOW("%.20f", 0.1);
  SHOW("%-+08.2f", 1.5), SHOW("%*.2f", 8, 1.5), SHOW("%F", INFINITY), SHOW("%f", NAN);
}

__global__ void texts(int one) {
  __shared__ char shared[2];
  char local[] = "abc";
  shared[0] = 's', shared[1] = 0, local[one] = 'X';
  SHOW("%c", 'a'), SHOW("%5c", 'a'), SHOW("%.2s", "abcdef"), SHOW("%-5s", "ab"), SHOW("%*s", 3, "");
  SHOW("%s %s", local, shared), SHOW("%d%%", 5), SHOW("%d%, ", 5);
  SHOW_ALONE("100%");
}

__global__ void null_pointers(const char* null) {
  SHOW_ALONE(null);
  SHOW("%s", null);
}

int main() {
  integers<<<1, 1>>>(0x100000005);
  reals<<<1, 1>>>();
  texts<<<1, 1>>>(1);
  null_pointers<<<1, 1>>>(nullptr);
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
