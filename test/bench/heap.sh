#!/usr/bin/env bash
# malloc and free beside CUDA's own: on one thread, and then on a full grid.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

for image in "$images"/heap_{loop,cuda}; do
  [[ -f $image ]] || continue
  gputime bench "$image"
  gputime bench --blocks 1056 --threads 256 "$image"
done
