// What sensor.cu offers to the device code of other files.
#pragma once

// The sensor's calibration. The host must fill it before a kernel calls to_celsius.
struct Calibration {
  float gain;    // Degrees Celsius for each millivolt.
  float offset;  // The temperature at 0 millivolts.
};
extern __constant__ Calibration calibration;

// How many readings to_celsius has found to be out of range. It starts at 0.
extern __device__ unsigned faulty_readings;

// The temperature for a reading. A reading outside the sensor's range is counted in
// faulty_readings, and replaced by the nearest one inside the range.
__device__ float to_celsius(float millivolts);
