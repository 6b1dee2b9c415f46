# Variants of the mistakes of C++ in kernels. They share one program, since each costs a run of nvcc.
add_executable(device_code_findings_test findings_test.cpp mistakes.cu)
target_link_libraries(device_code_findings_test PRIVATE warpwise_testing warpwise_startup)
target_compile_options(device_code_findings_test PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wno-restrict>")
add_dependencies(device_code_findings_test warpwise_simulator)
set_target_properties(device_code_findings_test PROPERTIES LABELS full)
warpwise_strict(device_code_findings_test)
add_test(NAME simulator_device_code_findings COMMAND device_code_findings_test)
set_tests_properties(simulator_device_code_findings PROPERTIES LABELS "simulator;full" TIMEOUT 300
                     ENVIRONMENT WARPWISE_DEVICE=h100)
