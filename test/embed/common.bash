# shellcheck shell=bash disable=SC2034
# How the embedding tests and benchmarks build against the gputime in GPUTIME_PREFIX.

fixtures=$SOURCES/test/embed/fixtures examples=$SOURCES/examples
warnings=(-Wall -Wextra -Wshadow -Werror)
include=("-I$GPUTIME_PREFIX/include")
library=("-L$GPUTIME_PREFIX/lib" -lgputime)
export LD_LIBRARY_PATH=$GPUTIME_PREFIX/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

gpu=sm_90
[[ $TARGET != sm_* ]] || gpu=$TARGET
nvcc=(nvcc "-arch=$gpu" -Werror all-warnings -Xcompiler "-Wall,-Wextra,-Werror" "${include[@]}")

# Sets `cuda` to the flags with which a C program uses the toolkit, `cuda_lib` to the folder of its
# libraries and `cuda_stubs` to that of the driver's stub. The nvcc on PATH may be a link or a
# wrapper that lies far from them, so it is asked.
find_cuda() {
  local root
  command -v nvcc >/dev/null || return
  root=$(nvcc --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ TOP=//p')
  cuda_lib=$root/lib64 cuda_stubs=$root/lib64/stubs
  cuda=(-isystem "$root/include" "-L$cuda_lib" "-L$cuda_stubs" "-Wl,-rpath,$cuda_lib" -lcuda)
}

find_wtime() {
  mapfile -t wtime < <(PKG_CONFIG_PATH=$GPUTIME_PREFIX/lib/pkgconfig pkg-config --cflags --libs gputime-openmp | xargs -n 1 printf '%s\n')
}

# find_openmp gcc|clang: sets `openmp` to a compiler that offloads, and `wtime` to gputime's flags.
# OPENMP_FLAGS_gcc and OPENMP_FLAGS_clang add to the first.
find_openmp() {
  local extra=OPENMP_FLAGS_$1 runtime=/usr/lib/llvm-19/lib
  read -ra extra <<<"${!extra-}"
  if [[ $1 == gcc ]]; then
    [[ $(gcc -print-prog-name=accel/nvptx-none/mkoffload) == /* ]] || return
    openmp=(gcc -fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_75 -no-pie "${extra[@]}")
  else
    [[ -f $runtime/libomptarget-nvptx-$gpu.bc ]] && command -v ptxas >/dev/null || return
    openmp=(clang-19 -fopenmp "--offload-arch=$gpu" -Wno-unknown-cuda-version
      -Wno-unused-command-line-argument "--libomptarget-nvptx-bc-path=$runtime" "-Wl,-rpath,$runtime" "${extra[@]}")
  fi
  find_wtime
}
