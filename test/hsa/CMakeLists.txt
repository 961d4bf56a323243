shell_tests(code_test.sh device_code unsanitized) # The label has them run with each clang.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT GPUTIME_LLVM_BIN=${GPUTIME_LLVM_BIN})

test_image(fixtures/kernels.c)
add_executable(kernel_times kernel_times.c)
target_link_libraries(kernel_times PRIVATE gputime_loader)
set_target_properties(kernel_times PROPERTIES INSTALL_RPATH "$ORIGIN/../../lib/gputime/host")
install(TARGETS kernel_times DESTINATION test/hsa COMPONENT kit EXCLUDE_FROM_ALL)
shell_tests(times_test.sh)

test_image(fixtures/gives_up.c)
shell_tests(lock_step_test.sh)

if(NOT HSA_SIMULATE)
  add_test(NAME simulated_amd_gpu COMMAND echo "There is no simulated AMD GPU; see simulator.cmake")
  set_tests_properties(simulated_amd_gpu PROPERTIES SKIP_REGULAR_EXPRESSION .)
  return()
endif()

test_image(fixtures/kernels.c TARGETS gfx803)
test_image(fixtures/llvm_rate.c TARGETS gfx90a)
test_image(fixtures/wraps.c TARGETS gfx1100)
shell_tests(rocr_test.sh unsanitized)
shell_tests(runtimes_test.sh unsanitized)
foreach(name arithmetic wrong)
  test_image(fixtures/${name}.c TARGETS gfx90a gfx942 gfx1100 gfx1201)
endforeach()
shell_tests(simulator_test.sh unsanitized)

host_test(metadata_test.c)
host_test(backend_test.c LAUNCHER env HSA_SIM_FAIL=0 ${HSA_SIMULATE})
if(GPUTIME_SANITIZE MATCHES thread) # It cannot see ROCr's own atomics.
  set_tests_properties(backend_test PROPERTIES LABELS unsanitized)
endif()
foreach(test metadata_test backend_test)
  target_include_directories(${test} SYSTEM PRIVATE ${GPUTIME_HSA_INCLUDE})
  target_compile_definitions(${test} PRIVATE IMAGES="${GPUTIME_PREFIX}/images")
endforeach()

file(GLOB decoder CONFIGURE_DEPENDS sim/decode/*.c)
host_test(decode_test.c ${decoder})
target_compile_definitions(decode_test PRIVATE LIBLLVM="${GPUTIME_LIBLLVM}")
