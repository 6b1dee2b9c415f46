/// @file
/// The contract of practice problem 13a: a whole program that keeps a running average of video
/// frames, and copies one frame to the device while it adds another.
///
/// The answer has its own `main()`, and builds with `nvcc exercise.cu`. It need not include this
/// file, and cannot include the headers of `support/`.
///
/// - **Input**, on standard input: the number of frames; the number of pixels in a frame; all the
///   pixels of frame 0, of frame 1, and so on. Both counts are at least 1, and their product is at
///   most 100,000,000. A pixel is a whole number from 0 to 255. White space separates the numbers.
///   The input is valid.
/// - **Result:** the average starts as zeros. For each frame in order, and each pixel `i`,
///   `average[i] = 0.75f * average[i] + 0.25f * frame[i]`. Kernels compute this, and the frames
///   are copied to the device as floats. A frame of 10,000 pixels or more is shared among at least
///   512 threads.
/// - **Output**, on standard output: the pixels of the final average in order, each followed by
///   white space, and no other number. Each has at least 6 significant digits or 2 decimals.
/// - **Overlap:** in the simulator's modelled timeline for 10 large frames, at least half of the
///   kernels run at the same time as a copy. The host does not wait for the device between frames.
/// - **Memory:** at most 6 floats of device memory for each pixel of a frame, however many frames
///   there are. Host memory may hold all the frames.
/// - **Exit status:** 0, after freeing all the memory that it has allocated with CUDA. If a CUDA
///   call, a launch or a kernel fails, the program prints a message on standard error and ends with
///   another status.
#pragma once
