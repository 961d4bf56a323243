test_image(fixtures/live_kernels.c)
add_executable(live_host fixtures/live_host.c)
target_link_libraries(live_host PRIVATE gputime_loader)
set_target_properties(live_host PROPERTIES INSTALL_RPATH "$ORIGIN/../../lib/gputime/host"
  RUNTIME_OUTPUT_DIRECTORY ${GPUTIME_PREFIX}/test/clock)
install(TARGETS live_host DESTINATION test/clock COMPONENT kit EXCLUDE_FROM_ALL)
test_image(fixtures/long_run.c)
shell_tests(clock_test.sh)
host_test(process_test.c)
