# The program behind `course grade` and `course autograder`. They build it when first used, so a
# learner neither waits for it nor needs its libraries.
include(../cmake/optional_libraries.cmake)
warpwise_optional_library(warpwise_libarchive archive.h archive)
warpwise_optional_library(warpwise_libseccomp seccomp.h seccomp)
if(NOT TARGET warpwise_libarchive OR NOT TARGET warpwise_libseccomp)
  warpwise_withdraw_program(grader)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS grade.cpp publishing.cpp */*.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP grading)
add_library(warpwise_grading STATIC ${sources})
target_link_libraries(warpwise_grading PUBLIC warpwise_runner_core PRIVATE warpwise_libarchive)
warpwise_runner_part(warpwise_grading)

add_executable(warpwise_grader main.cpp)
set_target_properties(warpwise_grader PROPERTIES OUTPUT_NAME course-grader)
target_link_libraries(warpwise_grader PRIVATE warpwise_grading)
warpwise_runner_part(warpwise_grader)

# The last trusted step before a compiler, the unpacker or a student's program.
add_executable(warpwise_confine confinement/confine/main.cpp)
target_link_libraries(warpwise_confine PRIVATE warpwise_libseccomp)

# The only program that parses a student's archive.
add_executable(warpwise_unpack submissions/unpack/main.cpp)
target_link_libraries(warpwise_unpack PRIVATE warpwise_libarchive)

set(settings "cmake=${CMAKE_COMMAND}\n")
foreach(name IN ITEMS confine unpack)
  set_target_properties(warpwise_${name} PROPERTIES OUTPUT_NAME course-${name})
  target_include_directories(warpwise_${name} PRIVATE ..)
  warpwise_strict(warpwise_${name})
  add_dependencies(warpwise_grading warpwise_${name})
  string(APPEND settings "${name}=$<TARGET_FILE:warpwise_${name}>\n")
endforeach()
warpwise_offer_program(grader "${settings}" warpwise_libarchive warpwise_libseccomp)
