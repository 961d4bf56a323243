#!/usr/bin/env bash
# What a span costs, and what one of Proton's does. See spans.cu and proton.py.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

command -v nvcc >/dev/null || { echo "skipped: there is no nvcc" && exit; }
nvcc -arch="${images##*/}" -I"$prefix/include" -o "$scratch/spans" "$prefix/test/bench/spans.cu"
"$scratch/spans"

needs_pytorch
echo
python3 "$prefix/test/bench/proton.py" 2>&1 | grep -v 'events are dropped'
