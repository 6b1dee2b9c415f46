/// @file
/// Where a generator's numbers come from. The stand-in has its own numbers for cuRAND's
/// enumerations, so that it builds without the library's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace warpwise::curand {

/// `curandStatus_t`
enum Status {
  kSuccess = 0,
  kNotInitialized = 101,
  kAllocationFailed = 102,
  kTypeError = 103,
  kOutOfRange = 104,
  kLengthNotMultiple = 105,
  kLaunchFailure = 201,
  kInternalError = 999
};

/// `curandRngType_t`
enum Type {
  kPseudoDefault = 100,
  kXorwow = 101,
  kMrg32k3a = 121,
  kMtgp32 = 141,
  kMt19937 = 142,
  kPhilox = 161,
  kQuasiDefault = 200,
  kSobol64 = 203,
  kScrambledSobol64 = 204
};

/// `curandOrdering_t`
enum Ordering { kBest = 100, kDefault = 101, kSeeded = 102, kLegacy = 103, kDynamic = 104 };

enum class Distribution { bits, uniform, normal, log_normal, poisson };

struct Request {
  Distribution distribution;
  bool is_wide;  ///< Of 64 bits a number, and not 32.
  std::size_t count;
  double mean = 0, deviation = 0;
};

/// Each function returns a Status.
class Source {
 public:
  virtual ~Source() = default;

  virtual int set_seed(std::uint64_t seed) = 0;
  virtual int set_offset(std::uint64_t offset) = 0;
  virtual int set_ordering(int ordering) = 0;
  virtual int set_dimensions(unsigned dimensions) = 0;
  virtual int generate(const Request& request, void* out) = 0;
};

/// XORWOW, MRG32k3a or Philox; null for any other type. It has no Poisson numbers and no 64 bits.
std::unique_ptr<Source> own_source(int type);

/// The generator for the host of the toolkit's own cuRAND, which gives the same numbers as that for
/// the device. The other types are made of tables that only it has. Null if it is not installed.
std::unique_ptr<Source> toolkits_source(int type);

/// A function of that library, or null.
void* toolkits_function(const char* name);

}  // namespace warpwise::curand
