# The stand-ins for NVIDIA's libraries that come as machine code. None needs the real library or its
# headers. Where the real one is installed, its other functions report `unsupported`.
include("${PROJECT_SOURCE_DIR}/common/cmake/optional_libraries.cmake")

# warpwise_add_library_stand_in(NAME TITLE STATUS [VERSION N SOURCES FILE...]) adds the target
# warpwise_NAME for libNAME.so. STATUS is what an unsupported function returns. Without sources, the
# target exists only if the real library does.
function(warpwise_add_library_stand_in name title status)
  cmake_parse_arguments(PARSE_ARGV 3 own "" VERSION SOURCES)
  cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH toolkit_folder)
  file(GLOB real CONFIGURE_DEPENDS "${toolkit_folder}/lib${name}.so.*")
  list(FILTER real INCLUDE REGEX "\\.so\\.[0-9]+$")
  list(POP_BACK real real_file)
  set(version ${own_VERSION})
  set(work "${PROJECT_BINARY_DIR}/generated/stand_ins/${name}")
  if(real_file)
    string(REGEX MATCH "[0-9]+$" version "${real_file}")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_stubs.cmake")
    add_custom_command(OUTPUT "${work}.cpp" DEPENDS "${real_file}" "${script}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DREAL=${real_file}" "-DTITLE=${title}"
              -DSTATUS=${status} "-DOUTPUT=${work}.cpp" -P "${script}")
    set_source_files_properties("${work}.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
    list(APPEND own_SOURCES "${work}.cpp")
  elseif(NOT own_SOURCES)
    return()
  endif()

  set(target warpwise_${name})
  add_library(${target} SHARED EXCLUDE_FROM_ALL ${own_SOURCES})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/stand_ins" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/common")
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -O1 -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
  target_compile_definitions(${target} PRIVATE "WARPWISE_REAL_LIBRARY=R\"path(${real_file})path\"")
  target_link_libraries(${target} PRIVATE warpwise_simulator warpwise_cxx_libraries)
  # As in NVIDIA's libraries, the version of every symbol is the name of the file.
  file(CONFIGURE OUTPUT "${work}.map"
       CONTENT "lib${name}.so.${version} { global: cu*; nccl*; npp*; nv*; local: *; };\n")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${work}.map" LINKER:--no-undefined)
  warpwise_strict(${target})
  add_dependencies(warpwise_stand_ins ${target})
endfunction()

file(GLOB cublas_sources CONFIGURE_DEPENDS api/cublas/*.cpp)
warpwise_add_library_stand_in(cublas cuBLAS 15 VERSION ${CUDAToolkit_VERSION_MAJOR} SOURCES ${cublas_sources})
# Without Eigen, only the products are missing, and they say how to get it.
warpwise_optional_library(warpwise_eigen eigen3/Eigen/Core)
if(TARGET warpwise_eigen)
  target_sources(warpwise_cublas PRIVATE api/cublas/arithmetic/eigen.cpp)
  target_link_libraries(warpwise_cublas PRIVATE warpwise_eigen)
  set_source_files_properties(api/cublas/arithmetic/eigen.cpp PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O2;-DNDEBUG")
  warpwise_offer_program(cublas "library=${warpwise_eigen_INCLUDE_DIR}/eigen3/Eigen/Core\n")
else()
  target_sources(warpwise_cublas PRIVATE api/cublas/arithmetic/eigen_missing.cpp)
  warpwise_withdraw_program(cublas)
endif()
warpwise_add_library_stand_in(cublasLt cuBLASLt 15 VERSION ${CUDAToolkit_VERSION_MAJOR}
                              SOURCES api/cublas/lt/handles.cpp)

file(GLOB curand_sources CONFIGURE_DEPENDS api/curand/*.cpp)
warpwise_add_library_stand_in(curand cuRAND 999 VERSION 10 SOURCES ${curand_sources})
target_link_libraries(warpwise_curand PRIVATE ${CMAKE_DL_LIBS})

warpwise_add_library_stand_in(cufft cuFFT 16)
warpwise_add_library_stand_in(cusparse cuSPARSE 10)
warpwise_add_library_stand_in(cusolver cuSOLVER 9)
warpwise_add_library_stand_in(cudnn cuDNN 3000)
warpwise_add_library_stand_in(nccl NCCL 3)
warpwise_add_library_stand_in(nvjpeg nvJPEG 9)
foreach(part c ial icc idei if ig im ist isu itc s)
  warpwise_add_library_stand_in(npp${part} NPP -2)
endforeach()
