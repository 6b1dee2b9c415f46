# What every CUDA file is compiled with, so that one binary runs on a GPU and on the simulator.

# CMake before 3.25.2 does not know nvcc's flag for C++20.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

set(WARPWISE_GPU_ARCHITECTURES auto CACHE STRING
    "Compute capabilities to build machine code for, as in 86;90. auto: this machine's GPUs")

# Asks nvidia-smi on every configure, so a GPU that appears later is picked up.
function(warpwise_local_architectures result)
  set(found "")
  find_program(nvidia_smi nvidia-smi PATHS /usr/lib/wsl/lib NO_CACHE)
  if(nvidia_smi)
    execute_process(COMMAND "${nvidia_smi}" --query-gpu=name,compute_cap,driver_version
                            --format=csv,noheader
                    OUTPUT_VARIABLE gpus ERROR_QUIET TIMEOUT 15)
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-arch OUTPUT_VARIABLE known)
    string(REGEX MATCHALL ", [0-9]+\\.[0-9]," capabilities "${gpus}")
    foreach(capability IN LISTS capabilities)
      string(REGEX REPLACE "[^0-9]" "" architecture "${capability}")
      # A GPU newer than the toolkit compiles the PTX itself.
      if(known MATCHES "compute_${architecture}\n")
        list(APPEND found ${architecture})
      endif()
    endforeach()
    list(REMOVE_DUPLICATES found)
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

set(architectures ${WARPWISE_GPU_ARCHITECTURES})
if(architectures STREQUAL auto)
  warpwise_local_architectures(architectures)
endif()
message(STATUS "Machine code for compute capabilities: [${architectures}]")

set(WARPWISE_MACHINE_CODE_FLAGS "")
foreach(architecture IN LISTS architectures)
  list(APPEND WARPWISE_MACHINE_CODE_FLAGS
       -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()

set(WARPWISE_SIMULATOR_FLAGS
  -Xcompiler=-fno-optimize-sibling-calls     # a call keeps its host source line
  -Xcompiler=-gdwarf-4                       # addr2line 2.40 misreads the files of DWARF 5
  -Xfatbin=-compress=false                   # the simulator reads the embedded PTX as text
  -Wno-deprecated-gpu-targets)

# No debugger sees what the runner compiles, and source lines alone shorten the wait for a verdict.
set(WARPWISE_RUNNER_CUDA_FLAGS ${WARPWISE_SIMULATOR_FLAGS} -Xcompiler=-g1)

set(WARPWISE_CUDA_FLAGS
  ${WARPWISE_SIMULATOR_FLAGS}
  -g                                         # host source lines and variables
  -lineinfo                                  # device source lines
  -gencode=arch=compute_75,code=compute_75
  ${WARPWISE_MACHINE_CODE_FLAGS})

add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${WARPWISE_CUDA_FLAGS}>")
