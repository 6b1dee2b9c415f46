# The rules that both the scripts and the runner follow, each tried on both with one table of cases.
add_executable(catalog_test catalog_test.cpp)
target_link_libraries(catalog_test PRIVATE warpwise_runner_core GTest::gtest_main)
warpwise_strict(catalog_test)

list(JOIN WARPWISE_EXERCISES " " lessons)
add_test(NAME catalog_rules COMMAND catalog_test)
set_tests_properties(catalog_rules PROPERTIES TIMEOUT 300 ENVIRONMENT "LESSONS_OF_BUILD=${lessons}")
