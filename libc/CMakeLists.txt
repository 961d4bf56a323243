# The device library is LLVM bitcode, one archive for each vendor, so that it serves every GPU of
# that vendor and an image takes only what it calls.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(APPEND sources ../startup/no_main.c)
set(sources_amdgcn arch/amdgcn/stack.c)
set(sources_cpu arch/cpu/bfloat.c)

set(any_gpu_nvptx -march=)
set(any_gpu_amdgcn -Xclang -mcode-object-version=none)
# On the CPU the linker takes any bitcode that defines malloc, in case the optimizer makes up a call.
set(flags_cpu_heap_malloc_c -fno-lto)
# Calls to these are made up after the link has chosen its bitcode.
set(flags_cpu_arch_cpu_bfloat_c -fno-lto)

# <math.h> on a GPU is its vendor's bitcode. CPU images link the host's libm.
if(GPUTIME_PTXAS)
  file(REAL_PATH ${GPUTIME_PTXAS} ptxas)
  cmake_path(GET ptxas PARENT_PATH cuda_bin)
  find_file(GPUTIME_MATH_nvptx libdevice.10.bc REQUIRED HINTS ${cuda_bin}/../nvvm/libdevice
    PATHS /usr/lib/nvidia-cuda-toolkit/libdevice)
endif()
find_file(GPUTIME_MATH_amdgcn ocml.bc PATH_SUFFIXES amdgcn/bitcode
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} ENV ROCM_PATH /opt/rocm)
if(NOT GPUTIME_MATH_amdgcn)
  message(WARNING "AMD images will have no <math.h>: install rocm-device-libs")
endif()

foreach(arch cpu nvptx amdgcn)
  set(flags ${GPUTIME_FLAGS_${arch}} ${any_gpu_${arch}} -ffreestanding -flto -c)
  set(folder ${GPUTIME_PREFIX}/lib/gputime/${arch})
  set(objects)
  foreach(source IN LISTS sources sources_${arch})
    string(MAKE_C_IDENTIFIER ${source} name)
    list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/${arch}/${name}.o)
    gputime_device_compile(${CMAKE_CURRENT_BINARY_DIR}/${arch}/${name}.o ${source} ${flags}
      ${flags_${arch}_${name}})
  endforeach()
  if(GPUTIME_MATH_${arch})
    list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/${arch}/math.o)
    gputime_device_compile(${CMAKE_CURRENT_BINARY_DIR}/${arch}/math.o math/${arch}/math.c ${flags}
      -fno-math-errno -Xclang -mlink-builtin-bitcode -Xclang ${GPUTIME_MATH_${arch}})
  endif()
  gputime_device_compile(${folder}/start.o ../startup/start.c ${flags})
  add_custom_command(OUTPUT ${folder}/libc.a DEPENDS ${objects} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -f ${folder}/libc.a
    COMMAND ${GPUTIME_AR} rcs ${folder}/libc.a ${objects})
  install(FILES ${folder}/libc.a ${folder}/start.o DESTINATION lib/gputime/${arch})
  list(APPEND outputs ${folder}/libc.a ${folder}/start.o)
endforeach()

list(APPEND outputs ${CMAKE_CURRENT_SOURCE_DIR}/arch/cpu/image.ld)
add_custom_target(gputime_libc ALL DEPENDS ${outputs})
set_property(GLOBAL PROPERTY GPUTIME_LIBC_FILES ${outputs})
