# Adds the CUDA back end and its probe kernels to libgputime.

if(NOT GPUTIME_CUDA_INCLUDE)
  message(STATUS "gputime: cuda.h was not found, so the CUDA back end is left out")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/../backend.cmake)
gputime_backend(CUDA)

# The probe as PTX, and assembled ahead for the first GPU of each generation that ptxas knows.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/cuda)
set(ptx ${folder}/ptx.ptx)
gputime_device_compile(${ptx} lib/clock/probe_kernels.c ${GPUTIME_FLAGS_nvptx} -march=sm_70
  --cuda-feature=+ptx63 -S)
set(probes)
if(GPUTIME_PTXAS)
  execute_process(COMMAND ${GPUTIME_PTXAS} --help OUTPUT_VARIABLE help)
  foreach(gpu sm_75 sm_80 sm_90 sm_100 sm_110 sm_120)
    if(help MATCHES "'${gpu}'")
      list(APPEND probes ${folder}/${gpu}.cubin)
      add_custom_command(OUTPUT ${folder}/${gpu}.cubin DEPENDS ${ptx} VERBATIM
        COMMAND ${GPUTIME_PTXAS} -arch ${gpu} ${ptx} -o ${folder}/${gpu}.cubin)
    endif()
  endforeach()
endif()
gputime_embed(gputime_core cuda_probes ${probes} ${ptx})
