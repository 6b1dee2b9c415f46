/// @file
/// The contract of practice problem 22a: a whole program that converts the readings of a sensor.
///
/// The answer has its own `main()`, and builds with `nvcc -rdc=true exercise.cu sensor.cu`. It
/// includes `sensor.cuh`. It need not include this file, and cannot include those of `support/`.
///
/// - **Input**, on standard input: the whole number `n`, from 0 to 10,000,000; the gain and the
///   offset of the calibration; `n` readings. All but `n` are floats. White space separates them.
///   The input is valid.
/// - **Output**, on standard output: the `n` temperatures in order, then the number of faulty
///   readings, and no other number. White space follows each. A temperature has at least 6
///   significant digits or 2 decimals.
/// - **Work:** a kernel calls `to_celsius` of `sensor.cu` once for each reading. With 10,000
///   readings or more, it shares them among at least 512 threads.
/// - **Exit status:** 0, after freeing all that it has allocated with CUDA. If a CUDA call, a
///   launch or a kernel fails, the program prints a message on standard error and ends with
///   another status. It need not free anything then.
#pragma once
