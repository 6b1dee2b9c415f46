#include <gtest/gtest.h>

#include "small_kernel.hpp"

namespace warpwise::machine {
namespace {

using events::BadAccess;
using events::Stop;
using events::UndefinedUse;

void expect_results(const SmallRun& run, u32 (*of_thread)(u32)) {
  ASSERT_EQ(run.ending, Ending::finished) << (run.stops.empty() ? "" : run.stops[0].detail);
  EXPECT_TRUE(run.faults.empty() && run.undefined_uses.empty());
  for (u32 i = 0; i < run.results.size(); ++i) ASSERT_EQ(run.results[i], of_thread(i)) << i;
}

Stop only_stop(const SmallRun& run) {
  EXPECT_EQ(run.stops.size(), 1U);
  return run.stops.at(0);
}

TEST(Machine, LanesLoopForDifferentTimesInAPartialWarp) {
  expect_results(
      run_small("mov.u32 a, i; L: add.u32 r, r, a; setp.ne.u32 p, a, 0; sub.u32 a, a, 1; @p bra L;",
                45),
      [](u32 i) { return i * (i + 1) / 2; });
}

TEST(Machine, LanesPartAtABranchAndMeetAfterIt) {
  expect_results(
      run_small(
          "setp.lt.u32 p, i, 5; @p bra L; activemask.b32 r; L: activemask.b32 a; xor.b32 r, r, a;"),
      [](u32 i) { return i < 5 ? kAllLanes : 31U; });
}

TEST(Machine, IndexedBranchesReconverge) {
  expect_results(run_small(R"(rem.u32 a, i, 3; setp.lt.u32 p, i, 30; T: .branchtargets C, B, A;
      @p brx.idx a, T; add.u32 r, r, 8; A: add.u32 r, r, 4; B: add.u32 r, r, 2;
      C: activemask.b32 a; sub.u32 r, r, a;)"),
                 [](u32 i) { return i >= 30 ? 15U : (2U << i % 3) - 1; });
}

TEST(Machine, LanesOfOneWarpTakeTurnsAtALock) {
  expect_results(run_small(R"(st.shared.v2.u32 [tile], {0, 0}; bar.sync 0;
      L: atom.shared.cas.b32 a, [tile], 0, 1; setp.ne.u32 p, a, 0; @p bra L;
      ld.shared.u32 a, [tile+4]; add.u32 a, a, 1; st.shared.u32 [tile+4], a;
      atom.shared.exch.b32 a, [tile], 0; bar.sync 0; ld.shared.u32 r, [tile+4];)"),
                 [](u32) { return 32U; });
}

TEST(Machine, ABarrierHoldsBackEveryWarp) {
  expect_results(
      run_small(R"(mov.u32 b, tile; mad.lo.u32 a, i, 4, b; st.shared.u32 [a], i; bar.sync 0;
      mad.lo.s32 a, i, -4, b; ld.shared.u32 r, [a+252];)",
                64),
      [](u32 i) { return 63 - i; });
}

TEST(Machine, ShufflesOnBothSidesOfABranchMeet) {
  expect_results(
      run_small(R"(setp.lt.u32 p, i, 16; @p bra L; shfl.sync.bfly.b32 r, i, 16, 31, -1; bra M;
      L: add.u32 a, i, 100; shfl.sync.bfly.b32 r, a, 16, 31, -1; M:)"),
      [](u32 i) { return i < 16 ? i + 16 : i + 84; });
}

constexpr const char* kTriangle = R"(.func (.param .b32 sum) triangle(.param .b32 n) {
    .reg .pred p; .reg .b32 a, b; .param .b32 x; .param .b32 y;
    ld.param.u32 a, [n]; mov.u32 b, 0; setp.eq.u32 p, a, 0; @p bra L;
    sub.u32 b, a, 1; st.param.u32 [x], b; call (y), triangle, (x); ld.param.u32 b, [y];
    L: add.u32 a, a, b; st.param.u32 [sum], a; ret; })";
constexpr const char* kCallTriangle = R"(.param .b32 x; .param .b32 y; st.param.u32 [x], i;
    mov.u64 d, triangle; call (y), d, (x), prototype; ld.param.u32 r, [y];)";

TEST(Machine, RecursionKeepsEachLevelsRegisters) {
  expect_results(run_small(kCallTriangle, 32, kTriangle), [](u32 i) { return i * (i + 1) / 2; });
}

TEST(Machine, AllocaGivesSeparateRoomUntilTheStackIsRestored) {
  expect_results(run_small(R"(.reg .b64 first, saved; alloca.u64 first, 4; st.local.u32 [first], i;
      L: stacksave.u64 saved; alloca.u64 d, 4000; st.local.u32 [d], 7; stackrestore.u64 saved;
      add.u32 r, r, 1; setp.lt.u32 p, r, 9; @p bra L; ld.local.u32 r, [first];)"),
                 [](u32 i) { return i; });
  EXPECT_EQ(only_stop(run_small("alloca.u64 d, 100000;")).reason, Stop::unsupported);
}

TEST(Machine, StopsKernelsThatWouldNotEnd) {
  EXPECT_EQ(only_stop(run_small("L: bra L;")).reason, Stop::budget);
  EXPECT_EQ(only_stop(run_small(kCallTriangle, 64, kTriangle)).reason, Stop::recursion);
  EXPECT_EQ(only_stop(run_small("shr.u32 a, i, 5; bar.sync a, 64;", 64)).reason, Stop::deadlock);
}

TEST(Machine, LetsALoopPassTheBudgetWhileItNearsItsEnd) {
  expect_results(run_small("L: add.u32 r, r, 1; setp.lt.u32 p, r, 100000; @p bra L;", 64),
                 [](u32) { return 100000U; });
  // Counting down in 64 bits, with the test at the top.
  expect_results(run_small(R"(mov.u64 d, 100000; L: setp.eq.s64 p, d, 0; @p bra E;
      sub.s64 d, d, 1; add.u32 r, r, 2; bra L; E:)"),
                 [](u32) { return 200000U; });
  // Each round of the outer loop takes most of the budget.
  expect_results(
      run_small(R"(O: mov.u32 a, 0; L: add.u32 a, a, 1; setp.ne.s32 p, a, 14000; @p bra L;
      add.u32 r, r, 1; setp.lt.s32 p, r, 9; @p bra O;)"),
      [](u32) { return 9U; });
}

TEST(Machine, StopsALoopThatComesNoNearerToItsEnd) {
  for (const char* loop :
       {"L: add.u32 r, r, 0; setp.lt.u32 p, r, 9; @p bra L;",
        "L: sub.s32 r, r, 1; setp.lt.s32 p, r, 9; @p bra L;",
        "L: add.u32 r, r, 2; setp.ne.u32 p, r, 30001; @p bra L;",
        "L: add.u32 r, r, 1; setp.lt.u32 p, r, 0xffffffff; @p bra L;",
        "L: add.u32 r, r, 1; setp.lt.u32 p, r, 0x7fffffff; @p bra L;",
        "O: mov.u32 r, 0; L: add.u32 r, r, 1; setp.lt.u32 p, r, 999; @p bra L; bra O;"}) {
    EXPECT_EQ(only_stop(run_small(loop, 64)).reason, Stop::budget) << loop;
  }
}

TEST(Machine, AnUnknownInstructionStopsOnlyAKernelThatReachesIt) {
  for (const std::string mnemonic :
       {"frobnicate.b32", "add.quickly.u32", "add.b128", "vadd4.u32"}) {
    const std::string instruction = mnemonic + " r, r, r;";
    EXPECT_EQ(only_stop(run_small(instruction)).detail, "the instruction " + mnemonic);
    EXPECT_EQ(run_small("bra L; " + instruction + " L:").ending, Ending::finished);
  }
}

TEST(Machine, NamesTheKindOfABadAccess) {
  using Faults = std::vector<BadAccess::Fault>;
  EXPECT_EQ(run_small("ld.global.u32 r, [out+4];").faults, Faults{BadAccess::outside});
  EXPECT_EQ(run_small("st.shared.u32 [tile+-4], r;", 1).faults, Faults{BadAccess::outside});
  EXPECT_EQ(run_small("mov.u64 d, 8; ld.u32 r, [d];").faults, Faults{BadAccess::null_pointer});
  EXPECT_EQ(run_small("ld.shared.u64 d, [tile+4];").ending, Ending::misaligned_address);
}

TEST(Machine, AnUndefinedValueCountsOnlyWhereItMatters) {
  using Uses = std::vector<UndefinedUse::Use>;
  EXPECT_EQ(run_small("add.u32 r, a, 1;").undefined_uses, Uses{UndefinedUse::stored});
  EXPECT_EQ(run_small("ld.shared.u32 r, [tile];").undefined_uses, Uses{UndefinedUse::stored});
  EXPECT_EQ(run_small("setp.eq.u32 p, a, 0; @p bra L; L:").undefined_uses,
            Uses{UndefinedUse::branch});
  for (const char* harmless : {"add.u32 b, a, 1;", "and.b32 r, a, 0;", "st.shared.u32 [tile], a;",
                               "setp.lt.u32 p, i, 32; selp.b32 r, i, a, p;"}) {
    EXPECT_EQ(run_small(harmless).undefined_uses, Uses{}) << harmless;
  }
}

}  // namespace
}  // namespace warpwise::machine
