# shellcheck shell=bash
# Each way of getting gputime, used away from the checkout.

# Installs it and then moves it, to the folder $prefix.
install_and_move() {
  expect 0 cmake --install "$GPUTIME_PREFIX" --prefix "$PWD/first"
  prefix="$PWD/moved here"
  mv first "$prefix"
}

# build PROJECT CMAKE_FLAG...
build() {
  cp -r "$SOURCES/test/package/$1" . && cp "$SOURCES/examples/timing_test.c" "$1"
  expect 0 env CC=gcc cmake -S "$1" -B build -G Ninja -DGPUTIME_TARGET=cpu "${@:2}"
  expect 0 cmake --build build
}

consumer_passes() {
  build consumer "$@"
  expect 0 ctest --test-dir build --output-on-failure
  says ' 0 tests failed out of 4$'
}

test_find_package_works_in_a_moved_prefix() {
  install_and_move
  expect 1 grep -rlF -e "$SOURCES" -e "$GPUTIME_PREFIX" "$prefix"/lib/{cmake,pkgconfig}
  same "$(find "$prefix" -type l -lname '/*')" ""
  [[ -f $prefix/share/doc/gputime/docs/trace.svg && -f $prefix/share/doc/gputime/README.md ]] ||
    fail "the manual is not whole"
  consumer_passes "-DCMAKE_PREFIX_PATH=$prefix"
}

test_pkg_config_works_in_a_moved_prefix() {
  install_and_move
  PKG_CONFIG_PATH=$prefix/lib/pkgconfig expect 0 pkg-config --cflags --libs gputime
  local flags
  eval "flags=($(cat ../out))"
  expect 0 gcc "$SOURCES/test/package/consumer/sampler.c" "${flags[@]}"
  LD_LIBRARY_PATH=$prefix/lib expect 0 ./a.out
}

test_gtest_discover_tests_works_through_the_toolchain_file() {
  install_and_move
  build cross --toolchain "$prefix/lib/cmake/gputime/toolchain.cmake"
  expect 8 ctest --test-dir build
  says 'Sleep.LastsAsLongAsAsked \.* +Passed' 'Twice.Doubles \.* +Passed' \
    'Twice.FailsOnPurpose \(Failed\)' 'Twice.Skips \(Skipped\)' ' 1 tests failed out of 7$'

  # A changed header must reach the tests, or they would pass on stale code.
  sed -i 's/FACTOR 2/FACTOR 3/' cross/twice.h
  expect 0 cmake --build build
  expect 8 ctest --test-dir build -R Twice.Doubles
}

test_toolchain_file_builds_for_gpus() {
  install_and_move
  local targets=(gfx90a)
  ! command -v ptxas >/dev/null || targets+=(sm_90)
  for target in "${targets[@]}"; do
    rm -rf build
    build cross --toolchain "$prefix/lib/cmake/gputime/toolchain.cmake" "-DGPUTIME_TARGET=$target"
    expect 0 ctest --test-dir build -N
    says 'Total Tests: 7$'
    expect 0 readelf -h build/tests
    says 'Machine: +(AMD GPU|NVIDIA CUDA)'
  done
}

test_fetch_content_builds_it_with_gcc() {
  mkdir origin && cp -r "$SOURCES"/{CMakeLists.txt,LICENSE,*.md,cmake,docs,examples,libc,loader,startup,test} origin
  expect 0 git -C origin init -b main
  expect 0 git -C origin add .
  expect 0 git -C origin -c user.name=test -c user.email=test@localhost commit -m test
  consumer_passes "-DGPUTIME_URL=file://$PWD/origin" -DGPUTIME_WERROR=ON
}

test_deb_holds_a_working_prefix() {
  expect 0 cpack --config "$GPUTIME_PREFIX/CPackConfig.cmake" -B "$PWD"
  expect 0 dpkg-deb --field gputime_*.deb Depends
  says 'clang-[0-9]+' 'lld-[0-9]+' libelf libjansson
  expect 0 dpkg-deb --extract gputime_*.deb root
  [[ ! -e root/usr/test && ! -e root/usr/images ]] || fail "the kit's files are in the package"
  echo "#error a header of the host" >root/usr/include/stdint.h
  expect 0 root/usr/bin/gputime test --device cpu "$SOURCES/examples/timing_test.c"
  says 'PASSED  \] 4 tests'
}

test_manual_is_sound_and_names_every_flag() {
  expect 0 groff -man -Tascii -ww -rLL=200n -P-cbou "$SOURCES/docs/gputime.1"
  same "$(cat ../err)" ""
  local words
  mapfile -t words < <(gputime --help | grep -oE -- '--[a-z][a-z_-]+|^  gputime [a-z]+' | sed 's/^ *//')
  says "${words[@]}"
}
