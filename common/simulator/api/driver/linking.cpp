// Linking PTX at run time. The result is PTX too, where a card's is a cubin.
#include <list>

#include "simulator/api/cudart/load_options.hpp"
#include "simulator/api/driver/front.hpp"
#include "simulator/device/modules/compilation.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

// cuda.h declares it, and leaves its content to the driver.
struct CUlinkState_st {
  cudart::LoadOptions options;
  std::string linked;
};

namespace {

std::list<CUlinkState_st>& live_links() {
  static auto& links = *new std::list<CUlinkState_st>;
  return links;
}

std::list<CUlinkState_st>::iterator link_of(Call& call, CUlinkState state) {
  auto link = live_links().begin();
  while (link != live_links().end() && &*link != state) ++link;
  call.require(link != live_links().end(), "its link was destroyed or never created",
               Error::invalid_resource_handle);
  return link;
}

void add_to_link(Call& call, CUlinkState state, CUjitInputType type, std::string_view input,
                 const cudart::LoadOptions& options) {
  CUlinkState_st& link = *link_of(call, state);
  require_known_options(call, options);
  if (type != CU_JIT_INPUT_PTX && type != CU_JIT_INPUT_FATBINARY && type != CU_JIT_INPUT_CUBIN)
    call.unsupported("linking object files and libraries at run time. Link PTX");
  DeviceCode code = compile_unit(call, input);
  const unsigned own_limit = most_registers(options);
  limit_registers(code.ptx, own_limit != 0 ? own_limit : most_registers(link.options));
  // Writing a log replaces the size of its buffer, so that waits until there is something to say.
  if (code.error != Error::none) write_jit_logs(link.options, code.log);
  call.require(code.error == Error::none, code.reason, code.error);
  link_unit(link.linked, code.ptx);
}

}  // namespace

CUresult cuLinkCreate(unsigned count, CUjit_option* names, void** values, CUlinkState* state) {
  return in_context(__func__, [&](Call& call) {
    const cudart::LoadOptions options(names, values, count);
    require_known_options(call, options);
    call.give(state, nullptr);
    *state = &live_links().emplace_back(CUlinkState_st{options});
  });
}
WARPWISE_ALSO_FIRST_VERSION(cuLinkCreate);

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t bytes,
                       const char* /*name*/, unsigned count, CUjit_option* names, void** values) {
  return after_init(__func__, [&](Call& call) {
    call.require(data != nullptr && bytes != 0, "its code is empty");
    add_to_link(call, state, type, {static_cast<char*>(data), bytes}, {names, values, count});
  });
}
WARPWISE_ALSO_FIRST_VERSION(cuLinkAddData);

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned count,
                       CUjit_option* names, void** values) {
  return after_init(__func__, [&](Call& call) {
    add_to_link(call, state, type, read_code_file(call, path), {names, values, count});
  });
}
WARPWISE_ALSO_FIRST_VERSION(cuLinkAddFile);

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
  return after_init(__func__, [&](Call& call) {
    CUlinkState_st& link = *link_of(call, state);
    write_jit_logs(link.options, "");
    call.give(image, link.linked.data());
    if (bytes) *bytes = link.linked.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return after_init(__func__, [&](Call& call) { live_links().erase(link_of(call, state)); });
}
