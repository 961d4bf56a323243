#!/usr/bin/env bash
# The Python package. See ../python/bench.py.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

python3 -c 'import numpy' 2>/dev/null || exec echo "skipped: this needs NumPy"
PYTHONPATH=$prefix/python python3 "$prefix/test/python/bench.py"
