# What lets other projects find an installation: CMake's files, pkg-config's, the manual and a .deb.
# Every path in them is relative, so the prefix may move.

include(CMakePackageConfigHelpers)
set(cmake_folder ${GPUTIME_PREFIX}/lib/cmake/gputime)
# Sources keep working from one release to the next, so a project that asks for 0.1 may have 0.2.
write_basic_package_version_file(${cmake_folder}/gputime-config-version.cmake
  COMPATIBILITY SameMajorVersion)
configure_file(cmake/package/toolchain.cmake.in ${cmake_folder}/toolchain.cmake @ONLY)
install(FILES cmake/package/gputime-config.cmake cmake/gputime-functions.cmake
  ${cmake_folder}/gputime-config-version.cmake ${cmake_folder}/toolchain.cmake
  DESTINATION lib/cmake/gputime)
install(EXPORT gputime NAMESPACE gputime:: FILE gputime-targets.cmake DESTINATION lib/cmake/gputime)

foreach(name gputime gputime-openmp)
  configure_file(cmake/package/${name}.pc.in ${GPUTIME_PREFIX}/lib/pkgconfig/${name}.pc @ONLY)
  install(FILES ${GPUTIME_PREFIX}/lib/pkgconfig/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

install(FILES docs/gputime.1 DESTINATION share/man/man1)
install(FILES LICENSE DESTINATION share/doc/gputime RENAME copyright)
# The manual is laid out as in the checkout, so that its links work.
install(FILES README.md CHANGELOG.md DESTINATION share/doc/gputime)
install(DIRECTORY docs examples DESTINATION share/doc/gputime PATTERN gputime.1 EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The gputime project" CACHE STRING "The .deb's maintainer")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(llvm ${GPUTIME_CLANG_VERSION})
  # libxml2 is opened at run time, so dpkg cannot see it. Its package has two names.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${llvm}, clang-tools-${llvm}, lld-${llvm}, llvm-${llvm}, libxml2 | libxml2-16")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhsa-runtime64-1, nvidia-cuda-toolkit")
  set(CPACK_PACKAGE_DESCRIPTION "Clocks and sleep for device code, with loaders and a test runner.")
  include(CPack)
endif()
