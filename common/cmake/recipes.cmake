# The runner compiles and links an answer itself, in a private folder, so that any file can be
# judged and several at once. Recipes in build/recipes tell it how: one "key=value" a line, and a
# repeated key makes a list. common/runner/toolchain/recipe.hpp reads them.

# warpwise_recipe_lines(OUTPUT KEY VALUE...) appends a line for each value to the variable OUTPUT.
function(warpwise_recipe_lines output key)
  set(lines "${${output}}")
  foreach(value IN LISTS ARGN)
    if(value MATCHES "^\\$<")
      set(value "$<JOIN:${value},\n${key}=>")  # It may stand for a list.
    endif()
    string(APPEND lines "${key}=${value}\n")
  endforeach()
  set(${output} "${lines}" PARENT_SCOPE)
endfunction()

# Everything that linking the given targets brings along: the linker's arguments in `link_items`,
# and those of the project's targets that must be built first in `link_targets`.
function(warpwise_link_closure)
  set(pending ${ARGN})
  set(seen "")
  set(items "")
  set(targets "")
  while(pending)
    list(POP_FRONT pending item)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(item IN_LIST seen OR item MATCHES "^::@|^\\$<")
      continue()
    endif()
    list(APPEND seen "${item}")
    if(NOT TARGET "${item}")
      if(NOT item MATCHES "^[-/]")
        string(PREPEND item -l)
      endif()
      list(APPEND items "${item}")
      continue()
    endif()
    get_target_property(type ${item} TYPE)
    get_target_property(imported ${item} IMPORTED)
    get_target_property(dependencies ${item} INTERFACE_LINK_LIBRARIES)
    if(dependencies)
      list(APPEND pending ${dependencies})
    endif()
    if(type STREQUAL INTERFACE_LIBRARY)
      continue()
    elseif(type STREQUAL OBJECT_LIBRARY)
      list(APPEND items "$<TARGET_OBJECTS:${item}>")
    else()
      list(APPEND items "$<TARGET_LINKER_FILE:${item}>")
    endif()
    if(NOT imported)
      list(APPEND targets ${item})
    endif()
  endwhile()
  set(link_items "${items}" PARENT_SCOPE)
  set(link_targets "${targets}" PARENT_SCOPE)
endfunction()

# Writes recipes/NAME.txt for a program made of the learner's files and the target BASE, and adds
# the target NAME_parts, which builds everything else that the program needs.
function(warpwise_add_recipe name base)
  warpwise_link_closure(${base} CUDA::cudart)
  add_custom_target(${name}_parts)
  add_dependencies(${name}_parts warpwise_simulator ${link_targets})
  set(text "")
  warpwise_recipe_lines(text include "$<TARGET_PROPERTY:${base},INTERFACE_INCLUDE_DIRECTORIES>")

  # A lesson.cmake sets this if an answer is expected to hold no device code.
  get_target_property(host_only ${base} WARPWISE_HOST_ONLY)
  if(host_only)
    warpwise_recipe_lines(text host_only yes)
  endif()

  # See warpwise_use_cublas.
  foreach(key IN ITEMS lacks stand_in)
    string(TOUPPER WARPWISE_${key} property)
    get_target_property(value ${base} ${property})
    if(value)
      warpwise_recipe_lines(text ${key} "${value}")
    endif()
  endforeach()

  # See warpwise_link_as_modules.
  get_target_property(module_linker ${base} WARPWISE_MODULE_LINKER)
  get_target_property(test_main ${base} WARPWISE_TEST_MAIN)
  if(module_linker)
    warpwise_recipe_lines(text module_linker ${module_linker})
    warpwise_recipe_lines(text reads "$<TARGET_PROPERTY:${base},WARPWISE_READS>")
    warpwise_recipe_lines(text answer_link "$<TARGET_LINKER_FILE:CUDA::cudart>")
  endif()
  if(test_main)
    warpwise_recipe_lines(text tests_link ${link_items})
    warpwise_link_closure(${test_main})
    add_dependencies(${name}_parts ${link_targets})
  endif()

  warpwise_recipe_lines(text link ${link_items})
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/recipes/${name}.txt" CONTENT "${text}")
endfunction()

# The same for an answer that has its own main(), and may use only the target CONTRACT. Under test,
# it is linked beside the program that is made of BASE.
function(warpwise_add_program_recipe base contract)
  set(text "whole_program=yes\n")
  warpwise_recipe_lines(text include "$<TARGET_PROPERTY:${contract},INTERFACE_INCLUDE_DIRECTORIES>")
  get_target_property(device_code ${contract} WARPWISE_DEVICE_CODE)
  if(device_code)  # See warpwise_add_device_code.
    warpwise_recipe_lines(text relocatable "$<TARGET_OBJECTS:${device_code}>")
  else()
    set(device_code "")
  endif()
  warpwise_link_closure(${contract} ${device_code})
  warpwise_recipe_lines(text answer_link ${link_items})
  warpwise_link_closure(${base} ${contract})
  warpwise_recipe_lines(text link ${link_items})
  add_custom_target(${base}_parts)
  add_dependencies(${base}_parts warpwise_simulator ${link_targets} ${device_code})
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/recipes/${base}.txt" CONTENT "${text}")
endfunction()

function(warpwise_write_toolchain_recipe)
  separate_arguments(cuda_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
  separate_arguments(link_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND cuda_flags "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(text "")
  warpwise_recipe_lines(text source "${PROJECT_SOURCE_DIR}")
  warpwise_recipe_lines(text version ${PROJECT_VERSION})
  warpwise_recipe_lines(text ctest "${CMAKE_CTEST_COMMAND}")
  warpwise_recipe_lines(text nvcc "${CMAKE_CUDA_COMPILER}" -std=c++${CMAKE_CUDA_STANDARD}
                        ${cuda_flags} ${WARPWISE_RUNNER_CUDA_FLAGS})
  warpwise_recipe_lines(text machine_code ${WARPWISE_MACHINE_CODE_FLAGS})
  warpwise_recipe_lines(text linker "${CMAKE_CXX_COMPILER}" ${link_flags} -pthread)
  warpwise_recipe_lines(text nm "${CMAKE_NM}")
  warpwise_recipe_lines(text objcopy "${CMAKE_OBJCOPY}")
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/recipes/toolchain.txt" CONTENT "${text}")
endfunction()

warpwise_write_toolchain_recipe()

# For `course sim`: any program, with support/ within its reach.
warpwise_add_recipe(any_program warpwise_support)
