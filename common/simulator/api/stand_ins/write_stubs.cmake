# Run by the build, with NM, REAL, TITLE, STATUS and OUTPUT set. Writes a weak function for each one
# that the library REAL exports. It reports `unsupported`, unless the stand-in has a better one.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${NM}" -D --defined-only "${REAL}"
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] (cu|nccl|npp|nv)[A-Za-z0-9_]+" names "${symbols}")
list(REMOVE_DUPLICATES names)
set(text "extern \"C\" {
void warpwise_unsupported_in_library(const char*, const char*);
static long fail(const char* name, const char* library = \"${TITLE}\") {
  warpwise_unsupported_in_library(name, library);
  return ${STATUS};
}
")
foreach(name IN LISTS names)
  string(SUBSTRING "${name}" 3 -1 name)
  if(name MATCHES "(Error|Status)(String|Name)$")  # The program is about to print the result.
    string(APPEND text "[[gnu::weak]] const char* ${name}() { return \"not implemented by the simulator\"; }\n")
  elseif(TITLE STREQUAL cuBLAS AND " T ${name}_v2" IN_LIST names)
    string(APPEND text "[[gnu::weak]] long ${name}() { return fail(\"${name}\", \"the old interface in cublas.h\"); }\n")
  else()
    string(APPEND text "[[gnu::weak]] long ${name}() { return fail(\"${name}\"); }\n")
  endif()
endforeach()
file(WRITE "${OUTPUT}" "${text}}\n")
