# Private lessons and tests get a second, small build, so that they never enter this one.
# common/handout/private_build.sh configures it from the same CMakeLists.txt, with WARPWISE_PRIVATE
# set. It compiles only the lessons that are private or changed, and borrows the rest.

# In the course's build: says what there is to borrow, and with which compilers it was made.
function(warpwise_lend_build)
  set(lent "")
  get_directory_property(folders SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    file(RELATIVE_PATH part "${PROJECT_SOURCE_DIR}" "${folder}")
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      if(part MATCHES "^common/" AND (type MATCHES "_LIBRARY$" OR target STREQUAL warpwise_runner))
        list(APPEND lent ${target})
      endif()
    endforeach()
  endforeach()
  export(TARGETS ${lent} FILE "${PROJECT_BINARY_DIR}/private_targets.cmake")
  add_custom_target(warpwise_libraries)
  add_dependencies(warpwise_libraries warpwise_simulator warpwise_startup warpwise_testing)

  set(WARPWISE_COURSE_BUILD "${PROJECT_BINARY_DIR}")
  set(settings "# ${CMAKE_GENERATOR}, CUDA ${CMAKE_CUDA_COMPILER_VERSION}\n")
  foreach(name IN ITEMS
      WARPWISE_COURSE_BUILD WARPWISE_GPU_ARCHITECTURES CMAKE_MAKE_PROGRAM CMAKE_BUILD_TYPE
      CMAKE_CXX_COMPILER CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CXX_FLAGS
      CMAKE_CUDA_FLAGS CMAKE_EXE_LINKER_FLAGS CMAKE_PREFIX_PATH
      GTest_DIR fmt_DIR nlohmann_json_DIR CLI11_DIR)
    if(${name})
      string(APPEND settings "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
    endif()
  endforeach()
  file(WRITE "${PROJECT_BINARY_DIR}/private_settings.cmake" "${settings}")
endfunction()

# Makes FILE of the course's build appear in this one, and TARGET, if given, build it there.
function(warpwise_borrow file)
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${WARPWISE_COURSE_BUILD}/${file}" "${PROJECT_BINARY_DIR}/${file}" SYMBOLIC)
  foreach(target IN LISTS ARGN)
    add_custom_target(${target} VERBATIM COMMAND
      bash "${PROJECT_SOURCE_DIR}/common/launcher/build.sh" "${WARPWISE_COURSE_BUILD}" ${target} ${target})
  endforeach()
endfunction()

function(warpwise_borrow_build)
  warpwise_borrow(lib/libwarpwise_simulator.so)
  warpwise_borrow(lib/stand_ins warpwise_cublas_stand_in)
  warpwise_borrow(bin/warpwise_gpu_probe warpwise_gpu_probe)
  file(GLOB recipes CONFIGURE_DEPENDS RELATIVE "${WARPWISE_COURSE_BUILD}"
       "${WARPWISE_COURSE_BUILD}/recipes/*_checks.txt" "${WARPWISE_COURSE_BUILD}/recipes/*_demo.txt")
  foreach(recipe IN LISTS recipes)
    cmake_path(GET recipe STEM name)
    if(NOT TARGET ${name}_parts)
      warpwise_borrow(${recipe} ${name}_parts)
    elseif(IS_SYMLINK "${PROJECT_BINARY_DIR}/${recipe}")
      # The lesson has become private. Its recipe must not be written through the link.
      file(REMOVE "${PROJECT_BINARY_DIR}/${recipe}")
    endif()
  endforeach()
endfunction()

# Compiles FILE wherever the lesson's test.cpp is compiled, which its lesson.cmake may have moved.
function(warpwise_add_hidden_tests lesson file)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    if(sources MATCHES "tests/lessons/${WARPWISE_FOLDER_OF_${lesson}}/test\\.cpp")
      target_sources(${target} PRIVATE "${file}")
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Nothing compiles the test.cpp of ${lesson}, so ${file} has no place.")
endfunction()

if(WARPWISE_PRIVATE)
  include("${PROJECT_SOURCE_DIR}/hidden_tests.cmake")
  warpwise_borrow_build()
else()
  warpwise_lend_build()
endif()
