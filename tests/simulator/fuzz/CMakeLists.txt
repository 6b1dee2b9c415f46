# Replays the corpus with the project's own compiler. run.sh fuzzes, with clang's libFuzzer.
add_executable(simulator_fuzz_replay replay.cpp read_anything.cpp)
if(WARPWISE_SANITIZE)
  target_link_libraries(simulator_fuzz_replay PRIVATE warpwise_sanitized_ptx warpwise_sanitized_machine)
else()
  target_link_libraries(simulator_fuzz_replay PRIVATE warpwise_ptx warpwise_machine)
endif()
target_compile_options(simulator_fuzz_replay PRIVATE -O0)
set_target_properties(simulator_fuzz_replay PROPERTIES UNITY_BUILD ON LABELS full)
warpwise_strict(simulator_fuzz_replay)

add_test(NAME simulator_fuzz_seeds
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make_seeds.sh" "${CMAKE_CUDA_COMPILER}" seeds)
add_test(NAME simulator_fuzz_corpus
         COMMAND simulator_fuzz_replay "${CMAKE_CURRENT_SOURCE_DIR}/corpus" seeds)
set_tests_properties(simulator_fuzz_seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
set_tests_properties(simulator_fuzz_corpus PROPERTIES FIXTURES_REQUIRED fuzz_seeds)
set_tests_properties(simulator_fuzz_seeds simulator_fuzz_corpus PROPERTIES
                     LABELS "simulator;full" TIMEOUT 300)
