# Adds the sources in the caller's folder to libgputime, as the back end `name`. They are compiled
# against the vendor's headers in GPUTIME_<name>_INCLUDE. HAVE_<name> turns off its stand-in, absent.c.
function(gputime_backend name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
  target_sources(gputime_core PRIVATE ${sources})
  target_include_directories(gputime_core SYSTEM PRIVATE ${GPUTIME_${name}_INCLUDE})
  target_compile_definitions(gputime_core PRIVATE HAVE_${name})
endfunction()
