/// @file
/// The contract of practice problem 14a: the highest temperature at each weather station.
#pragma once

/// The number of weather stations.
inline constexpr int kStations = 32;

/// Sets `maxima[s]` to the largest `temperatures[i]` for which `stations[i]` is `s`, in kernels.
/// A station that has no reading gets `-INFINITY`.
///
/// With 300,000 readings or more, in any order, at least 2,048 threads share the work, and they
/// make at most one atomic operation on global memory for every 2 readings.
///
/// All three arrays are in device memory, and do not overlap. The function may return before the
/// kernels have finished. It frees any memory that it allocates.
///
/// @param temperatures  `n` finite floats, which stay unchanged; the address is a multiple of 16
/// @param stations      `n` numbers below #kStations, which stay unchanged; the address is a
///                      multiple of 16
/// @param maxima        receives #kStations floats; what it held before is ignored
/// @param n             the number of readings, from 0 to 2^30
/// @throws warpwise::CudaError if a CUDA call or a launch fails
void station_maxima(const float* temperatures, const unsigned char* stations, float* maxima, int n);
