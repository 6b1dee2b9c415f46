// The functions of cuRAND's host API.
#include <fmt/format.h>

#include "simulator/api/curand/source.hpp"
#include "simulator/api/stand_ins/front.hpp"
#include "simulator/device/handles.hpp"
#include "simulator/device/launches/routines.hpp"

namespace warpwise::curand {
namespace {

using device::Call;
using device::Handle;
using stand_ins::as_error;

int status_for(device::Error error) {
  using device::Error;
  return error == Error::memory_allocation ? kAllocationFailed
         : error == Error::invalid_value   ? kOutOfRange
         : error == Error::not_supported   ? kInternalError
                                           : kLaunchFailure;
}

const char* status_name(device::Error error) {
  switch (stand_ins::status_of({status_for}, error)) {
    case kNotInitialized:
      return "CURAND_STATUS_NOT_INITIALIZED";
    case kAllocationFailed:
      return "CURAND_STATUS_ALLOCATION_FAILED";
    case kTypeError:
      return "CURAND_STATUS_TYPE_ERROR";
    case kOutOfRange:
      return "CURAND_STATUS_OUT_OF_RANGE";
    case kLengthNotMultiple:
      return "CURAND_STATUS_LENGTH_NOT_MULTIPLE";
    case kLaunchFailure:
      return "CURAND_STATUS_LAUNCH_FAILURE";
    default:
      return "CURAND_STATUS_INTERNAL_ERROR";
  }
}

constexpr stand_ins::Library kLibrary{status_for, status_name};

struct Generator {
  std::shared_ptr<Source> source;  // A graph may outlive the generator.
  int type;
  bool is_own, is_for_host;
  Handle stream = nullptr;
  unsigned dimensions = 1;

  bool makes_pairs(Distribution distribution) const {
    return (type == kPseudoDefault || type == kXorwow || type == kMrg32k3a) &&
           (distribution == Distribution::normal || distribution == Distribution::log_normal);
  }
};

device::Handles<Generator>& generators() {
  static std::uintptr_t latest = 0;
  static auto& all = *new device::Handles<Generator>(
      latest, "a cuRAND generator that was destroyed or never created", as_error(kNotInitialized));
  return all;
}

template <class Body>
int with_generator(const char* name, Handle handle, const Body& body) {
  return stand_ins::library_call(kLibrary, name, [&](Call& call) {
    call.require(handle != nullptr, "its generator is null; curandCreateGenerator makes one",
                 as_error(kNotInitialized));
    body(call, generators().at(call, handle));
  });
}

void require_success(Call& call, int status, const char* what) {
  call.require(status == kSuccess, fmt::format("this type of generator does not take {}", what),
               as_error(status));
}

int create(const char* name, Handle* handle, int type, bool is_for_host) {
  return stand_ins::library_call(kLibrary, name, [&](Call& call) {
    std::shared_ptr<Source> source = own_source(type);
    const bool is_own = source != nullptr;
    if (!is_own) {
      call.require(type == kMtgp32 || type == kMt19937 ||
                       (type >= kQuasiDefault && type <= kScrambledSobol64),
                   "there is no such type of generator", as_error(kTypeError));
      source = toolkits_source(type);
    }
    if (!source)
      call.unsupported("Mersenne Twister and Sobol generators where cuRAND is not installed");
    call.give(handle, generators().add({source, type, is_own, is_for_host}));
  });
}

void require_possible(Call& call, const Generator& generator, const Request& request) {
  const bool has_wide_bits = generator.type == kSobol64 || generator.type == kScrambledSobol64;
  call.require(request.distribution != Distribution::bits || request.is_wide == has_wide_bits,
               has_wide_bits ? "this generator makes 64 bits at a time; use curandGenerateLongLong"
                             : "this generator makes 32 bits at a time; use curandGenerate",
               as_error(kTypeError));
  call.require(
      !generator.makes_pairs(request.distribution) || request.count % 2 == 0,
      fmt::format("it makes its numbers in pairs, and {} is odd. Ask for one more, and make "
                  "the buffer large enough for that",
                  request.count),
      as_error(kLengthNotMultiple));
  call.require(request.count % generator.dimensions == 0,
               fmt::format("{} is not a multiple of the generator's {} dimensions", request.count,
                           generator.dimensions),
               as_error(kLengthNotMultiple));
  if (generator.is_own && request.distribution == Distribution::poisson)
    call.unsupported("Poisson numbers from XORWOW, MRG32k3a and Philox generators");
}

int generate(const char* name, Handle handle, void* out, const Request& request) {
  return with_generator(name, handle, [&](Call& call, const Generator& generator) {
    require_possible(call, generator, request);
    if (request.count == 0) return;
    const auto status = std::make_shared<int>(kSuccess);
    if (generator.is_for_host) {
      device::require_host_pointer(call, out, "outputPtr",
                                   "A generator from curandCreateGeneratorHost fills host memory. "
                                   "For device memory, use curandCreateGenerator.");
      *status = generator.source->generate(request, out);
    } else {
      const std::uint64_t bytes = request.is_wide ? 8 : 4;
      const device::Operand output{
          .name = "outputPtr",
          .address = device::address_of(out),
          .element_bytes = bytes,
          .length = request.count,
          .access_bytes = generator.makes_pairs(request.distribution) ? 2 * bytes : 0,
          .extent_advice = "The call is told how many numbers to make, not how many bytes.",
          .host_advice =
              "A generator from curandCreateGenerator fills device memory. Pass a pointer "
              "from cudaMalloc, or use curandCreateGeneratorHost."};
      device::launch_routine(
          call, generator.stream, [=, source = generator.source](device::RunningRoutine& routine) {
            if (std::uint8_t* memory = routine.reach(output, device::Use::writes))
              *status = source->generate(request, memory);
          });
    }
    require_success(call, *status, "these arguments");
  });
}

// The tables of the Sobol generators are in host memory.
template <class... Arguments>
int get_table(const char* name, Arguments... arguments) {
  return stand_ins::library_call_on_host(kLibrary, name, [&](Call& call) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(toolkits_function(name));
    if (!function) call.unsupported(std::string(name) + " where cuRAND is not installed");
    const int status = function(arguments...);
    call.require(status == kSuccess, "there is no such set of vectors", as_error(status));
  });
}

// The version that came with CUDA 12.8. Later ones have the same functions.
constexpr int kVersion[] = {10, 3, 9};

}  // namespace

extern "C" {

int curandCreateGenerator(Handle* handle, int type) {
  return create(__func__, handle, type, false);
}

int curandCreateGeneratorHost(Handle* handle, int type) {
  return create(__func__, handle, type, true);
}

int curandDestroyGenerator(Handle handle) {
  return with_generator(__func__, handle, [&](Call&, Generator&) { generators().remove(handle); });
}

int curandSetStream(Handle handle, Handle stream) {
  return with_generator(__func__, handle,
                        [&](Call&, Generator& generator) { generator.stream = stream; });
}

int curandSetPseudoRandomGeneratorSeed(Handle handle, std::uint64_t seed) {
  return with_generator(__func__, handle, [&](Call& call, Generator& generator) {
    require_success(call, generator.source->set_seed(seed), "a seed");
  });
}

int curandSetGeneratorOffset(Handle handle, std::uint64_t offset) {
  return with_generator(__func__, handle, [&](Call& call, Generator& generator) {
    require_success(call, generator.source->set_offset(offset), "an offset");
  });
}

int curandSetGeneratorOrdering(Handle handle, int ordering) {
  return with_generator(__func__, handle, [&](Call& call, Generator& generator) {
    if (ordering == kSeeded && (generator.type == kPseudoDefault || generator.type == kXorwow))
      call.unsupported("CURAND_ORDERING_PSEUDO_SEEDED");
    // That order depends on the card, so a program can rely on none.
    if (ordering == kDynamic && !generator.is_for_host) ordering = kDefault;
    require_success(call, generator.source->set_ordering(ordering), "this ordering");
  });
}

int curandSetQuasiRandomGeneratorDimensions(Handle handle, unsigned dimensions) {
  return with_generator(__func__, handle, [&](Call& call, Generator& generator) {
    require_success(call, generator.source->set_dimensions(dimensions),
                    "this number of dimensions");
    generator.dimensions = dimensions;
  });
}

// It only does early what the next call would do.
int curandGenerateSeeds(Handle handle) {
  return with_generator(__func__, handle, [](Call&, Generator&) {});
}

int curandGenerate(Handle handle, unsigned* out, std::size_t count) {
  return generate(__func__, handle, out, {Distribution::bits, false, count});
}

int curandGenerateLongLong(Handle handle, std::uint64_t* out, std::size_t count) {
  return generate(__func__, handle, out, {Distribution::bits, true, count});
}

int curandGenerateUniform(Handle handle, float* out, std::size_t count) {
  return generate(__func__, handle, out, {Distribution::uniform, false, count});
}

int curandGenerateUniformDouble(Handle handle, double* out, std::size_t count) {
  return generate(__func__, handle, out, {Distribution::uniform, true, count});
}

int curandGenerateNormal(Handle handle, float* out, std::size_t count, float mean,
                         float deviation) {
  return generate(__func__, handle, out, {Distribution::normal, false, count, mean, deviation});
}

int curandGenerateNormalDouble(Handle handle, double* out, std::size_t count, double mean,
                               double deviation) {
  return generate(__func__, handle, out, {Distribution::normal, true, count, mean, deviation});
}

int curandGenerateLogNormal(Handle handle, float* out, std::size_t count, float mean,
                            float deviation) {
  return generate(__func__, handle, out, {Distribution::log_normal, false, count, mean, deviation});
}

int curandGenerateLogNormalDouble(Handle handle, double* out, std::size_t count, double mean,
                                  double deviation) {
  return generate(__func__, handle, out, {Distribution::log_normal, true, count, mean, deviation});
}

int curandGeneratePoisson(Handle handle, unsigned* out, std::size_t count, double mean) {
  return generate(__func__, handle, out, {Distribution::poisson, false, count, mean});
}

int curandGetDirectionVectors32(void* vectors, int set) {
  return get_table(__func__, vectors, set);
}

int curandGetDirectionVectors64(void* vectors, int set) {
  return get_table(__func__, vectors, set);
}

int curandGetScrambleConstants32(void* constants) { return get_table(__func__, constants); }

int curandGetScrambleConstants64(void* constants) { return get_table(__func__, constants); }

int curandGetVersion(int* version) {
  return stand_ins::library_call_on_host(kLibrary, __func__, [&](Call& call) {
    call.give(version, kVersion[0] * 1000 + kVersion[1] * 100 + kVersion[2]);
  });
}

int curandGetProperty(unsigned property, int* value) {
  return stand_ins::library_call_on_host(kLibrary, __func__, [&](Call& call) {
    call.require(property < std::size(kVersion), "there is no such property");
    call.give(value, kVersion[property]);
  });
}

}  // extern "C"

}  // namespace warpwise::curand
