# Builds the simulated AMD GPU. See ./simulate, which HSA_SIMULATE runs. Every device test runs on
# each of HSA_SIMULATED_GPUS: one has waves of 64 lanes, and the other of 32.

if(GPUTIME_TEST_GPU MATCHES "^gfx") # The tests are for a real one.
  return()
endif()

find_path(GPUTIME_DRM_INCLUDE amdgpu.h PATH_SUFFIXES libdrm)
find_library(GPUTIME_LIBLLVM NAMES LLVM-${GPUTIME_CLANG_VERSION} HINTS ${GPUTIME_LLVM_BIN}/../lib)
if(NOT (GPUTIME_HSA_INCLUDE AND GPUTIME_DRM_INCLUDE AND GPUTIME_LIBLLVM))
  message(STATUS "gputime: hsa.h, amdgpu.h or libLLVM was not found, so no AMD GPU is simulated")
  return()
endif()
set(HSA_SIMULATE ${CMAKE_CURRENT_LIST_DIR}/simulate)
set(HSA_SIMULATED_GPUS gfx90a gfx1100)

# A folder for each ROCr, with only what it needs: the rest of conda's would upset other programs.
set(built ${CMAKE_CURRENT_BINARY_DIR}/hsa)
file(MAKE_DIRECTORY ${built}/rocr-5.2.3 ${built}/rocr-6.3.3 ${built}/include)
foreach(name libhsa-runtime64.so libhsa-runtime64.so.1 libstdc++.so.6)
  file(CREATE_LINK ${GPUTIME_PREFIX}/rocm/lib/${name} ${built}/rocr-6.3.3/${name} SYMBOLIC)
endforeach()
find_library(GPUTIME_OLD_ROCR libhsa-runtime64.so.1.5.0)
file(CREATE_LINK ${GPUTIME_OLD_ROCR} ${built}/rocr-5.2.3/libhsa-runtime64.so.1 SYMBOLIC)

file(REMOVE_RECURSE ${built}/topology)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/sim/topology)
file(CREATE_LINK ${GPUTIME_DRM_INCLUDE} ${built}/include/drm SYMBOLIC) # <linux/kfd_ioctl.h> looks there.

# Both libraries are loaded into programs that have no sanitizer.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/sim/*/*.c)
add_library(simgpu SHARED ${sources})
set_target_properties(simgpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${built}/sim LINK_OPTIONS "")
target_include_directories(simgpu SYSTEM PRIVATE ${GPUTIME_HSA_INCLUDE} ${built}/include)
target_compile_definitions(simgpu PRIVATE LIBLLVM="${GPUTIME_LIBLLVM}")
target_compile_options(simgpu PRIVATE -fno-sanitize=all -fno-strict-aliasing -ftls-model=initial-exec
  -Wno-unused-parameter)
target_link_libraries(simgpu PRIVATE m)

add_library(hsa_shim SHARED ${CMAKE_CURRENT_LIST_DIR}/shim.c)
set_target_properties(hsa_shim PROPERTIES OUTPUT_NAME hsa-runtime64 SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${built}/shim LINK_OPTIONS "")
target_include_directories(hsa_shim SYSTEM PRIVATE ${GPUTIME_HSA_INCLUDE})
target_include_directories(hsa_shim PRIVATE ${GPUTIME_PREFIX}/include)
target_compile_options(hsa_shim PRIVATE -fno-sanitize=all -iquote${PROJECT_SOURCE_DIR}/loader)
