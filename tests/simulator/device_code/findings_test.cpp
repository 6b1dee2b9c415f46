#include <numeric>

#include "mistakes.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

class DeviceCode : public ::testing::TestWithParam<Mistake> {};

TEST_P(DeviceCode, GetsItsFinding) {
  const Mistake& mistake = GetParam();
  std::vector<int> values(256);
  std::iota(values.begin(), values.end(), 1);
  const std::size_t bytes = values.size() * sizeof(int);
  int* numbers = nullptr;
  cudaMalloc(reinterpret_cast<void**>(&numbers), bytes);
  cudaMemcpy(numbers, values.data(), bytes, cudaMemcpyHostToDevice);
  const Trial trial = run_trial(mistake.name, [&] { mistake.make(numbers); },
                                {.cuda_error = true, .any_damage = true});
  std::vector<report::Finding> findings = trial.findings;
  const std::size_t others = std::erase_if(
      findings, [&](const report::Finding& one) { return one.kind == mistake.beside; });
  EXPECT_EQ(others, mistake.beside.empty() ? 0U : 1U);
  ASSERT_EQ(findings.size(), 1U);
  const report::Finding& finding = findings[0];
  EXPECT_EQ(finding.kind, mistake.kind);
  EXPECT_EQ(finding.severity == report::Severity::error, mistake.is_error);
  EXPECT_TRUE(finding.locations.at(0).file.ends_with("mistakes.cu"));
  for (const std::string& text : mistake.says) {
    EXPECT_NE(finding.message.find(text), std::string::npos) << text << "\n is not in:\n"
                                                             << finding.message;
  }
}

INSTANTIATE_TEST_SUITE_P(All, DeviceCode, ::testing::ValuesIn(mistakes()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace warpwise::testing
