# shellcheck shell=bash
# What the benchmarks share. They run from a kit, on its GPU target.
set -euo pipefail
prefix=$(cd "$(dirname "$0")/../.." && pwd)
images=$(find "$prefix/images" -mindepth 1 -maxdepth 1 | sort -V | tail -n 1)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATH=$prefix/bin:$prefix/test/bench:$PATH images

# median_ms RUNS COMMAND...: the median wall time.
median_ms() {
  local start
  for _ in $(seq "$1"); do
    start=$EPOCHREALTIME
    "${@:2}" >"$scratch/out"
    echo "$start $EPOCHREALTIME"
  done | awk '{ print ($2 - $1) * 1000 }' | sort -n | sed -n "$((($1 + 1) / 2))p"
}

# Ends the benchmark here unless the Python peers can run.
needs_pytorch() {
  command -v nvcc >/dev/null &&
    python3 -c 'import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ("torch", "triton", "cupy"))))' &&
    return
  echo "the rest is skipped: it needs nvcc, PyTorch, Triton and CuPy" && exit
}

# Ends the benchmark here unless its images were also built with LLVM's libc.
needs_llvm_libc() {
  [[ -d $images/peer ]] || { echo "LLVM's libc is skipped: run ./dev llvm before ./dev kit" && exit; }
  printf "\nWith LLVM's libc:\n"
}
