# The Python package: python/gputime in the build folder and in a kit, and what a wheel holds besides
# an installation.

set(package ${GPUTIME_PREFIX}/python/gputime)
file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/gputime/*.py
  ${CMAKE_CURRENT_LIST_DIR}/gputime/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files ITEMS ${GPUTIME_PREFIX}/bin ${GPUTIME_PREFIX}/include ${GPUTIME_PREFIX}/lib)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

gputime_device_compile(${package}/snippets.ptx ${CMAKE_CURRENT_LIST_DIR}/snippets.c
  ${GPUTIME_FLAGS_nvptx} -march=sm_70 --cuda-feature=+ptx63 -S)
add_custom_target(gputime_python ALL DEPENDS ${package}/snippets.ptx)
add_dependencies(gputime_python gputime gputime_shared)

install(FILES ${files} ${package}/snippets.ptx DESTINATION python/gputime
  COMPONENT kit EXCLUDE_FROM_ALL)
install(CODE [[
  foreach(name bin include lib)
    file(CREATE_LINK ../../${name} "${CMAKE_INSTALL_PREFIX}/python/gputime/${name}" SYMBOLIC)
  endforeach()]] COMPONENT kit EXCLUDE_FROM_ALL)

if(SKBUILD)
  install(FILES ${files} ${package}/snippets.ptx DESTINATION .)
  # A wheel cannot hold a link to a folder.
  install(CODE [[
    set(headers "${CMAKE_INSTALL_PREFIX}/lib/gputime/headers")
    file(REMOVE "${headers}/gputime")
    file(COPY "${CMAKE_INSTALL_PREFIX}/include/gputime" DESTINATION "${headers}")]])
  # The command's libraries go with it, so that the wheel needs only libc.
  install(TARGETS gputime RUNTIME_DEPENDENCY_SET host DESTINATION bin)
  install(RUNTIME_DEPENDENCY_SET host PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|dl|m|pthread|rt)\\.)"
    DESTINATION lib/gputime/host)
endif()
