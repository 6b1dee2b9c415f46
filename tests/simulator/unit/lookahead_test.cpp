// Blocks that run on several threads must leave exactly what they leave on one.
#include <gtest/gtest.h>

#include <numeric>

#include "computer.hpp"
#include "report/json.hpp"

namespace warpwise::device {
namespace {

constexpr std::uint32_t kBlocks = 96, kBlockThreads = 64, kWords = kBlocks * kBlockThreads + 64;

struct Behaviour {
  const char* name;
  /// PTX, in which `t` is the thread, `b` the block and `i` their index in the grid. `pa` points to
  /// a[i], which holds i, and `pc` to c[i], which nothing has written.
  const char* body;
  bool runs_ahead;  ///< Most blocks do.
  const char* finding = "";
};

struct Remains {
  std::vector<std::uint32_t> a, c;
  std::string report;
  std::vector<report::Finding> findings;
  std::uint64_t blocks_run_ahead = 0;
};

Remains remains_of(const Behaviour& behaviour, std::uint64_t threads, bool checks) {
  const std::string ptx = std::string(R"(
      .version 8.7 .target sm_75 .address_size 64
      .extern .shared .align 4 .b8 front[];
      .extern .shared .align 4 .b8 back[];
      .func (.param .b32 r) twice(.param .b32 v) {
        .reg .b32 w; ld.param.b32 w, [v]; add.u32 w, w, w; st.param.b32 [r], w; ret;
      }
      .entry kernel(.param .u64 first, .param .u64 second) {
        .reg .b32 t, b, i, x, y, s, unused; .reg .b64 a, c, pa, pc, q; .reg .f32 f, g; .reg .pred p;
        .shared .align 4 .b8 tile[256];
        mov.u32 t, %tid.x; mov.u32 b, %ctaid.x; mad.lo.u32 i, b, 64, t;
        ld.param.u64 a, [first]; ld.param.u64 c, [second];
        mad.wide.u32 pa, i, 4, a; mad.wide.u32 pc, i, 4, c;)") +
                          behaviour.body + '}';
  Computer computer({.checks = checks,
                     .traces_writes = checks,
                     .limits = {.budget = 100'000},
                     .sharing = {.threads = threads, .steps_per_scout = 600}});
  std::vector<std::uint32_t> indices(kWords);
  std::iota(indices.begin(), indices.end(), 0);
  std::uint64_t a = computer.allocate_bytes(kWords * 4), c = computer.allocate_bytes(kWords * 4);
  computer.write(a, indices);
  computer.launch(ptx, {.grid = {kBlocks}, .block = {kBlockThreads}, .dynamic_shared_bytes = 256},
                  {&a, &c});
  const report::Report results = computer.results();
  return {computer.peek(a, kWords), computer.peek(c, kWords), report::to_document(results),
          results.findings, computer.blocks_run_ahead()};
}

class Lookahead : public testing::TestWithParam<Behaviour> {};

TEST_P(Lookahead, LeavesWhatOneThreadLeaves) {
  for (const bool checks : {true, false}) {
    const Remains alone = remains_of(GetParam(), 1, checks);
    EXPECT_EQ(alone.blocks_run_ahead, 0U);
    if (checks) {
      EXPECT_EQ(alone.findings.empty() ? "" : alone.findings[0].kind, GetParam().finding);
    }
    for (const std::uint64_t threads : {2, 5}) {
      const Remains shared = remains_of(GetParam(), threads, checks);
      EXPECT_EQ(shared.a, alone.a);
      EXPECT_EQ(shared.c, alone.c);
      EXPECT_EQ(shared.report, alone.report);
      if (checks) {
        EXPECT_EQ(shared.blocks_run_ahead > kBlocks / 2, GetParam().runs_ahead)
            << shared.blocks_run_ahead;
      }
    }
  }
}

constexpr Behaviour kBehaviours[] = {
    {"Copy", "ld.global.u32 x, [pa]; st.global.u32 [pc], x;", true},
    {"InPlace", "ld.global.u32 x, [pa]; mul.lo.u32 x, x, 3; st.global.u32 [pa], x;", true},
    {"StridesThatDifferByBlock",
     "mul.lo.u32 x, t, b; mad.wide.u32 q, x, 4, a; ld.global.u32 x, [q]; st.global.u32 [pc], x;",
     true},
    {"BytesAndPartsOfWarps",
     "and.b32 x, i, 5; setp.eq.u32 p, x, 1; @p st.global.v2.u8 [pc + 2], {t, b};", true},
    {"SharedTile", R"(mov.u32 s, tile; mad.lo.u32 x, t, 4, s; st.shared.u32 [x], i; bar.sync 0;
        xor.b32 y, t, 33; mad.lo.u32 x, y, 4, s; ld.shared.u32 x, [x]; st.global.u32 [pc], x;)",
     true},
    {"SumOfFloatsWhoseOrderMatters",
     "cvt.rn.f32.u32 f, i; mul.f32 f, f, f; atom.global.add.f32 g, [a], f;", true},
    {"CallThatFirstHappensLate", R"(mov.u32 x, i; setp.lt.u32 p, b, 70; @p bra done;
        { .param .b32 v; .param .b32 r; st.param.b32 [v], i; call (r), twice, (v);
          ld.param.b32 x, [r]; }
        done: st.global.u32 [pc], x;)",
     true},
    {"Tickets", "atom.global.add.u32 x, [a], 1; st.global.u32 [pc], x;", false},
    {"ReadsItsOwnStore", "st.global.u32 [pa], b; ld.global.u32 x, [pa]; st.global.u32 [pc], x;",
     false},
    {"LoopsOnItsOwnStore", R"(again: ld.global.u32 x, [pa]; add.u32 x, x, 1; st.global.u32 [pa], x;
        sub.u32 x, x, i; setp.lt.u32 p, x, 3; @p bra again;)",
     false},
    {"Clock", "mov.u32 x, %clock; st.global.u32 [pc], x;", false},
    {"WaitsForTheNextBlock", R"(setp.ne.u32 p, b, 80; @p bra done;
        wait: ld.volatile.global.u32 x, [pa + 256]; setp.ne.u32 p, x, 0; @p bra wait;
        done: st.volatile.global.u32 [pa], 0;)",
     true},
    {"ReadsTheBlockBefore", "ld.global.u32 x, [pa]; add.u32 x, x, x; st.global.u32 [pa + 256], x;",
     false, "race"},
    {"ReadsTheBlockAfter", "ld.global.u32 x, [pa + 256]; st.global.u32 [pa], x;", true, "race"},
    {"TwoDistantBlocksStoreToOnePlace",
     "rem.u32 x, i, 5760; mad.wide.u32 q, x, 4, c; st.global.u32 [q], i;", true, "race"},
    {"LateBlockSkipsItsBarrier", R"(mov.u32 s, tile; mad.lo.u32 x, t, 4, s; st.shared.u32 [x], i;
        setp.ne.u32 p, b, 85; @p bar.sync 0; ld.shared.u32 x, [tile]; st.global.u32 [pc], x;)",
     true, "race"},
    {"LateStoreToWhatWasOnlyRead", R"(mov.u32 s, 0;
        again: ld.global.u32 x, [a]; add.u32 s, s, 1; setp.lt.u32 p, s, 100; @p bra again;
        setp.eq.u32 p, i, 5500; @p st.global.u32 [a], 7; st.global.u32 [pc], x;)",
     true, "race"},
    {"LateOverrun", "ld.global.u32 x, [pa + 512]; st.global.u32 [pc], x;", true, "out-of-bounds"},
    {"LateUnsetVariable",
     "setp.ge.u32 p, b, 85; @p bra done; mov.u32 x, i; done: st.global.u32 [pc], x;", true,
     "uninitialized"},
    {"InfinityThatIsNeverStored", R"(cvt.rn.f32.u32 f, t; rcp.rn.f32 f, f; rcp.rn.f32 f, f;
        st.global.f32 [pc], f;)",
     true},
    {"LateNan",
     R"(sub.u32 x, 5500, i; cvt.rn.f32.s32 f, x; sqrt.rn.f32 f, f; st.global.f32 [pc], f;)", true,
     "not-finite"},
    {"LateDivisionByZero", "sub.u32 x, 5500, i; div.s32 x, i, x; st.global.u32 [pc], x;", true,
     "divide-by-zero"},
    {"LateStoreToRestrictedInput", R"(cvta.to.global.u64 q, a; mad.wide.u32 q, i, 4, q;
        ld.global.nc.u32 x, [q]; st.global.u32 [pc], x;
        setp.eq.u32 p, b, 85; @p st.global.u32 [pa], 1;)",
     true, "restrict-alias"},
    {"LateUseOfSecondSharedName", R"(mov.u32 s, front; mad.lo.u32 s, t, 4, s; mov.u32 y, back;
        mad.lo.u32 y, t, 4, y; st.shared.u32 [s], i; setp.eq.u32 p, b, 85; @p st.shared.u32 [y], 7;
        ld.shared.u32 x, [s]; @p ld.shared.u32 x, [y]; st.global.u32 [pc], x;)",
     true, "shared-alias"},
    {"LateTrap", "st.global.u32 [pc], i; setp.eq.u32 p, b, 77; @p trap;", true, "crash"},
    {"LateEndlessLoop", "st.global.u32 [pc], i; setp.eq.u32 p, b, 77; again: @p bra again;", true,
     "timeout"},
};

INSTANTIATE_TEST_SUITE_P(Kernels, Lookahead, testing::ValuesIn(kBehaviours),
                         [](const auto& chosen) { return chosen.param.name; });

}  // namespace
}  // namespace warpwise::device
