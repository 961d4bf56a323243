#!/usr/bin/env bash
# What a large trace takes, and how well spans fit the kernels in PyTorch's trace.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"
cd "$scratch"

printf '%-16s %8s %8s %12s %12s %10s\n' file spans MB 'whole run ms' 'summary ms' 'merge ms'
for file in million.json million.json.gz; do
  run_ms=$(median_ms 1 gputime test --trace "$file" "$images/million")
  printf '%-16s %8d %8.1f %12.0f %12.0f %10.0f\n' "$file" \
    "$(gputime trace summary "$file" | awk '$1 == "span" { sum += $2 } END { print sum }')" \
    "$(stat -c %s "$file")e-6" "$run_ms" "$(median_ms 3 gputime trace summary "$file")" \
    "$(median_ms 1 gputime trace merge "$file" -o "merged.$file")"
done

needs_pytorch
PYTHONPATH=$prefix/python python3 "$prefix/examples/torch_spans.py" >/dev/null
python3 - <<'END'
import json

events = [e for e in json.load(open("trace.json"))["traceEvents"] if e["ph"] == "X"]
kernels = [e for e in events if e["name"].startswith("kernel(")]
margins = [
    max(((s["ts"] - k["ts"], k["ts"] + k["dur"] - s["ts"] - s["dur"]) for k in kernels), key=min)
    for s in events
    if s["name"] == "step" and s["pid"] == kernels[0]["pid"]
]
after, before = map(min, zip(*margins))
print(f"\n{len(margins)} spans under {len(kernels)} kernels lie at least {after:.2f} us after their")
print(f"kernel's start, and {before:.2f} us before its end.")
END
