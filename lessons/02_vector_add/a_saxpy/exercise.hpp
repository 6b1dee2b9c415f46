/// @file
/// The contract of practice problem 02a: a whole program that computes `y[i] = a * x[i] + y[i]`.
///
/// The answer has its own `main()`, and builds with `nvcc exercise.cu`. It need not include this
/// file, and cannot include the headers of `support/`.
///
/// - **Input**, on standard input: the whole number `n`, from 0 to 10,000,000; the `float` `a`; the
///   `n` floats of `x`; the `n` floats of `y`. White space separates them. The input is valid.
/// - **Output**, on standard output: the `n` new values of `y` in order, each followed by white
///   space, and no other number. Each is rounded to no fewer than 6 significant digits, or no
///   fewer than 2 decimals. Zeros at the end of the decimals may be left out, as `%g` does.
/// - **Work:** a kernel computes the values. For 10,000 elements or more, it shares them among at
///   least 512 threads.
/// - **Exit status:** 0, after freeing all that it has allocated with CUDA. If a CUDA call, a
///   launch or a kernel fails, the program prints a message on standard error and ends with
///   another status. It need not free anything then.
#pragma once
