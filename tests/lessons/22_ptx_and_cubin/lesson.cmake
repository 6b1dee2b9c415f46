# kernels.cu is linked into nothing. nvcc makes the three files that the demo and the tests load.
set(source "${PROJECT_SOURCE_DIR}/lessons/${lesson}/kernels.cu")
set(folder "${PROJECT_BINARY_DIR}/kernels")
file(MAKE_DIRECTORY "${folder}")

set(nvcc "${CMAKE_CUDA_COMPILER}" -lineinfo -Wno-deprecated-gpu-targets)
separate_arguments(user_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
list(APPEND nvcc ${user_flags})
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND nvcc "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()

# The cubin is for this machine's first GPU, if that can run the PTX.
set(cubin_architecture 75)
if(WARPWISE_MACHINE_CODE_FLAGS MATCHES "code=sm_([0-9]+)" AND CMAKE_MATCH_1 GREATER 75)
  set(cubin_architecture ${CMAKE_MATCH_1})
endif()

add_custom_command(
  OUTPUT "${folder}/kernels.ptx" "${folder}/kernels.cubin" "${folder}/kernels.fatbin"
  COMMAND ${nvcc} -ptx -arch=compute_75 "${source}" -o kernels.ptx
  COMMAND ${nvcc} -cubin -arch=sm_${cubin_architecture} kernels.ptx -o kernels.cubin
  COMMAND ${nvcc} -fatbin -arch=compute_75 -code=sm_${cubin_architecture},compute_75
          -Xfatbin=-compress=false kernels.ptx -o kernels.fatbin
  DEPENDS "${source}" WORKING_DIRECTORY "${folder}" VERBATIM
  COMMENT "Compiling the kernels of lesson 22 to PTX, a cubin and a fatbin")
add_custom_target(${lesson}_kernels DEPENDS "${folder}/kernels.ptx")

foreach(target IN ITEMS ${lesson}_demo ${lesson}_checks)
  add_dependencies(${target} ${lesson}_kernels)
  target_compile_definitions(${target} PRIVATE "KERNEL_FOLDER=\"${folder}\"")
endforeach()
set_target_properties(${lesson}_demo ${lesson}_checks PROPERTIES WARPWISE_HOST_ONLY ON)
target_compile_definitions(${lesson}_checks PRIVATE CUBIN_ARCHITECTURE=${cubin_architecture})
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/test.cpp" PROPERTIES
                            OBJECT_DEPENDS "${folder}/kernels.ptx")

# Added in this way, the test stays out of `ctest -C exercises`.
set_property(GLOBAL APPEND_STRING PROPERTY WARPWISE_FURTHER_TESTS
  "add_full_build_fixture(${lesson}_page warpwise_runner warpwise_stand_ins)
  add_test(${lesson}_page_commands bash [[${CMAKE_CURRENT_LIST_DIR}/page_commands.sh]]
           [[${PROJECT_SOURCE_DIR}]] [[${PROJECT_BINARY_DIR}]] [[${CMAKE_CUDA_COMPILER}]]
           [[${CMAKE_CXX_COMPILER}]])
  set_tests_properties(${lesson}_page_commands PROPERTIES LABELS full
                       FIXTURES_REQUIRED ${lesson}_page)\n  ")
