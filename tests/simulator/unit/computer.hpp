// Simulated GPUs without CUDA's C interface, and without a process to themselves.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstring>

#include "simulator/device/memory/allocations.hpp"
#include "simulator/device/memory/copies.hpp"
#include "simulator/device/streams/streams.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {

inline constexpr std::uint32_t kThreads = 1024;

// Each thread stores its index, `stride` bytes after the thread before it.
inline constexpr const char* kScatter = R"(
    .version 8.7 .target sm_75 .address_size 64
    .entry scatter(.param .u64 to, .param .u32 stride) {
      .reg .b32 i, s; .reg .b64 out;
      mov.u32 i, %tid.x; ld.param.u64 out, [to]; ld.param.u32 s, [stride];
      mad.wide.u32 out, i, s, out; st.global.u32 [out], i;
    })";

class Computer : public Host {
 public:
  explicit Computer(const Settings& settings = {}) : system_(settings, *this, registry_) {
    registry_.kernels[kScatter] = {&registry_.modules.emplace_back(std::string(kScatter)),
                                   "scatter"};
  }

  Error call(CallBody body) {
    Call call(system_, thread_, {"the test", [](Error) { return "an error"; }});
    return perform(call, body);
  }

  std::uint64_t allocate_bytes(std::uint64_t bytes) {
    std::uint64_t address = 0;
    EXPECT_EQ(call([&](Call& call) {
                address = allocate(call, events::BufferKind::global, bytes).buffer.address;
              }),
              Error::none);
    return address;
  }

  Error scatter(std::uint64_t to, std::uint32_t stride, std::uint32_t threads = kThreads) {
    return call([&](Call& call) {
      std::array<void*, 2> arguments = {&to, &stride};
      launch_kernel(call, kScatter, {.block = {threads}}, arguments.data(),
                    stream_of(call, nullptr));
      synchronize_device(call);
    });
  }

  std::vector<std::uint32_t> read(std::uint64_t from) {
    std::vector<std::uint32_t> words(kThreads);
    EXPECT_EQ(call([&](Call& call) {
                copy(call, {address_of(words.data())}, {from}, {kThreads * sizeof(words[0])},
                     Direction::device_to_host, {});
              }),
              Error::none);
    return words;
  }

  /// Launches the entry `kernel` of `ptx`, which must outlive the computer.
  void launch(const std::string& ptx, const LaunchShape& shape, std::vector<void*> arguments) {
    registry_.kernels[&ptx] = {&registry_.modules.emplace_back(ptx), "kernel"};
    call([&](Call& call) {
      launch_kernel(call, &ptx, shape, arguments.data(), stream_of(call, nullptr));
      synchronize_device(call);
    });
  }

  void write(std::uint64_t to, const std::vector<std::uint32_t>& words) {
    EXPECT_EQ(call([&](Call& call) {
                copy(call, {to}, {address_of(words.data())}, {words.size() * sizeof(words[0])},
                     Direction::host_to_device, {});
              }),
              Error::none);
  }

  /// What a buffer holds, even after a fault.
  std::vector<std::uint32_t> peek(std::uint64_t buffer, std::size_t count) {
    std::vector<std::uint32_t> words(count);
    std::memcpy(words.data(), system_.memory().holding(buffer)->storage.data,
                count * sizeof(words[0]));
    return words;
  }

  std::uint64_t blocks_run_ahead() const { return system_.environment.blocks_run_ahead; }
  report::Report results() const { return report::assemble(records_); }

 private:
  const events::Place* calling_place() override { return nullptr; }
  bool is_users_file(const std::string& /*path*/) override { return true; }
  Detail detail_wanted() const override { return Detail::sites; }
  void record(const report::Record& record) override { records_.push_back(record); }
  void print(std::string_view /*text*/) override {}
  std::vector<std::string> assemble(std::string_view /*ptx*/, int /*architecture*/,
                                    const std::vector<std::string>& /*options*/) override {
    return {};
  }

  std::vector<report::Record> records_;
  Registry registry_;
  System system_;
  HostThread thread_;
};

}  // namespace warpwise::device
