# Finds the tools that build device code. The host's compiler may be another.

if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  set(GPUTIME_CLANG ${CMAKE_C_COMPILER} CACHE FILEPATH "The clang that builds device code")
endif()
find_program(GPUTIME_CLANG NAMES clang-23 clang-22 clang-21 clang-20 clang-19 clang REQUIRED)
execute_process(COMMAND ${GPUTIME_CLANG} -dumpversion OUTPUT_VARIABLE version)
string(REGEX MATCH "^[0-9]+" GPUTIME_CLANG_VERSION "${version}")
if(NOT GPUTIME_CLANG_VERSION GREATER_EQUAL 19)
  message(FATAL_ERROR "gputime needs clang 19 or later, and ${GPUTIME_CLANG} is ${version}")
endif()

# Its companions lie beside the real file.
file(REAL_PATH ${GPUTIME_CLANG} GPUTIME_CLANG)
cmake_path(GET GPUTIME_CLANG PARENT_PATH GPUTIME_LLVM_BIN)
find_program(GPUTIME_AR llvm-ar HINTS ${GPUTIME_LLVM_BIN} REQUIRED)

if(GPUTIME_CUDA)
  set(cuda_roots ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda)
  find_path(GPUTIME_CUDA_INCLUDE cuda.h HINTS ${cuda_roots} PATH_SUFFIXES include)
  find_program(GPUTIME_PTXAS ptxas HINTS ${cuda_roots} PATH_SUFFIXES bin)
  find_program(GPUTIME_NVCC nvcc HINTS ${cuda_roots} PATH_SUFFIXES bin)
endif()

# What every piece of our own device code is built with, and what each target adds. `gputime cc`
# and the lint read the same files.
set(flags ${PROJECT_SOURCE_DIR}/libc/arch)
set(GPUTIME_DEVICE_FLAGS @${flags}/common.flags @${flags}/c.flags
  -I${GPUTIME_PREFIX}/lib/gputime/include -I${GPUTIME_PREFIX}/include ${GPUTIME_WARNINGS})
foreach(arch cpu nvptx amdgcn)
  set(GPUTIME_FLAGS_${arch} @${flags}/${arch}/target.flags)
endforeach()

# gputime_device_compile(OUTPUT SOURCE FLAG...): runs clang on one file of device code.
function(gputime_device_compile output source)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM
    COMMAND ${GPUTIME_CLANG} ${GPUTIME_DEVICE_FLAGS} ${ARGN} -MD -MF ${output}.d -o ${output} ${source})
endfunction()

# gputime_embed(TARGET NAME FILE...): compiles files into TARGET as `struct embedded_code NAME[]`.
# Each file is named after the GPU that it is for.
function(gputime_embed target name)
  set(code "#include \"${PROJECT_SOURCE_DIR}/loader/lib/device.h\"\n")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM gpu)
    string(MAKE_C_IDENTIFIER ${name}_${gpu} label)
    string(APPEND code "extern const char ${label}[], ${label}_end[];\n"
      "__asm__(\".pushsection .rodata; .balign 64; ${label}: .incbin \\\"${file}\\\";\"\n"
      "        \"${label}_end: .byte 0; .hidden ${label}, ${label}_end; .popsection\");\n")
    string(APPEND rows "{\"${gpu}\", ${label}, ${label}_end}, ")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "${code}const struct embedded_code ${name}[] = {${rows}{0}};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source} ${ARGN})
endfunction()
