# shellcheck shell=bash
# <gputime.h> and omp_get_wtime() under OpenMP offload. On the target "cpu", regions are built for
# the GPU all the same, and fall back to the host.
# shellcheck source=test/embed/common.bash
source "$SOURCES/test/embed/common.bash"

# offloads gcc|clang OPTIMIZATION...
offloads() {
  [[ $DEVICE != hsa ]] || skip "these regions are built for NVIDIA GPUs"
  find_openmp "$1" || skip "$1 cannot offload here"
  local side=device unsynced='no sync'
  if [[ $DEVICE != cuda ]]; then
    export CUDA_VISIBLE_DEVICES=-1
    side=fallback unsynced='in order'
  fi

  for level in "${@:2}"; do
    local cc=("${openmp[@]}" "$level" "${warnings[@]}" "${include[@]}")
    expect 0 "${cc[@]}" "$examples/openmp.c" "${wtime[@]}"
    same "$(cat ../err)" ""
    expect 0 ./a.out
    says " $side .* in order$"
  done

  expect 0 "${cc[@]}" "$fixtures/regions.c" "${wtime[@]}"
  expect 0 ./a.out
  prints '0 and 0 out of order'

  expect 0 "${cc[@]}" -c -DSECOND "$fixtures/hosted.c" -o second.o
  expect 0 "${cc[@]}" "$fixtures/hosted.c" second.o
  expect 0 ./a.out
  prints "waited, $unsynced"
  expect 0 "${cc[@]}" "$fixtures/hosted.c" second.o "${wtime[@]}"
  expect 0 ./a.out
  prints 'waited, in order'

  [[ $side == device ]] || return 0
  expect 0 "${cc[@]}" "$fixtures/resync.c" "${wtime[@]}"
  expect 0 ./a.out
  prints '12 syncs, 0 steps back'
}

device_gcc_regions_tell_the_hosts_time() { offloads gcc -O0 -O2; }

device_clang_regions_tell_the_hosts_time() { offloads clang -O2; }

# Sets `cc` to a compiler whose programs, given `link`, run their regions on gomp_device.c.
simulate_gcc_device() {
  find_openmp gcc || skip "gcc cannot offload here"
  [[ $(gcc -dumpversion) == 12 ]] || skip "the simulated device is a plugin for GCC 12"
  local plugin=libgomp-plugin-nvptx.so.1
  expect 0 gcc "${warnings[@]}" "${include[@]}" -shared -fPIC "-Wl,-soname,$plugin" -o "$plugin" \
    "$fixtures/gomp_device.c"
  cc=("${openmp[@]}" -O2 "${warnings[@]}" -include "$fixtures/gomp_device.h")
  link=("./$plugin" "${wtime[@]}")
  export LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES=-1
}

test_a_program_and_its_library_are_both_served() {
  simulate_gcc_device
  expect 0 "${cc[@]}" -shared -fPIC -DLIBRARY -o libregions.so "$fixtures/libraries.c" "${link[@]}"
  expect 0 "${cc[@]}" "$fixtures/libraries.c" -L. -lregions "${link[@]}"
  expect 0 timeout 60 ./a.out
  prints 'program in order, library in order'
}

test_a_running_nowait_region_is_kept_in_step() {
  simulate_gcc_device
  expect 0 "${cc[@]}" "$fixtures/resync.c" "${link[@]}"
  expect 0 ./a.out
  prints '12 syncs, 0 steps back'
}

test_a_device_with_no_clock_says_so_and_makes_up_no_time() {
  simulate_gcc_device
  expect 0 "${cc[@]}" "$examples/openmp.c" "$fixtures/no_clock.c" "${link[@]}"
  expect 1 ./a.out
  says 'nan to nan'
  warns 'omp_get_wtime\(\) is NaN on OpenMP device 0: no clock today'
}

test_regions_of_several_threads_stay_in_order() {
  simulate_gcc_device
  expect 0 "${cc[@]}" "$fixtures/regions.c" "${link[@]}"
  expect 0 ./a.out
  prints '0 and 0 out of order'
}

test_a_program_may_have_its_own_bool() {
  find_openmp gcc || skip "gcc cannot offload here"
  for flag in -USTANDARD -DSTANDARD; do
    expect 0 "${openmp[@]}" -std=c11 "$flag" "${warnings[@]}" "$fixtures/own_bool.c" "${wtime[@]}"
    expect 0 ./a.out
  done
}

test_it_compiles_as_cxx() {
  find_openmp gcc || skip "gcc cannot offload here"
  expect 0 g++ "${openmp[@]:1}" -O2 "${warnings[@]}" "$examples/openmp.c" "${wtime[@]}"
  CUDA_VISIBLE_DEVICES=-1 expect 0 ./a.out
}

test_cmake_serves_a_cxx_target() {
  find_openmp gcc || skip "gcc cannot offload here"
  expect 0 cmake --install "$GPUTIME_PREFIX" --prefix "$PWD/prefix"
  local configure=(env CC=gcc CXX=g++ cmake --fresh -S "$fixtures/cxx_project" -B build -G Ninja
    "-DCMAKE_PREFIX_PATH=$PWD/prefix" "-DSOURCE=$examples/openmp.c")
  for languages in CXX 'C;CXX'; do
    expect 0 "${configure[@]}" "-DLANGUAGES=$languages" -DLIBRARY=openmp_cxx
    expect 0 cmake --build build --clean-first
    CUDA_VISIBLE_DEVICES=-1 expect 0 build/program
    says 'in order$'
  done
  expect 0 "${configure[@]}" '-DLANGUAGES=C;CXX' -DLIBRARY=openmp
  expect 1 cmake --build build
  says 'links gputime::openmp_cxx'
}

test_unified_shared_memory_leaves_a_read_as_it_is() {
  command -v clang-19 >/dev/null || skip "there is no clang 19"
  mkdir runtime && : >runtime/omp.h
  for directive in '' '#pragma omp requires unified_shared_memory'; do
    printf '%s\n' "$directive" '#include <omp.h>' 'double now(void) { return omp_get_wtime(); }' \
      '#pragma omp declare target(now)' >now.c
    expect 0 clang-19 -fopenmp --offload-arch=gfx90a --offload-device-only -nogpulib -O2 "${warnings[@]}" \
      "-I$GPUTIME_PREFIX/lib/gputime/openmp" "${include[@]}" -idirafter runtime -S -emit-llvm -o - now.c
    says 'load ptr, .*@gputime_omp_page,'
    never_says ref_ptr
  done
}
