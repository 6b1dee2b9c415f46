/// @file
/// The contract of practice problem 10a: a whole program that measures the bandwidth of device
/// memory, and places three kernels on a roofline.
///
/// The answer has its own `main()`, and builds with `nvcc exercise.cu`. It need not include this
/// file, and cannot include the headers of `support/`.
///
/// **Arguments:** `n`, from 1 to 100,000,000, and the card's peak FLOP rate in GFLOP/s, above 0.
/// With fewer or more arguments, the program reports an error. Otherwise they are valid.
///
/// **Kernels.** Each has the name below, and does this for every `i` below `n`, on floats:
///
///     copy_kernel      out[i] = a[i];
///     add_kernel       out[i] = a[i] + b[i];
///     strided_kernel   out[i] = 2 * a[8 * i];
///     iterate_kernel   v = a[i];  256 times: v = v * 0.5f + 1.0f;  out[i] = v;
///
/// The inputs may hold any values, but they must be initialised. A block has at most 512 threads.
/// For 8,000 elements or more, each kernel shares them among at least 512 threads. The accesses of
/// `copy_kernel` are coalesced.
///
/// **Timing.** Each kernel is launched at least 6 times: a warm-up, and 5 or more timed runs. Its
/// time is that of one run of the kernel alone, taken with CUDA events. More than 20 runs may
/// exceed the tests' limit on time.
///
/// **Output**, on standard output: four lines that begin with these names. Other lines, and words
/// between the numbers, are ignored. Each number has at least 3 significant digits, unless it is
/// exact with fewer.
///
///     copy     TIME BANDWIDTH
///     add      TIME INTENSITY REACHED ROOF SHARE BOUND
///     strided  TIME INTENSITY REACHED ROOF SHARE BOUND
///     iterate  TIME INTENSITY REACHED ROOF SHARE BOUND
///
/// TIME is in milliseconds. BANDWIDTH is the effective bandwidth of the copy, in GB/s. INTENSITY is
/// in FLOPs per byte, of the bytes that the task needs. REACHED is the kernel's GFLOP/s, and ROOF
/// the height of the roofline that BANDWIDTH and the peak FLOP rate give. SHARE is REACHED as a
/// percentage of ROOF. BOUND is `memory-bound` or `compute-bound`.
///
/// **Exit status:** 0, after freeing all the memory that it has allocated with CUDA. If a CUDA
/// call, a launch or a kernel fails, the program reports an error: it prints a message on standard
/// error and ends with another status.
#pragma once
