#include "simulator/device/leftovers.hpp"

#include <fmt/format.h>

#include "simulator/device/system.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::device {

void report_leaks(System& system) {
  if (!system.settings.checks || system.log.has_errors()) return;
  for (const auto& [handle, library] : system.libraries.all()) {
    system.log.add(
        {.kind = "leak",
         .severity = report::Severity::warning,
         .message = fmt::format("Nothing unloads the {} that is loaded here.\nCall {} "
                                "for it, once its kernels have finished.",
                                library.context ? "module" : "library", library.unloading_call),
         .places = {library.loaded_at}});
  }
  std::vector<machine::Allocation*> leaked = system.memory().live();
  std::erase_if(leaked, [](const machine::Allocation* allocation) {
    return !allocation->buffer.allocated || !allocation->buffer.name.empty() ||
           allocation->is_borrowed || allocation->is_promised;
  });
  if (leaked.empty()) return;
  checks::Draft draft{.kind = "leak", .severity = report::Severity::warning};
  std::uint64_t bytes = 0;
  for (const machine::Allocation* allocation : leaked) {
    bytes += allocation->buffer.size;
    if (draft.places.empty() || draft.places.back() != allocation->buffer.allocated) {
      draft.places.push_back(allocation->buffer.allocated);
    }
  }
  const std::string others =
      leaked.size() == 1 ? "" : " and " + wording::counted(leaked.size() - 1, "other allocation");
  const events::Buffer& first = leaked[0]->buffer;
  draft.message = fmt::format(
      "Nothing frees {}{}: {} stay in use.\nCall {} for it, on every way out of the function.",
      wording::buffer_name(first), others, wording::counted(bytes, "byte"),
      freeing_call(system, *leaked[0]));
  system.log.add(std::move(draft));
}

void report_unshown_output(System& system) {
  if (system.environment.printed.empty() || system.log.has_errors()) return;
  system.log.add({.kind = "lost-output",
                  .severity = report::Severity::warning,
                  .message =
                      "What this kernel printed was never shown.\nA kernel's printf reaches the "
                      "terminal only when the host waits for it. Call cudaDeviceSynchronize() "
                      "before the program ends.",
                  .places = {system.unshown_printer}});
}

}  // namespace warpwise::device
