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
