# Links the headers that users include into the build folder, where an installation has them.

# gputime_stage(FROM TO PATTERN...): each match in the folder FROM appears in the folder TO.
function(gputime_stage from to)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/${from}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${from} ${ARGN})
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${GPUTIME_PREFIX}/${to}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${from}/${file} ${GPUTIME_PREFIX}/${to}/${file} SYMBOLIC)
    install(FILES ${PROJECT_SOURCE_DIR}/${from}/${file} DESTINATION ${to}/${folder})
  endforeach()
endfunction()

gputime_stage(libc/include include *.h)
gputime_stage(libc/arch include/gputime/arch *.h)
gputime_stage(libc/arch lib/gputime *.flags *.ld)
gputime_stage(libc/std lib/gputime/include *.h)
gputime_stage(libc/std/c++ lib/gputime/include *)
gputime_stage(loader/lib/include include *.h)
gputime_stage(test/harness include/gputime *.h)

# `gputime cc` reaches include/ through these links, because in /usr the host's libc is there too.
set(links lib/gputime/headers)
file(MAKE_DIRECTORY ${GPUTIME_PREFIX}/${links})
foreach(name gputime gputime.h)
  file(CREATE_LINK ../../../include/${name} ${GPUTIME_PREFIX}/${links}/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${GPUTIME_PREFIX}/${links}/ DESTINATION ${links})
