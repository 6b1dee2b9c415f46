add_test(NAME finding_pages COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check_pages.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME finding_pages_refuses_faults
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/faulty_pages_test.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME finding_comparison
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check_comparison.sh" "${PROJECT_SOURCE_DIR}")
