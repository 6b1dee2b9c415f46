// Takes the place of eigen.cpp on a machine without Eigen.
#include "simulator/api/cublas/arithmetic/arithmetic.hpp"

namespace warpwise::cublas {

AddProduct find_arithmetic(device::Call& call) {
  call.fail(device::Error::not_supported,
            {.kind = "unsupported",
             .message = std::string("The simulator computes ") + call.name() +
                        " with the library Eigen, and was built without it.\nRun the program with "
                        "./course exec, which installs Eigen or names the package that has it."});
}

}  // namespace warpwise::cublas
