# Programs of the course that call cuBLAS, which a toolkit may come without. They link the real
# library, and on the simulator they load its stand-in in place of that.
include_guard(GLOBAL)

# The glob makes the build notice a cuBLAS that is installed later.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cublas_v2.h OUTPUT_VARIABLE places)
file(GLOB cublas_header CONFIGURE_DEPENDS ${places})
if(cublas_header AND TARGET CUDA::cublas)
  # LD_LIBRARY_PATH cannot replace a library that the older kind of search path finds.
  set(WARPWISE_CUBLAS CUDA::cublas -Wl,--enable-new-dtags)
endif()

# Sets `advice` to how to install one of the toolkit's libraries, such as cuBLAS.
function(warpwise_advise_on_library library)
  string(TOLOWER lib${library} package)
  set(major ${CUDAToolkit_VERSION_MAJOR})
  set(minor ${CUDAToolkit_VERSION_MINOR})
  string(CONCAT advice
    "this CUDA toolkit has no ${library}. If ./course installed the toolkit, run `micromamba install -p "
    "./.toolchain -c conda-forge ${package}-dev cuda-version=${major}.${minor}`. With NVIDIA's own packages, "
    "install ${package}-dev-${major}-${minor} (apt) or ${package}-devel-${major}-${minor} (dnf).")
  return(PROPAGATE advice)
endfunction()

# Ninja would not make an object library wait for the library itself. A private build borrows it.
if(NOT WARPWISE_PRIVATE)
  add_custom_target(warpwise_cublas_stand_in)
  add_dependencies(warpwise_cublas_stand_in warpwise_cublas)
endif()

# For a lesson.cmake. Without cuBLAS, the default build leaves the lesson out. Without that or
# Eigen, its tests are skipped.
function(warpwise_use_cublas lesson)
  if(NOT WARPWISE_CUBLAS)
    warpwise_lacks_library(${lesson} cuBLAS)
    return()
  endif()
  if(NOT TARGET warpwise_eigen)
    warpwise_skip_tests(${lesson} "the simulator needs Eigen for cuBLAS. ./course check provides it, or names the package.")
  endif()
  target_link_libraries(${lesson}_contract INTERFACE ${WARPWISE_CUBLAS})
  add_dependencies(${lesson}_contract warpwise_cublas_stand_in)
  set_target_properties(${lesson}_checks ${lesson}_demo PROPERTIES
                        WARPWISE_STAND_IN libcublas.so.${CUDAToolkit_VERSION_MAJOR})
endfunction()
