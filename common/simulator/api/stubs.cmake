# Writes a weak stand-in for every function of the runtime and of the driver. Those that the
# simulator defines win at link time; the rest report `unsupported` and never reach the real library.

# Sets `runtime` to the functions that libcudart exports.
function(warpwise_list_runtime_functions)
  get_target_property(cudart CUDA::cudart IMPORTED_LOCATION)
  execute_process(COMMAND "${CMAKE_NM}" -D --defined-only "${cudart}"
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]+" names "${symbols}")
  list(TRANSFORM names REPLACE "^ T " "")
  set(runtime ${names} PARENT_SCOPE)
endfunction()

# There may be no driver to ask, but cudaTypedefs.h has a type for each version of each function.
# The first version is exported under the plain name, and the later ones end in _v2, _v3 and so on.
# Sets `driver` to these symbols, and `versions` to the rows of a table for cuGetProcAddress.
function(warpwise_list_driver_functions)
  find_file(WARPWISE_DRIVER_TYPES cudaTypedefs.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  file(READ "${WARPWISE_DRIVER_TYPES}" header)
  string(REGEX MATCHALL "\\*PFN_cu[A-Za-z0-9]+_v[0-9]+[_a-z]*" types "${header}")
  # Their header is not part of every toolkit.
  list(APPEND types *PFN_cuProfilerInitialize_v4000 *PFN_cuProfilerStart_v4000 *PFN_cuProfilerStop_v4000)
  list(REMOVE_DUPLICATES types)
  list(SORT types COMPARE NATURAL)
  foreach(type IN LISTS types)
    string(REGEX MATCH "_(cu[A-Za-z0-9]+)_v([0-9]+)(.*)" type "${type}")
    set(name ${CMAKE_MATCH_1})
    if(NOT name STREQUAL earlier_name)
      set(earlier_name ${name})
      set(count 1)
      set(symbol ${name})
    elseif(NOT CMAKE_MATCH_3)
      math(EXPR count "${count} + 1")
      set(symbol ${name}_v${count})
    endif()
    list(APPEND symbols ${symbol}${CMAKE_MATCH_3})
    string(APPEND rows "\"${symbol}${CMAKE_MATCH_3} ${CMAKE_MATCH_2}\\n\"\n")
  endforeach()
  set(driver ${symbols} PARENT_SCOPE)
  set(versions "${rows}" PARENT_SCOPE)
endfunction()

# Sets `errors` to the rows of a table of the driver's errors and their names.
function(warpwise_list_driver_errors)
  find_file(WARPWISE_DRIVER_HEADER cuda.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  file(STRINGS "${WARPWISE_DRIVER_HEADER}" lines REGEX "^ +CUDA_(SUCCESS|ERROR_[A-Z0-9_]+) += *[0-9]")
  list(TRANSFORM lines REPLACE "^ +([A-Z0-9_]+) += *([0-9]+).*" "{\\2, \"\\1\"},\n")
  list(JOIN lines "" rows)
  set(errors "${rows}" PARENT_SCOPE)
endfunction()

function(warpwise_write_stubs folder)
  warpwise_list_runtime_functions()
  warpwise_list_driver_functions()
  warpwise_list_driver_errors()
  foreach(api IN ITEMS runtime driver)
    foreach(name IN LISTS ${api})
      if(name MATCHES "(.*)_pt(sz|ds)$")
        string(APPEND per_thread "WARPWISE_PER_THREAD(${name}, ${CMAKE_MATCH_1})\n")
      else()
        string(APPEND plain "WARPWISE_STUB(${api}, ${name})\n")
      endif()
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/stubs.cpp"
       CONTENT "#include \"simulator/api/stubs.hpp\"\n${plain}${per_thread}")
  file(CONFIGURE OUTPUT "${folder}/api/driver/versions.inc" CONTENT "@versions@" @ONLY)
  file(CONFIGURE OUTPUT "${folder}/api/driver/errors.inc" CONTENT "@errors@" @ONLY)
endfunction()
