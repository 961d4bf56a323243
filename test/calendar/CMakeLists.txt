test_image(calendar_test.c)
test_image(utc_only.c)
test_image(sample.c)
if(GPUTIME_NVCC AND GPUTIME_TEST_GPU MATCHES "^sm_")
  test_image(core_test.cu TARGETS ${GPUTIME_TEST_GPU} OPTIONS -Werror all-warnings)
endif()
shell_tests(calendar_test.sh)

# glibc_program(SOURCE) builds the source of an image for the host, as glibc/STEM.
function(glibc_program source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GPUTIME_PREFIX}/glibc)
  kit(glibc $<TARGET_FILE:${name}>)
endfunction()
glibc_program(sample.c)

foreach(function asctime ctime difftime gmtime localtime mktime strftime strptime timegm)
  test_image(../bench/calendar/${function}_loop.c)
  glibc_program(../bench/calendar/${function}_loop.c)
endforeach()
if(GPUTIME_NVCC AND GPUTIME_TEST_GPU MATCHES "^sm_")
  test_image(../bench/calendar/chrono_loop.cu TARGETS ${GPUTIME_TEST_GPU})
endif()
install(DIRECTORY ../bench/calendar DESTINATION test/bench COMPONENT kit EXCLUDE_FROM_ALL)

# The rest compiles device code for the host, which takes clang.
if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  return()
endif()

# The device's calendar under the names in ours.h, less the static results, which need a launch.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/libc/calendar/*.c)
list(FILTER sources EXCLUDE REGEX "/static_[a-z]+\\.c$")
set(renames asctime_r ctime_r daylight difftime gmtime_r localtime_r mktime strftime strptime timegm
  timelocal timezone tzname tzset)
list(TRANSFORM renames REPLACE ".+" "\\0=ours_\\0")
add_library(ours OBJECT ${sources})
target_compile_definitions(ours PRIVATE ${renames})
target_include_directories(ours PRIVATE ${GPUTIME_PREFIX}/include)
set_target_properties(ours PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # It is linted as device code.

foreach(part utc local strftime strptime reader)
  host_test(${part}_test.c ours.c $<TARGET_OBJECTS:ours>)
endforeach()

# The fuzzers always compile. With AddressSanitizer, a short seeded run of each is a test.
add_library(fuzzers OBJECT text_fuzz.c zone_fuzz.c)
target_include_directories(fuzzers PRIVATE ${GPUTIME_PREFIX}/include ${PROJECT_SOURCE_DIR}/loader)
if(GPUTIME_SANITIZE MATCHES address)
  file(GLOB reader ${PROJECT_SOURCE_DIR}/loader/worker/zone/*.c)
  target_compile_options(ours PRIVATE -fsanitize=fuzzer-no-link)
  foreach(name text_fuzz zone_fuzz)
    add_executable(${name} ${name}.c ours.c ${reader} $<TARGET_OBJECTS:ours>)
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${name} PRIVATE gputime_loader -fsanitize=fuzzer)
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/rule "<-03>3:30BBB,M3.5.0/-3,J300/100")
  set(seeds rule,/usr/share/zoneinfo/Asia/Tokyo,/usr/share/zoneinfo/Europe/Dublin)
  add_test(NAME text_fuzz COMMAND text_fuzz -seed=1 -runs=200000 -max_len=128 -len_control=0)
  add_test(NAME zone_fuzz COMMAND zone_fuzz -seed=1 -runs=50000 -seed_inputs=${seeds})
endif()
