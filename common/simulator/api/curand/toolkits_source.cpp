#include <dlfcn.h>

#include "simulator/api/curand/source.hpp"

namespace warpwise::curand {
namespace {

template <class... Arguments>
int call_toolkit(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(toolkits_function(name))(arguments...);
}

class ToolkitsSource final : public Source {
 public:
  explicit ToolkitsSource(void* generator) : generator_(generator) {}
  ToolkitsSource(const ToolkitsSource&) = delete;
  ToolkitsSource& operator=(const ToolkitsSource&) = delete;
  ~ToolkitsSource() override { call_toolkit("curandDestroyGenerator", generator_); }

  int set_seed(std::uint64_t seed) override {
    return call_toolkit("curandSetPseudoRandomGeneratorSeed", generator_, seed);
  }
  int set_offset(std::uint64_t offset) override {
    return call_toolkit("curandSetGeneratorOffset", generator_, offset);
  }
  int set_ordering(int ordering) override {
    return call_toolkit("curandSetGeneratorOrdering", generator_, ordering);
  }
  int set_dimensions(unsigned dimensions) override {
    return call_toolkit("curandSetQuasiRandomGeneratorDimensions", generator_, dimensions);
  }

  int generate(const Request& request, void* out) override {
    const auto plain = [&](const char* narrow, const char* wide) {
      return call_toolkit(request.is_wide ? wide : narrow, generator_, out, request.count);
    };
    const auto shaped = [&](const char* narrow, const char* wide) {
      return request.is_wide ? call_toolkit(wide, generator_, out, request.count, request.mean,
                                            request.deviation)
                             : call_toolkit(narrow, generator_, out, request.count,
                                            static_cast<float>(request.mean),
                                            static_cast<float>(request.deviation));
    };
    switch (request.distribution) {
      case Distribution::bits:
        return plain("curandGenerate", "curandGenerateLongLong");
      case Distribution::uniform:
        return plain("curandGenerateUniform", "curandGenerateUniformDouble");
      case Distribution::normal:
        return shaped("curandGenerateNormal", "curandGenerateNormalDouble");
      case Distribution::log_normal:
        return shaped("curandGenerateLogNormal", "curandGenerateLogNormalDouble");
      default:
        return call_toolkit("curandGeneratePoisson", generator_, out, request.count, request.mean);
    }
  }

 private:
  void* generator_;
};

}  // namespace

// With RTLD_DEEPBIND, its calls of its own functions do not arrive in the stand-in.
void* toolkits_function(const char* name) {
  static void* const library =
      dlopen(WARPWISE_REAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
  return library && *WARPWISE_REAL_LIBRARY ? dlsym(library, name) : nullptr;
}

std::unique_ptr<Source> toolkits_source(int type) {
  constexpr const char* kCreate = "curandCreateGeneratorHost";
  void* generator = nullptr;
  if (!toolkits_function(kCreate) || call_toolkit(kCreate, &generator, type) != kSuccess)
    return nullptr;
  return std::make_unique<ToolkitsSource>(generator);
}

}  // namespace warpwise::curand
