// Instructions that only advise the caches. No cache is modelled, so they change no result.
#include "simulator/machine/binding/binder.hpp"

namespace warpwise::machine {

bool bind_cache_control(Binder& binder) {
  const std::string_view opcode = binder.mnemonic().opcode();
  if (opcode == "createpolicy") {
    binder.compute("mov", {kU64}, binder.destination(binder.operand(0)),
                   {binder.constant(0, true)});
  } else if (opcode != "prefetch" && opcode != "prefetchu" && opcode != "applypriority" &&
             opcode != "discard") {
    return false;
  }
  binder.mnemonic().take_rest();
  return true;
}

}  // namespace warpwise::machine
