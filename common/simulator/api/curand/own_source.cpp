// On a GPU, each of many threads has a sequence of its own, and they take turns in the output.
#include <algorithm>
#include <utility>

#include "simulator/api/curand/distributions.hpp"
#include "simulator/api/curand/source.hpp"

namespace warpwise::curand {
namespace {

template <class Engine>
class Interleaved final : public Source {
 public:
  int set_seed(std::uint64_t seed) override {
    if (std::exchange(seed_, seed) != seed) sequences_.clear();
    return kSuccess;
  }

  int set_offset(std::uint64_t offset) override {
    position_ = offset_ = offset;
    sequences_.clear();
    return kSuccess;
  }

  int set_ordering(int ordering) override {
    if (ordering != kBest && ordering != kDefault && ordering != kLegacy) return kOutOfRange;
    if (std::exchange(ordering_, ordering) != ordering) sequences_.clear();
    return kSuccess;
  }

  int set_dimensions(unsigned /*dimensions*/) override { return kTypeError; }

  int generate(const Request& request, void* out) override {
    if (sequences_.empty()) start();
    if (request.distribution == Distribution::bits) {
      fill(static_cast<std::uint32_t*>(out), request.count,
           [](Engine& engine) { return std::array{engine.next()}; });
    } else if (request.is_wide) {
      fill_with_reals(static_cast<double*>(out), request);
    } else {
      fill_with_reals(static_cast<float*>(out), request);
    }
    return kSuccess;
  }

 private:
  // A turn of Philox gives four numbers, which two calls may share. The others give one number, or
  // one normal pair, which counts as one position.
  static constexpr std::size_t kPositionsOfTurn = std::is_same_v<Engine, Philox> ? 4 : 1;

  std::size_t threads() const {
    if (std::is_same_v<Engine, Philox>) return 65536;
    return std::is_same_v<Engine, Mrg32k3a> && ordering_ != kLegacy ? 81920 : 4096;
  }

  void start() {
    if (offset_ != 0) position_ = offset_;
    const std::uint64_t turns = position_ / kPositionsOfTurn;
    sequences_ = Engine::sequences(seed_, threads(), turns / threads() * kPositionsOfTurn);
    for (std::size_t i = 0; i < turns % threads() * kPositionsOfTurn; ++i)
      sequences_[i / kPositionsOfTurn].next();
  }

  template <class Real>
  void fill_with_reals(Real* out, const Request& request) {
    if (request.distribution == Distribution::uniform) {
      return fill(out, request.count,
                  [](Engine& engine) { return std::array{uniform<Real>(engine)}; });
    }
    fill(out, request.count, [&](Engine& engine) {
      std::array<Real, 2> pair = normal_pair<Real>(engine);
      for (Real& value : pair) {
        value =
            std::fma(value, static_cast<Real>(request.deviation), static_cast<Real>(request.mean));
        if (request.distribution == Distribution::log_normal) value = std::exp(value);
      }
      return pair;
    });
  }

  // `draw` returns an array of one number or two.
  template <class Value, class Draw>
  void fill(Value* out, std::size_t count, Draw draw) {
    constexpr std::size_t kOfDraw = std::tuple_size_v<std::invoke_result_t<Draw, Engine&>>,
                          kOfTurn = std::max(kOfDraw, kPositionsOfTurn);
    while (count != 0) {
      Engine& kept = sequences_[position_ / kPositionsOfTurn % sequences_.size()];
      Engine engine = kept;
      std::array<Value, kOfTurn> turn;
      for (std::size_t i = 0; i < kOfTurn; i += kOfDraw) std::ranges::copy(draw(engine), &turn[i]);
      const std::size_t first = position_ % kPositionsOfTurn,
                        taken = std::min(kOfTurn - first, count);
      out = std::copy_n(&turn[first], taken, out);
      count -= taken;
      position_ += std::min(taken, kPositionsOfTurn);
      if (position_ % kPositionsOfTurn != 0) break;
      kept = engine;
      ++offset_;
    }
  }

  std::uint64_t seed_ = 0, position_ = 0;
  std::uint64_t offset_ = 0;  // Where a new seed starts. As in cuRAND, each whole turn adds 1.
  int ordering_ = kDefault;
  std::vector<Engine> sequences_;  // Empty until they are needed.
};

}  // namespace

std::unique_ptr<Source> own_source(int type) {
  if (type == kPseudoDefault || type == kXorwow) return std::make_unique<Interleaved<Xorwow>>();
  if (type == kMrg32k3a) return std::make_unique<Interleaved<Mrg32k3a>>();
  if (type == kPhilox) return std::make_unique<Interleaved<Philox>>();
  return nullptr;
}

}  // namespace warpwise::curand
