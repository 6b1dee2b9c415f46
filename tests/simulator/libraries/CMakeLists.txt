# What the stand-ins say about mistakes. Their results and statuses are compared with a card's in
# hardware/. The test is written with NVIDIA's headers, and linked like any program of the course.
if(NOT WARPWISE_CUBLAS OR NOT TARGET warpwise_eigen OR NOT TARGET CUDA::curand)
  add_test(NAME simulator_library_findings COMMAND "${CMAKE_COMMAND}" -E echo
           "Skipped: it needs the toolkit's cuBLAS and cuRAND, and Eigen.")
  set_tests_properties(simulator_library_findings PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

add_executable(library_findings_test findings_test.cpp)
target_link_libraries(library_findings_test PRIVATE warpwise_testing warpwise_startup ${WARPWISE_CUBLAS} CUDA::curand)
target_compile_options(library_findings_test PRIVATE -g1)
add_dependencies(library_findings_test warpwise_cublas warpwise_curand)
set_target_properties(library_findings_test PROPERTIES LABELS full)
warpwise_strict(library_findings_test)
add_test(NAME simulator_library_findings COMMAND library_findings_test)
set_tests_properties(simulator_library_findings PROPERTIES LABELS "simulator;full" TIMEOUT 300
                     ENVIRONMENT WARPWISE_DEVICE=h100)
