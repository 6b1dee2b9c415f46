#include "runner/system/machine_memory.hpp"

#include <gtest/gtest.h>

namespace warpwise::runner {
namespace {

class MachineMemory : public ::testing::Test {
 protected:
  MachineMemory() { put_machine(8000, 0); }

  void put(const std::string& name, const std::string& text) const {
    fs::create_directories((root_.path() / name).parent_path());
    write_file(root_.path() / name, text);
  }
  void put_machine(int available_mebibytes, int swap_mebibytes) const {
    put("proc/meminfo", "MemTotal:  16000000 kB\nMemFree:  1000 kB\nMemAvailable:  " +
                            std::to_string(available_mebibytes << 10) +
                            " kB\nSwapFree:  " + std::to_string(swap_mebibytes << 10) + " kB\n");
  }
  bool is_full() const { return memory_is_nearly_full(root_.path()); }

  ScratchFolder root_{fs::temp_directory_path()};
};

TEST_F(MachineMemory, CountsWhatIsAvailableAndSwap) {
  EXPECT_FALSE(is_full());
  put_machine(300, 0);
  EXPECT_TRUE(is_full());
  put_machine(300, 4000);
  EXPECT_FALSE(is_full());
  put("proc/meminfo", "");
  EXPECT_FALSE(is_full());
}

TEST_F(MachineMemory, MindsTheLimitOfAGroupAboveButNotItsCache) {
  put("proc/self/cgroup", "0::/jobs/mine\n");
  put("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
  put("sys/fs/cgroup/jobs/memory.max", "2000000000\n");
  put("sys/fs/cgroup/jobs/memory.current", "1000000000\n");
  EXPECT_FALSE(is_full());
  put("sys/fs/cgroup/jobs/memory.current", "1950000000\n");
  EXPECT_TRUE(is_full());
  put("sys/fs/cgroup/jobs/memory.stat", "anon 5\ninactive_file 900000000\nactive_file 0\n");
  EXPECT_FALSE(is_full());
}

TEST_F(MachineMemory, MindsAContainersLimitUnderTheFirstVersionOfGroups) {
  put("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/0123\n0::/\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "1950000000\n");
  EXPECT_FALSE(is_full());
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000000\n");
  EXPECT_TRUE(is_full());
}

}  // namespace
}  // namespace warpwise::runner
