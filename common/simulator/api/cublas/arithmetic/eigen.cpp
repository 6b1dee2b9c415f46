// Every type of element is multiplied as a double, because each instance of Eigen's product takes
// seconds to compile.
#include <eigen3/Eigen/Core>

#include "simulator/api/cublas/arithmetic/arithmetic.hpp"

namespace warpwise::cublas {
namespace {

void add_product(double* c, const double* a, const double* b, std::int64_t m, std::int64_t n,
                 std::int64_t k) {
  using Factor = Eigen::Map<const Eigen::MatrixXd>;
  Eigen::Map<Eigen::MatrixXd>(c, m, n).noalias() += Factor(a, m, k) * Factor(b, k, n);
}

}  // namespace

AddProduct find_arithmetic(device::Call& /*call*/) { return add_product; }

}  // namespace warpwise::cublas
