# Lessons that need programs besides the toolchain.

# The programs in a lesson's needs.txt are looked for when it is built, not when CMake runs. So they
# can be installed at any time, and until then only that lesson fails to build.
function(warpwise_add_needs lesson)
  add_custom_target(${lesson}_needs VERBATIM COMMAND
    bash "${PROJECT_SOURCE_DIR}/common/launcher/needs.sh" "${PROJECT_SOURCE_DIR}/lessons/${lesson}")
  add_dependencies(${lesson}_contract ${lesson}_needs)
  warpwise_leave_out_of_default_build(${lesson})
endfunction()

# The CTest tests that build or run the lesson's programs only print `reason`.
function(warpwise_skip_tests lesson reason)
  set_property(GLOBAL APPEND_STRING PROPERTY WARPWISE_SKIPPED_TESTS "set(why_skipped_${lesson} [[${reason}]])\n")
endfunction()

# For a lesson.cmake that has not found one of the toolkit's libraries, such as cuRAND.
function(warpwise_lacks_library lesson library)
  warpwise_advise_on_library(${library})
  set_target_properties(${lesson}_checks ${lesson}_demo PROPERTIES WARPWISE_LACKS "${advice}")
  warpwise_leave_out_of_default_build(${lesson})
  warpwise_skip_tests(${lesson} "${advice}")
endfunction()

function(warpwise_leave_out_of_default_build lesson)
  foreach(target IN ITEMS ${lesson}_solution ${lesson}_solution_code ${lesson}_test_solution)
    if(TARGET ${target})
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()
endfunction()

# warpwise_link_as_modules(LESSON TEST_MAIN TARGET READS FOLDER LINKER COMMAND...), for a lesson.cmake.
# The answer and the tests become modules that another program loads, and which the demo and the
# object library TEST_MAIN start. `COMMAND... PROGRAM answer|tests ITEM...` links objects and
# libraries into a module beside PROGRAM. All of them may use the files in READS.
function(warpwise_link_as_modules lesson)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "TEST_MAIN;READS" LINKER)
  set_target_properties(${lesson}_checks ${lesson}_demo PROPERTIES
                        WARPWISE_MODULE_LINKER "${module_LINKER}" WARPWISE_READS "${module_READS}")
  set_target_properties(${lesson}_checks PROPERTIES WARPWISE_TEST_MAIN ${module_TEST_MAIN})

  foreach(suffix IN ITEMS "" _solution)
    set(code ${lesson}${suffix}_code)
    if(NOT TARGET ${code})
      continue()
    endif()
    set(demo ${lesson}${suffix})
    set(test ${lesson}_test${suffix})
    set_property(TARGET ${demo} PROPERTY LINK_LIBRARIES ${lesson}_demo warpwise_startup)
    set_property(TARGET ${test} PROPERTY LINK_LIBRARIES ${module_TEST_MAIN} warpwise_startup)
    warpwise_add_module(${demo} answer ${code} ${module_LINKER})
    warpwise_add_module(${test} answer ${code} ${module_LINKER})
    warpwise_add_module(${test} tests ${lesson}_checks ${module_LINKER})
  endforeach()
endfunction()

function(warpwise_add_module program role base)
  warpwise_link_closure(${base})
  add_dependencies(${program} ${link_targets})
  set(files ${link_items})
  list(FILTER files EXCLUDE REGEX "^-")
  set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS ${files})
  add_custom_command(TARGET ${program} POST_BUILD COMMAND_EXPAND_LISTS VERBATIM
                     COMMAND ${ARGN} $<TARGET_FILE:${program}> ${role} ${link_items})
endfunction()
