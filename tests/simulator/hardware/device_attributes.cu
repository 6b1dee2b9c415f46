// Every attribute of the default profile, by its number in cudaDeviceAttr, against the card's.
#include <cstdio>

int main() {
  constexpr int kLast = 147;
  std::puts("cudaDeviceAttr\tvalue");
  for (int attribute = 1; attribute <= kLast; ++attribute) {
    int value = 0;
    if (cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0) == cudaSuccess)
      std::printf("%d\t%d\n", attribute, value);
  }
}
