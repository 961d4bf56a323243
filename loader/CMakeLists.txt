find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(gputime_libraries REQUIRED IMPORTED_TARGET libelf jansson zlib)
# report/xml.c opens libxml2 at run time, by the name that goes with these headers.
find_package(LibXml2 REQUIRED)
file(REAL_PATH ${LIBXML2_LIBRARY} libxml2)
string(REGEX MATCH "libxml2\\.so(\\.[0-9]+)?" libxml2 ${libxml2})

# What runtimes embed: the clock and the GPU back ends. It needs only libc.
file(GLOB sources CONFIGURE_DEPENDS lib/*.c lib/clock/*.c lib/embed/*.c lib/trace/*.c)
list(FILTER sources EXCLUDE REGEX "_kernels\\.c$")
add_library(gputime_core OBJECT ${sources})
target_include_directories(gputime_core PUBLIC ${GPUTIME_PREFIX}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gputime_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
include(lib/cuda/cuda.cmake)
include(lib/hsa/hsa.cmake)
include(lib/embed/library.cmake)

# The rest of the command, as a library so that tests can call it.
file(GLOB sources CONFIGURE_DEPENDS cc/*.c command/*.c image/*.c report/*.c report/*/*.c
  supervisor/*.c util/*.c worker/*.c worker/*/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(gputime_loader STATIC ${sources})
target_link_libraries(gputime_loader PUBLIC gputime_core PkgConfig::gputime_libraries m)
target_include_directories(gputime_loader SYSTEM PRIVATE ${LIBXML2_INCLUDE_DIRS})
target_compile_definitions(gputime_loader PRIVATE GPUTIME_LIBXML2="${libxml2}")
target_compile_definitions(gputime_loader PUBLIC GPUTIME_VERSION="${PROJECT_VERSION}"
  GPUTIME_CLANG="${GPUTIME_CLANG}" GPUTIME_CLANG_VERSION="${GPUTIME_CLANG_VERSION}")

add_executable(gputime command/main.c)
add_executable(gputime::command ALIAS gputime)
target_link_libraries(gputime PRIVATE gputime_loader)
add_dependencies(gputime gputime_libc)
set_target_properties(gputime PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GPUTIME_PREFIX}/bin
  EXPORT_NAME command INSTALL_RPATH "$ORIGIN/../lib/gputime/host")
install(TARGETS gputime EXPORT gputime DESTINATION bin)
