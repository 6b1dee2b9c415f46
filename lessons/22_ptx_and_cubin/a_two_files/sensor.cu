// The device code of a temperature sensor. It is complete.
#include "sensor.cuh"

__constant__ Calibration calibration;
__device__ unsigned faulty_readings = 0;

__device__ float to_celsius(float millivolts) {
  const float lowest = 0;
  const float highest = 50;
  if (millivolts < lowest || millivolts > highest) atomicAdd(&faulty_readings, 1);
  return calibration.gain * fminf(fmaxf(millivolts, lowest), highest) + calibration.offset;
}
