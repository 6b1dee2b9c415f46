# A toolkit may come without cuRAND. The glob makes the build notice a later installation.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /curand_kernel.h OUTPUT_VARIABLE places)
file(GLOB header CONFIGURE_DEPENDS ${places})
if(NOT header)
  warpwise_lacks_library(${lesson} cuRAND)
endif()
