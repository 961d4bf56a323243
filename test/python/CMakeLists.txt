test_image(fixtures/python_kernel.c TARGETS ${HSA_SIMULATED_GPUS} ${GPUTIME_TEST_GPU})
shell_tests(python_test.sh unsanitized) # Python cannot load a sanitized library.
install(DIRECTORY ./ DESTINATION test/python COMPONENT kit EXCLUDE_FROM_ALL)
