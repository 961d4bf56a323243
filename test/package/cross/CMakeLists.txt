# An ordinary project, which knows nothing of gputime's CMake package.
cmake_minimum_required(VERSION 3.25)
project(cross C CXX)

include(CheckSymbolExists)
include(GoogleTest)
enable_testing()

check_symbol_exists(clock_gettime time.h HAVE_CLOCK_GETTIME)
check_symbol_exists(fork unistd.h HAVE_FORK)
if(NOT HAVE_CLOCK_GETTIME OR HAVE_FORK)
  message(FATAL_ERROR "the checks did not see the device's library")
endif()

add_library(twice STATIC twice.c)
target_compile_features(twice PRIVATE c_std_11)
add_executable(tests timing_test.c twice_test.cpp)
target_link_libraries(tests PRIVATE twice)
gtest_discover_tests(tests DISCOVERY_TIMEOUT 120)
