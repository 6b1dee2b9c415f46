# NaN, infinity and division by zero. cases.cu says which finding each of its cases must have.
add_executable(simulator_numbers_test numbers_test.cpp)
target_link_libraries(simulator_numbers_test PRIVATE warpwise_runner_core GTest::gtest_main)
target_compile_definitions(simulator_numbers_test PRIVATE
  "WARPWISE_RUNNER=R\"path($<TARGET_FILE:warpwise_runner>)path\""
  "WARPWISE_ROOT=R\"path(${PROJECT_SOURCE_DIR})path\"")
add_dependencies(simulator_numbers_test warpwise_runner warpwise_simulator)
set_target_properties(simulator_numbers_test PROPERTIES LABELS full)
warpwise_strict(simulator_numbers_test)
add_test(NAME simulator_numbers COMMAND simulator_numbers_test)
set_tests_properties(simulator_numbers PROPERTIES LABELS "simulator;full" FIXTURES_REQUIRED runner
                     TIMEOUT 600)
