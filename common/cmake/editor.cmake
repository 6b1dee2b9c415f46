# Editors parse with clang, which does not understand nvcc's command lines. So the lessons get a
# compile database of their own, build/editor/compile_commands.json, and .clangd points to it.
set(editor_folder "${PROJECT_BINARY_DIR}/editor")

# clang's CUDA prelude includes these, but a toolkit may not have them.
foreach(header IN ITEMS curand_mtgp32_kernel.h texture_fetch_functions.h)
  file(CONFIGURE OUTPUT "${editor_folder}/absent/${header}" CONTENT "")
endforeach()

list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
cmake_path(GET cuda_include PARENT_PATH cuda_folder)
set(host_words "${CMAKE_CXX_COMPILER}" -std=c++${CMAKE_CXX_STANDARD} "-I${PROJECT_SOURCE_DIR}/common"
    "-isystem${cuda_include}" "-isystem${cuda_include}/cccl" "-idirafter${editor_folder}/absent")
set(cuda_words -xcuda --cuda-host-only --cuda-gpu-arch=sm_${WARPWISE_PTX_ARCHITECTURE} -nocudalib
    "--cuda-path=${cuda_folder}" -Wno-unknown-cuda-version)

set(entries "")
foreach(lesson IN LISTS WARPWISE_EXERCISES)
  set(folder ${WARPWISE_FOLDER_OF_${lesson}})
  get_target_property(includes ${lesson}_contract INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM includes PREPEND -I)
  foreach(file IN ITEMS lessons/${folder}/exercise.cu lessons/${folder}/exercise.hpp
                        lessons/${folder}/demo.cpp solutions/${folder}/solution.cu)
    if(lesson IN_LIST WARPWISE_WHOLE_PROGRAMS AND file MATCHES "/demo\\.cpp$")
      continue()
    endif()
    set(words ${host_words} ${includes})
    if(NOT file MATCHES "\\.cpp$")
      list(APPEND words ${cuda_words})
    endif()
    list(JOIN words "\", \"" arguments)
    list(APPEND entries "{\"directory\": \"${PROJECT_SOURCE_DIR}\", \"file\": \"${PROJECT_SOURCE_DIR}/${file}\",
 \"arguments\": [\"${arguments}\", \"-c\", \"${file}\"]}")
  endforeach()
endforeach()
list(JOIN entries ",\n" entries)
file(CONFIGURE OUTPUT "${editor_folder}/compile_commands.json" CONTENT "[\n@entries@\n]\n" @ONLY)

# Editors that do not read .clangd look in the checkout's root. A file of the user's own stays.
set(link "${PROJECT_SOURCE_DIR}/compile_commands.json")
if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build" AND NOT EXISTS "${link}")
  file(CREATE_LINK build/editor/compile_commands.json "${link}" SYMBOLIC RESULT ignored)
endif()
