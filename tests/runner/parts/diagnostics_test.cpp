#include "runner/toolchain/diagnostics.hpp"

#include <gtest/gtest.h>

namespace warpwise::runner {
namespace {

using Locations = std::vector<report::Location>;

TEST(Diagnostics, TakesNvccsFirstErrorAndNotItsWarningsOrQuotes) {
  const auto finding = first_compile_error(
      "a (1).cu(3): warning #177-D: variable \"x\" was declared but never referenced\n"
      "    puts(\"b.cu(1): error: quoted\");\n"
      "a (1).cu(12): error: identifier \"row\" is undefined\n"
      "a (1).cu(14): error: expected a \";\"\n",
      "a (1).cu");
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->message, "identifier \"row\" is undefined");
  EXPECT_EQ(finding->locations, (Locations{{"a (1).cu", 12}}));
}

TEST(Diagnostics, NamesAPastedCharacterOutsideCommentsAndStrings) {
  const auto message = [](const std::string& line) {
    const std::string source = "/* caf\u00E9\r\n\u00A0 */\r\n" + line + "\r\n";
    return first_compile_error("a.cu(3): error: expected a name\n", "a.cu", source).value().message;
  };
  EXPECT_TRUE(message("int\u00A0a;").starts_with("Line 3, column 4 holds a no-break space"));
  EXPECT_TRUE(
      message("/* \u00E9 */ f(\u201Cx\u201D);").starts_with("Line 3, column 11 holds a curly"));
  EXPECT_TRUE(message("f('\"', 1'000 \u2212 1);").starts_with("Line 3, column 14 holds a dash"));
  for (const char* harmless : {"f(\"\u00A0\\\"\u201C\")", "f() // \u2019", "f(/* \u2013 */)"}) {
    EXPECT_EQ(message(harmless), "expected a name") << harmless;
  }
}

TEST(Diagnostics, ShortensLongTemplatesAndExplainsAHostFunctionOnTheDevice) {
  const auto finding = first_compile_error(
      "agent.cuh(4): error: calling a __host__ function(\"Less<int>::operator <(int)\") from a "
      "__device__ function(\"Agent<Policy<int, 128, 10>, Iterator<const int*>, long>::run\")\n",
      "a.cu");
  ASSERT_TRUE(finding);
  EXPECT_TRUE(finding->message.starts_with(
      "calling a __host__ function(\"Less<int>::operator <(int)\") from a "
      "__device__ function(\"Agent<...>::run\")\nCode on the device can call only"))
      << finding->message;
}

TEST(Diagnostics, FindsTheHostFunctionThatALibraryCallsOnTheDevice) {
  const auto locations_for = [](const std::string& function) {
    return first_compile_error(
               "agent.cuh(4): error: calling a __host__ function(\"" + function +
                   "\") from a __device__ function(\"Agent::run\") is not allowed\n",
               "a.cu",
               "// Less, and twice.\r\nint NoLess;\r\n\r\nstruct Less{};\r\nint twice(int);\r\n")
        .value()
        .locations;
  };
  for (const char* function : {"Less::operator ()(int) const", "mine::Less<int>::operator <(int)",
                               " ::mine::Less::operator ()(int) const"}) {
    EXPECT_EQ(locations_for(function), (Locations{{"a.cu", 4}, {"agent.cuh", 4}})) << function;
  }
  EXPECT_EQ(locations_for("int  ::twice<int> (T1)"), (Locations{{"a.cu", 5}, {"agent.cuh", 4}}));
  EXPECT_EQ(locations_for("elsewhere(int)"), (Locations{{"agent.cuh", 4}}));
}

TEST(Diagnostics, GivesACureInPlaceOfAFlagThatTheCourseDoesNotPass) {
  const auto message_for = [](const std::string& error) {
    return first_compile_error("a.cu(7): error: " + error + '\n', "a.cu").value().message;
  };
  const auto calling = [&](const std::string& function) {
    return message_for("calling a constexpr __host__ function(\"" + function +
                       "\") from a __global__ function(\"k\") is not allowed. The experimental "
                       "flag '--expt-relaxed-constexpr' can be used to allow this.");
  };
  EXPECT_NE(calling("operator()").find("not allowed.\nA lambda in host code"), std::string::npos);
  EXPECT_NE(calling("min").find("min and max without std::"), std::string::npos);
  const std::string lambda = message_for(
      "__host__ or __device__ annotation on lambda requires --extended-lambda nvcc flag");
  EXPECT_NE(lambda.find("Write a struct"), std::string::npos);
  EXPECT_EQ(lambda.find("--"), std::string::npos);
}

TEST(Diagnostics, ExplainsALaunchInsideTheErrorCheck) {
  const auto finding = first_compile_error(
      "a.cu(7): error: argument of type \"void\" is incompatible with parameter of type "
      "\"cudaError_t\"\n",
      "a.cu");
  ASSERT_TRUE(finding);
  EXPECT_NE(finding->message.find("A launch returns nothing"), std::string::npos);
}

TEST(Diagnostics, ReadsGccsLineAndNotItsColumn) {
  const auto finding =
      first_compile_error("a.cu:2:10: fatal error: x.h: No such file or directory\n", "a.cu");
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->message, "x.h: No such file or directory");
  EXPECT_EQ(finding->locations, (Locations{{"a.cu", 2}}));
}

TEST(Diagnostics, LeadsFromAHeaderBackToTheAnswer) {
  const auto finding = first_compile_error(
      "/x/buffer.hpp(30): error #20: no operator matches\n"
      "          detected during instantiation of \"f\" at line 9 of a.cu\n",
      "a.cu");
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->locations, (Locations{{"a.cu", 9}, {"/x/buffer.hpp", 30}}));
}

TEST(Diagnostics, ReadsTheAssemblersErrors) {
  const auto finding =
      first_compile_error("ptxas error   : Entry function 'k' uses too much shared data\n", "a.cu");
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->message, "Entry function 'k' uses too much shared data");
}

TEST(Diagnostics, DoesNotBlameTheAnswerForTheToolchain) {
  for (const char* output :
       {"nvcc fatal   : Unsupported gpu architecture 'compute_52'\n",
        "/cuda/include/crt/host_config.h:143:2: error: #error -- unsupported GNU version!\n",
        "gcc: fatal error: Killed signal terminated program cc1plus\n",
        "a.cu:9:1: fatal error: error writing to x.s: No space left on device\n"}) {
    EXPECT_FALSE(first_compile_error(output, "a.cu")) << output;
  }
  EXPECT_FALSE(first_link_error("ld: cannot find -lcudart\n"));
}

TEST(Diagnostics, NamesTheSymbolOfALinkError) {
  EXPECT_EQ(first_link_error("t.cpp:(.text+0x1): undefined reference to `add(int)'\n")->message,
            "Nothing defines add(int).");
  EXPECT_EQ(first_link_error("ld: multiple definition of `main'; a.o: first\n")->message,
            "main is defined twice.");
}

}  // namespace
}  // namespace warpwise::runner
