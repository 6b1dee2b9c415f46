#include "simulator/api/cublas/arguments.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>

namespace warpwise::cublas {
namespace {

constexpr const char* kModeIsDevice =
    "The handle's pointer mode is CUBLAS_POINTER_MODE_DEVICE, so factors and results must be in "
    "device memory too. cublasSetPointerMode changes the mode.";
constexpr const char* kModeIsHost =
    "The handle's pointer mode is CUBLAS_POINTER_MODE_HOST. Pass the address of a host variable, "
    "or call cublasSetPointerMode with CUBLAS_POINTER_MODE_DEVICE first.";

std::string spelled(Named number) { return fmt::format("{} = {}", number.name, number.value); }

Array single_element(const char* name, const void* pointer, cudaDataType type) {
  return {.operand = {.name = name,
                      .address = device::address_of(pointer),
                      .element_bytes = static_cast<std::uint64_t>(bytes_of(type)),
                      .extent_advice = "It is a single value.",
                      .host_advice = kModeIsDevice},
          .type = type};
}

// Nothing if the list cannot be read.
std::optional<std::uint64_t> listed_address(RunningRoutine& routine, const device::Operand& list,
                                            std::int64_t member) {
  std::uint64_t address = 0;
  const std::uint8_t* entry = routine.reach(
      {.name = list.name + "array",
       .address = list.address + member * sizeof address,
       .element_bytes = sizeof address,
       .extent_advice = "It must hold batchCount pointers.",
       .host_advice = "The array of pointers must itself be in device memory. Fill it on the host, "
                      "and copy it over with cudaMemcpy."},
      Use::reads);
  if (!entry) return std::nullopt;
  std::memcpy(&address, entry, sizeof address);
  return address;
}

}  // namespace

Elements Array::reach(RunningRoutine& routine, Use use, std::int64_t member) const {
  const std::int64_t size = bytes_of(type);
  std::uint8_t* memory = nullptr;
  if (!batching) {
    memory = routine.reach(operand, use);
  } else if (const auto address = batching->is_list
                                      ? listed_address(routine, operand, member)
                                      : operand.address + member * batching->stride * size) {
    device::Operand chosen = operand;
    chosen.name += fmt::format("[{}]", member);
    chosen.address = *address;
    memory = routine.reach(chosen, use);
  }
  return {memory ? memory + first * size : nullptr, type, row_step * size, column_step * size};
}

Array Array::transposed() const {
  Array other = *this;
  std::swap(other.row_step, other.column_step);
  return other;
}

Array Array::in_batch(std::optional<Batching> how) const {
  Array other = *this;
  other.batching = how;
  if (how && !how->is_list) {
    other.operand.extent_advice += fmt::format(
        " Its stride in the batch is {}, which counts elements, not bytes.", how->stride);
  }
  return other;
}

void require_not_negative(Call& call, std::initializer_list<Named> sizes) {
  for (const Named size : sizes) call.require(size.value >= 0, spelled(size) + " is negative");
}

bool is_transposed(Call& call, Named operation) {
  constexpr int kAsItIs = 0, kConjugateTranspose = 2;
  call.require(operation.value >= kAsItIs && operation.value <= kConjugateTranspose,
               spelled(operation) + " is not CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
  return operation.value != kAsItIs;
}

Array vector_argument(const char* name, const void* pointer, cudaDataType type, Named length,
                      Named increment) {
  const std::int64_t step = std::abs(increment.value);
  return {.operand = {.name = name,
                      .address = device::address_of(pointer),
                      .element_bytes = static_cast<std::uint64_t>(bytes_of(type)),
                      .runs = static_cast<std::uint64_t>(length.value),
                      .step = static_cast<std::uint64_t>(step),
                      .extent_advice = fmt::format(
                          "{} has {} elements, {} apart. Both numbers count elements, not bytes.",
                          name, spelled(length), spelled(increment))},
          .type = type,
          .row_step = increment.value,
          .first = increment.value < 0 ? (length.value - 1) * step : 0};
}

Array matrix_argument(Call& call, const char* name, const void* pointer, cudaDataType type,
                      MatrixShape shape, const char* row_major_advice) {
  const bool transposes = shape.is_transposed.value_or(false);
  const Named rows = transposes ? shape.columns : shape.rows,
              columns = transposes ? shape.rows : shape.columns, step = shape.leading_dimension;
  std::string layout = fmt::format(
      "cuBLAS is column-major. {}t expects {} to be stored as {} columns ({}) of {} elements ({}), "
      "and {} is the distance from one column to the next",
      transposes ? "With CUBLAS_OP_T, i" : "I", name, columns.value, columns.name, rows.value,
      rows.name, spelled(step));
  if (step.value == columns.value && step.value != rows.value) {
    layout += ". It must count the elements of a column, not the columns";
    if (shape.is_transposed)
      layout += transposes ? ", unless you meant CUBLAS_OP_N" : ", unless you meant CUBLAS_OP_T";
  }
  if (step.value != rows.value) layout += fmt::format(".\n{}", row_major_advice);
  call.require(step.value >= std::max<std::int64_t>(rows.value, 1),
               fmt::format("the leading dimension {} is too small: it must be at least {}.\n{}",
                           spelled(step), rows.value > 0 ? spelled(rows) : "1", layout));
  const Array stored{.operand = {.name = name,
                                 .address = device::address_of(pointer),
                                 .element_bytes = static_cast<std::uint64_t>(bytes_of(type)),
                                 .length = static_cast<std::uint64_t>(rows.value),
                                 .runs = static_cast<std::uint64_t>(columns.value),
                                 .step = static_cast<std::uint64_t>(step.value),
                                 .extent_advice = layout + '.'},
                     .type = type,
                     .column_step = step.value};
  return transposes ? stored.transposed() : stored;
}

Scalar::Scalar(Call& call, const Context& context, const char* name, const void* pointer,
               cudaDataType type) {
  call.require(pointer != nullptr, std::string(name) + " is a null pointer");
  if (context.scalars_on_device) {
    on_device_ = single_element(name, pointer, type);
    return;
  }
  device::require_host_pointer(call, pointer, name, kModeIsHost);
  value_ = Elements{static_cast<std::uint8_t*>(const_cast<void*>(pointer)), type}.at(0);
}

double Scalar::read(RunningRoutine& routine) const {
  if (!on_device_) return value_;
  const Elements element = on_device_->reach(routine, Use::reads);
  return element ? element.at(0) : 0;
}

void launch_for_result(Call& call, const Context& context, void* result, cudaDataType type,
                       Delivery delivery, const std::function<double(RunningRoutine&)>& compute) {
  call.require(result != nullptr, "the pointer for its result is null", kMappingError);
  if (context.scalars_on_device ||
      (delivery == Delivery::copied && device::reach_of(call, result) == device::Reach::device)) {
    device::launch_routine(
        call, context.stream,
        [=, place = single_element("result", result, type)](RunningRoutine& routine) {
          const double value = compute(routine);
          if (const Elements out = place.reach(routine, Use::writes)) out.set(0, 0, value);
        });
    if (!context.scalars_on_device) device::wait_for_routine(call, context.stream);
    return;
  }
  device::require_host_pointer(call, result, "result", kModeIsHost);
  const auto value = std::make_shared<double>();
  device::launch_routine(call, context.stream,
                         [=](RunningRoutine& routine) { *value = compute(routine); });
  device::wait_for_routine(call, context.stream);
  Elements{static_cast<std::uint8_t*>(result), type}.set(0, 0, *value);
}

}  // namespace warpwise::cublas
