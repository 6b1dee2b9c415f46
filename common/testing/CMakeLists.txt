file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpwise_testing STATIC ${sources})
target_link_libraries(warpwise_testing
  PUBLIC warpwise_support GTest::gtest fmt::fmt
  PRIVATE warpwise_report ${CMAKE_DL_LIBS})
# One translation unit parses GoogleTest and {fmt} once, which shortens a learner's first build.
set_target_properties(warpwise_testing PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
warpwise_strict(warpwise_testing)

# The tests compare up to a million values, and two files loop over many more on a GPU run.
target_compile_options(warpwise_testing PRIVATE -O1)
set_source_files_properties(random.cpp reference.cpp PROPERTIES COMPILE_OPTIONS -O2)
