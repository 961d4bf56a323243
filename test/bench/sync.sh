#!/usr/bin/env bash
# The cost and the truth of a sync. See sync.c.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

sync_bench "$images/echo"
