# Adds the HSA back end and its probe kernels to libgputime.

find_path(GPUTIME_HSA_INCLUDE hsa/hsa.h HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
if(NOT GPUTIME_HSA_INCLUDE)
  message(STATUS "gputime: hsa/hsa.h was not found, so the HSA back end is left out")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/../backend.cmake)
gputime_backend(HSA)

# AMD has no portable code, so the probe is built for every processor from gfx8 on that clang knows.
execute_process(COMMAND ${GPUTIME_CLANG} ${GPUTIME_FLAGS_amdgcn} --print-supported-cpus
  OUTPUT_VARIABLE known ERROR_VARIABLE known)
string(REGEX MATCHALL "gfx([89]|1[012])[-0-9a-z]+" gpus "${known}")
if(GPUTIME_CLANG_VERSION EQUAL 19) # It calls their code object version unfinished.
  list(FILTER gpus EXCLUDE REGEX generic)
endif()
set(probes)
foreach(gpu IN LISTS gpus)
  set(version 5)
  if(gpu MATCHES generic)
    set(version 6)
  endif()
  list(APPEND probes ${CMAKE_CURRENT_BINARY_DIR}/hsa/${gpu}.co)
  gputime_device_compile(${CMAKE_CURRENT_BINARY_DIR}/hsa/${gpu}.co lib/clock/probe_kernels.c
    ${GPUTIME_FLAGS_amdgcn} -mcpu=${gpu} -mcode-object-version=${version} -nostdlib)
endforeach()
gputime_embed(gputime_core hsa_probes ${probes})
