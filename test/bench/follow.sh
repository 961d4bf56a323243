#!/usr/bin/env bash
# How well a clock keeps itself in step, what that costs, and how soon waits are cancelled.
# shellcheck source=test/bench/embedding.bash
source "$(dirname "$0")/embedding.bash"

[[ $TARGET == sm_* ]] && find_cuda || exec echo "skipped: this needs an NVIDIA GPU and nvcc"
for name in follow cancel gemm; do
  "${nvcc[@]}" -O2 -o "$scratch/$name" "$prefix/test/bench/embed/$name.cu" "${library[@]}" -lcublas
done
export LD_LIBRARY_PATH+=:$cuda_lib
"$scratch/follow" 180
"$scratch/gemm" 20
"$scratch/cancel"
