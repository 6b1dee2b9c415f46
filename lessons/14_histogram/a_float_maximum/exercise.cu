// Practice 14a: find the highest temperature at each weather station.
#include <cmath>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void station_maxima(const float* temperatures, const unsigned char* stations, float* maxima,
                    int n) {
  // TODO
}
