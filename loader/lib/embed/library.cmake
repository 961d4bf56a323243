# libgputime, shared and static. Only what <gputime/host.h> declares is visible in either.

add_library(gputime_shared SHARED $<TARGET_OBJECTS:gputime_core>)
set_target_properties(gputime_shared PROPERTIES EXPORT_NAME gputime
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(gputime_shared PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Visibility means nothing to an archive. So it holds one merged object, with the rest made local.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/gputime.o)
add_custom_command(OUTPUT ${merged} DEPENDS gputime_core $<TARGET_OBJECTS:gputime_core>
  COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:gputime_core>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
  COMMAND_EXPAND_LISTS VERBATIM)
set_target_properties(gputime_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(gputime_core PRIVATE -fno-lto)
add_library(gputime_static STATIC ${merged})
set_target_properties(gputime_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)
target_link_libraries(gputime_static INTERFACE pthread ${CMAKE_DL_LIBS})

add_library(gputime_headers INTERFACE)
set_target_properties(gputime_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(gputime_headers SYSTEM INTERFACE
  $<BUILD_INTERFACE:${GPUTIME_PREFIX}/include> $<INSTALL_INTERFACE:include>)

foreach(library gputime_shared gputime_static)
  target_link_libraries(${library} INTERFACE gputime_headers)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gputime
    LIBRARY_OUTPUT_DIRECTORY ${GPUTIME_PREFIX}/lib ARCHIVE_OUTPUT_DIRECTORY ${GPUTIME_PREFIX}/lib)
endforeach()
add_library(gputime::gputime ALIAS gputime_shared)
add_library(gputime::static ALIAS gputime_static)
add_library(gputime::headers ALIAS gputime_headers)
install(TARGETS gputime_shared gputime_static gputime_headers EXPORT gputime DESTINATION lib)
