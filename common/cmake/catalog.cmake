# The exercises, for the rest of the build. Each list holds names, such as 15a_dot_product:
#   WARPWISE_LESSONS               the lessons, in order, as common/launcher/lessons.sh finds them
#   WARPWISE_PRACTICE              the practice problems
#   WARPWISE_EXERCISES             both
#   WARPWISE_WHOLE_PROGRAMS        practice problems without a demo.cpp, whose answer has main()
#   WARPWISE_SOLVED_LESSONS        exercises with a solution, which a hand-out or a private one may lack
#   WARPWISE_LESSONS_WITH_NEEDS    lessons that need other programs; see common/launcher/needs.sh
# WARPWISE_FOLDER_OF_<name> is the path below lessons/, solutions/ and tests/lessons/.
function(warpwise_find_exercises)
  set(finder "${PROJECT_SOURCE_DIR}/common/launcher/lessons.sh")
  execute_process(COMMAND bash "${finder}" "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE found
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" found "${found}")

  # CMake runs again when the script changes, or when one of these files comes or goes.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${finder}")
  file(GLOB_RECURSE files FOLLOW_SYMLINKS CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
       lessons/exercise.hpp lessons/demo.cpp lessons/needs.txt solutions/solution.cu)

  set(lists WARPWISE_LESSONS WARPWISE_PRACTICE WARPWISE_EXERCISES WARPWISE_SOLVED_LESSONS
            WARPWISE_WHOLE_PROGRAMS WARPWISE_LESSONS_WITH_NEEDS)
  foreach(list IN LISTS lists)
    set(${list} "")
  endforeach()
  while(found)
    list(POP_FRONT found name folder)
    set(WARPWISE_FOLDER_OF_${name} ${folder} PARENT_SCOPE)
    list(APPEND WARPWISE_EXERCISES ${name})
    if(name STREQUAL folder)
      list(APPEND WARPWISE_LESSONS ${name})
    else()
      list(APPEND WARPWISE_PRACTICE ${name})
      if(NOT "lessons/${folder}/demo.cpp" IN_LIST files)
        list(APPEND WARPWISE_WHOLE_PROGRAMS ${name})
      endif()
    endif()
    if("solutions/${folder}/solution.cu" IN_LIST files)
      list(APPEND WARPWISE_SOLVED_LESSONS ${name})
    endif()
    if("lessons/${name}/needs.txt" IN_LIST files)
      list(APPEND WARPWISE_LESSONS_WITH_NEEDS ${name})
    endif()
  endwhile()
  return(PROPAGATE ${lists})
endfunction()

warpwise_find_exercises()
