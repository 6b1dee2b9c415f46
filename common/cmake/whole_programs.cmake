# Practice problems whose answer is a whole program, with its own main(). They have no demo.cpp.

# In place of a demo there is nothing, so the demo's executable is the answer itself. The contract
# does not bring support/ along, because the answer must build with plain nvcc.
function(warpwise_add_empty_demo lesson)
  target_link_libraries(${lesson}_contract INTERFACE CUDA::cudart)
  add_library(${lesson}_demo INTERFACE)
  target_link_libraries(${lesson}_demo INTERFACE ${lesson}_contract)
endfunction()

# Links the object library CODE as TEST.answer, where run_program of testing/program.hpp finds it.
function(warpwise_add_answer_beside test code)
  add_executable(${test}_answer EXCLUDE_FROM_ALL)
  target_link_libraries(${test}_answer PRIVATE ${code})
  set_target_properties(${test}_answer PROPERTIES OUTPUT_NAME ${test}.answer)
  add_dependencies(${test} ${test}_answer)
endfunction()

# For a lesson.cmake: the answer is compiled with -rdc=true, and linked with the device code in SOURCE.
function(warpwise_add_device_code lesson source)
  set(code ${lesson}_device_code)
  add_library(${code} OBJECT EXCLUDE_FROM_ALL ${source})
  warpwise_strict(${code})
  # As for an answer that the runner compiles; see nvcc_command in toolchain/building/compiler.cpp.
  set(machine_code -gencode=arch=compute_${WARPWISE_PTX_ARCHITECTURE},code=sm_${WARPWISE_PTX_ARCHITECTURE})
  target_compile_options(${code} PRIVATE ${machine_code})
  set_target_properties(${code} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  target_link_libraries(${lesson}_demo INTERFACE ${code})
  set_target_properties(${lesson}_contract PROPERTIES WARPWISE_DEVICE_CODE ${code})

  set(link_flags ${WARPWISE_PTX_FLAG} ${WARPWISE_MACHINE_CODE_FLAGS} -Wno-deprecated-gpu-targets)
  string(REPLACE , "$<COMMA>" link_flags "${link_flags}")
  foreach(suffix IN ITEMS "" _solution)
    if(NOT TARGET ${lesson}${suffix}_code)
      continue()
    endif()
    set_target_properties(${lesson}${suffix}_code PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    foreach(program IN ITEMS ${lesson}${suffix} ${lesson}_test${suffix}_answer)
      target_link_libraries(${program} PRIVATE ${code})
      set_target_properties(${program} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
      target_link_options(${program} PRIVATE "$<DEVICE_LINK:${link_flags}>")
    endforeach()
  endforeach()
endfunction()
