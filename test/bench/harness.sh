#!/usr/bin/env bash
# How far `gputime bench` can be trusted: ten runs against each other, and against its peers.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

for _ in {1..10}; do gputime bench "$images/math_bench"; done | tee "$scratch/runs" | sed -n '1,10p'
printf '\n%-20s %10s %10s %7s\n' 'medians of ten runs' least most range
awk '$2 == "ns" {
    if (!($1 in least) || $3 < least[$1]) least[$1] = $3
    if ($3 > most[$1]) most[$1] = $3
  }
  END { for (b in least) printf "%-20s %10.2f %10.2f %6.2f%%\n", b, least[b], most[b], 100 * (most[b] / least[b] - 1) }' \
  "$scratch/runs" | sort

needs_pytorch
gputime cc --target "${images##*/}" -o "$scratch/benchmarks" "$prefix/test/bench/events.cu"
nvcc -arch="${images##*/}" -cubin -DPLAIN -o "$scratch/plain" "$prefix/test/bench/events.cu"
echo
python3 "$prefix/test/bench/harness.py" "$scratch/benchmarks" "$scratch/plain"
