#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "fatbin_bytes.hpp"
#include "simulator/ptx/fatbin.hpp"
#include "simulator/ptx/module.hpp"
#include "simulator/ptx/signals.hpp"

namespace warpwise::ptx {
namespace {

const std::string kHeader = ".version 8.7\n.target sm_75, debug\n.address_size 64\n";

Function function_with(const std::string& body) {
  return parse(kHeader + ".entry k() { .reg .pred p; .reg .b32 %r<3>;" + body + "}")
      .functions.at(0);
}

// The message of the ReadError that `read` throws for `text`.
template <class Read>
std::string refusal(Read read, const std::string& text) {
  try {
    read(text);
  } catch (const ReadError& error) {
    return error.what();
  }
  return "no error";
}

TEST(PtxReader, ReadsVariables) {
  const Module module = parse(kHeader + R"(
      .visible .const .align 16 .v2 .f32 table[3][2] = {{0f3F800000, 2.5}};
      .global .attribute(.managed) .u64 pointer = generic(table)+8;
      .extern .shared .align 8 .b8 dynamic[];)");
  EXPECT_EQ(module.architecture, 75);
  ASSERT_EQ(module.variables.size(), 3U);
  const Variable &table = module.variables[0], &pointer = module.variables[1];
  EXPECT_EQ(table.space, Space::constant);
  EXPECT_EQ(table.bytes, 48U);
  EXPECT_EQ(table.alignment, 16U);
  EXPECT_EQ(table.initialiser.at(1).value, std::bit_cast<std::uint64_t>(2.5));
  EXPECT_TRUE(pointer.is_managed && pointer.initialiser.at(0).generic);
  EXPECT_EQ(pointer.initialiser[0].value, 8U);
  EXPECT_TRUE(module.variables[2].is_extern);
  EXPECT_EQ(module.variables[2].bytes, 0U);
}

TEST(PtxReader, ReadsEverySpellingOfANumber) {
  const std::pair<const char*, std::uint64_t> numbers[] = {
      {"10", 10},
      {"010", 8},
      {"0x1eU", 30},
      {"0b101", 5},
      {"-1", ~0ULL},
      {"0", 0},
      {"-0f3F800000", 0xbf800000},
      {"0d4000000000000000", 1ULL << 62},
      {"-1.5e+3", std::bit_cast<std::uint64_t>(-1500.0)}};
  for (const auto& [text, value] : numbers) {
    const Function function = function_with(std::string("mov.b32 %r0, ") + text + ";");
    EXPECT_EQ(function.instructions.at(0).operands.at(1).value, value) << text;
  }
}

TEST(PtxReader, ReadsGuardsAddressesAndLists) {
  const Instruction load =
      function_with("@!p ld.shared::cta.v2.u32 {%r0, _}, [%r1+-8];").instructions.at(0);
  EXPECT_EQ(load.mnemonic, "ld.shared::cta.v2.u32");
  EXPECT_TRUE(load.guard && load.guard->negated);
  EXPECT_EQ(load.operands.at(0).items.at(1).kind, Operand::sink);
  EXPECT_EQ(load.operands.at(1).kind, Operand::address);
  EXPECT_EQ(static_cast<std::int64_t>(load.operands[1].value), -8);
}

TEST(PtxReader, InnerScopesHideRegistersAndLabels) {
  const Function function =
      function_with("L: not.b32 %r1, %r3; { .reg .b16 %r1; bra L; L: not.b16 %r1, %r1; } bra L;");
  const std::vector<Instruction>& code = function.instructions;
  EXPECT_EQ(code.at(0).operands[1].kind, Operand::name) << "%r<3> ends at %r2";
  EXPECT_EQ(function.registers.at(code.at(2).operands[0].index).bits, 16);
  EXPECT_EQ(code[1].operands[0].index, 2);
  EXPECT_EQ(code.at(3).operands[0].index, 0);
}

TEST(PtxReader, InlinedCodeKnowsItsCall) {
  const Module module = parse(kHeader + R"(.entry k() {
      .loc 1 7 3
      .loc 2 90 1, function_name $L0, inlined_at 1 7 3
      ret; }
      .file 1 "caf\303\251 au \"lait\".cu")");
  const Position inner = module.positions.at(module.functions.at(0).instructions.at(0).position);
  EXPECT_EQ(inner.line, 90);
  EXPECT_EQ(module.positions.at(inner.inlined_at).line, 7);
  EXPECT_EQ(module.files.at(1), "café au \"lait\".cu");
}

TEST(PtxReader, SaysWhereAndWhyItStops) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "line 1 of the PTX: expected .version, found the end of the text"},
      {"\n<html>", "line 2 of the PTX: expected .version, found \"<\""},
      {".version 8.7 .target sm_75 .address_size 32", "expected 64"},
      {kHeader + ".entry k() { bra nowhere; }", "missing label \"nowhere\""},
      {kHeader + ".entry k() { L: .branchtargets; brx.idx 0, L; }", "at least one label"},
      {kHeader + ".global .b8 x[99999999999][99999999999];", "a smaller array"},
      {kHeader + ".global .align 3 .b8 x;", "a power of two"},
      {kHeader + ".entry k() " + std::string(100'000, '{'), "fewer nested scopes"},
      {kHeader + ".entry k() { mov " + std::string(100'000, '['), "fewer nested operands"}};
  for (const auto& [text, reason] : cases) {
    const std::string message = refusal(parse, text);
    EXPECT_NE(message.find(reason), std::string::npos) << message;
  }
}

TEST(PtxReader, RefusesEveryTruncationOfAFunction) {
  const std::string function = R"(.entry k(.param .u64 a) .maxntid 32, 1 { .reg .b64 d<2>; /* c */
      L: ld.param.u64 d1, [a+0]; .pragma "nounroll"; { mov.b64 d0, {0, 0f00000000}; } bra L; })";
  EXPECT_EQ(refusal(parse, kHeader + function), "no error");
  for (std::size_t size = 1; size < function.size(); ++size)
    EXPECT_NE(refusal(parse, kHeader + function.substr(0, size)), "no error") << size;
}

std::string ptx_in(std::string_view fatbin) { return ptx_for(parts_of(fatbin), 90); }

TEST(FatbinReader, ChoosesTheNewestPtxThatTheCardCanRun) {
  const std::string fatbin = fatbin_of({{"old", 75},
                                        {std::string("new\0\0", 5), 86},
                                        {"middle", 80},
                                        {"machine code", 90, false},
                                        {"too new", 100}});
  EXPECT_EQ(ptx_in(fatbin), "new");
  EXPECT_EQ(ptx_for(parts_of(fatbin), 80), "middle");
  EXPECT_EQ(ptx_in(fatbin_of({{"newest", 120}, {"newer", 100}})), "newer");
  const std::string followed = fatbin + "other data";
  EXPECT_EQ(fatbin_at(followed.data()), fatbin);
}

TEST(FatbinReader, UnpacksBothKindsOfCompression) {
  // Each holds the three bytes as they are.
  const std::string lz4 = "\x30ptx", zstd("\x28\xB5\x2F\xFD\x20\x03\x19\0\0ptx", 12);
  EXPECT_EQ(decompress(Compression::lz4, lz4, 3), "ptx");
  EXPECT_EQ(decompress(Compression::zstd, zstd, 3), "ptx");
  for (const std::uint64_t bytes : {2ULL, 4ULL, 1ULL << 40}) {
    EXPECT_THROW(decompress(Compression::lz4, lz4, bytes), ReadError);
    EXPECT_THROW(decompress(Compression::zstd, zstd, bytes), ReadError);
  }
  EXPECT_THROW(ptx_in(fatbin_of({{"x", 75, true, true}})), ReadError);
}

TEST(PtxReader, RefusesToCopyOneListOfLabelsWithoutEnd) {
  std::string body = "top: labels: .branchtargets top, top;";
  for (int i = 0; i < 64; ++i) body += "brx.idx %r0, labels;";
  EXPECT_EQ(function_with(body).instructions.size(), 64U);
  EXPECT_THROW(function_with(body + "brx.idx %r0, labels;"), ReadError);
}

TEST(HintedSignals, AreTheLoadsThatPollOrTestAndTheStoresBesideThem) {
  const auto signals = [](const std::string& body) {
    std::string marks;
    for (const bool is_signal : hinted_signals(function_with(body))) marks += is_signal ? 'S' : '-';
    return marks;
  };
  const std::string load = "ld.cg.u32 %r0, [%r1];", store = "st.wt.u32 [%r2], %r0;";
  EXPECT_EQ(signals(load + store), "--");
  EXPECT_EQ(signals(load + "top:" + load + "@p bra top;" + store), "SS-S");
  EXPECT_EQ(signals("top:" + load + "add.u32 %r1, %r1, 4; @p bra top;" + store), "----");
  EXPECT_EQ(signals("top:" + load + "@p bra end; mov.u32 %r2, 0; end: @p bra top;"), "S---");
  EXPECT_EQ(signals(load + "setp.ne.u32 p, %r0, 0;" + store), "S-S");
  EXPECT_EQ(signals("ld.volatile.u32 %r0, [%r1];" + store), "-S");
}

TEST(FatbinReader, NamesTheMissingCompilerFlag) {
  EXPECT_NE(refusal(ptx_in, fatbin_of({{"x", 75, false}})).find("code=compute_75"),
            std::string::npos);
}

TEST(FatbinReader, RefusesTruncatedAndForeignBytes) {
  const std::string fatbin = fatbin_of({{"text"}});
  for (std::size_t size = 0; size < fatbin.size(); ++size)
    EXPECT_THROW(ptx_in(fatbin.substr(0, size)), ReadError) << size;
  EXPECT_THROW(ptx_in("ELF?" + fatbin.substr(4)), ReadError);
  EXPECT_THROW(fatbin_at("this is not a fatbin"), ReadError);
}

using Successors = std::vector<std::vector<int>>;

bool reaches_end(const Successors& graph, int from, int avoiding) {
  std::vector<bool> seen(graph.size() + 1);
  for (std::vector<int> stack = {from}; !stack.empty();) {
    const int node = stack.back();
    stack.pop_back();
    if (node == avoiding || seen[node]) continue;
    if (node == std::ssize(graph)) return true;
    seen[node] = true;
    stack.insert(stack.end(), graph[node].begin(), graph[node].end());
  }
  return false;
}

// By definition: of the nodes that every way to the end passes, the one that all others come after.
int immediate_post_dominator(const Successors& graph, int node) {
  int nearest = static_cast<int>(graph.size());
  if (!reaches_end(graph, node, -1)) return nearest;
  for (int other = 0; other < std::ssize(graph); ++other) {
    if (other != node && !reaches_end(graph, node, other) && !reaches_end(graph, other, nearest))
      nearest = other;
  }
  return nearest;
}

TEST(Reconvergence, IsTheImmediatePostDominatorOnRandomGraphs) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 300; ++round) {
    const int size = 1 + static_cast<int>(random() % 14);
    Successors graph;
    std::string body;
    for (int i = 0; i < size; ++i) {
      const int a = static_cast<int>(random() % size), b = static_cast<int>(random() % size);
      const std::pair<std::string, std::vector<int>> choices[] = {
          {"not.pred p, p;", {i + 1}},
          {fmt::format("@p bra L{};", a), {a, i + 1}},
          {fmt::format("@!p bra L{};", a), {a, i + 1}},
          {fmt::format("bra L{};", a), {a}},
          {"@p ret;", {size, i + 1}},
          {"exit;", {size}},
          {fmt::format("T{0}: .branchtargets L{1}, L{2}; brx.idx %r0, T{0};", i, a, b), {a, b}}};
      const auto& [text, successors] = choices[random() % std::size(choices)];
      body += fmt::format("L{}: {}\n", i, text);
      graph.push_back(successors);
    }
    const Function function = function_with(body);
    for (int i = 0; i < size; ++i) {
      ASSERT_EQ(function.instructions.at(i).reconvergence, immediate_post_dominator(graph, i))
          << "at L" << i << " of\n"
          << body;
    }
  }
}

}  // namespace
}  // namespace warpwise::ptx
