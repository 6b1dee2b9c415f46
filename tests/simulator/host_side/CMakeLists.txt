# Mistakes of host code, each beside right code that looks like it. The flags are those of `sim`.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(host_side_test ${sources} kernels.cu)
target_link_libraries(host_side_test PRIVATE warpwise_testing warpwise_startup)
target_compile_options(host_side_test PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-O1;-g2;-fstack-reuse=none;-fno-optimize-sibling-calls>")
set_target_properties(host_side_test PROPERTIES LABELS full UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
warpwise_strict(host_side_test)
add_test(NAME simulator_host_side COMMAND host_side_test)
set_tests_properties(simulator_host_side PROPERTIES LABELS "simulator;full" TIMEOUT 300
                     ENVIRONMENT WARPWISE_DEVICE=h100)
