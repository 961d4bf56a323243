"""`gputime bench` beside CUDA events and Triton's do_bench, on the kernels of events.cu.

harness.py BENCHMARKS PLAIN    # that file as an image, and as a cubin of plain kernels
"""

# mypy: ignore-errors
import json
import statistics
import subprocess
import sys
import time

import cupy
import torch
from triton.testing import do_bench

RUNS = 5
THREADS = 256
FIRST, LIGHT_PASS, EDGE_BLOCKS = 3, 5, 4096


def ours(image, *flags):
    """For each benchmark, its median and the time that it took to measure, in microseconds."""
    command = ["gputime", "bench", "--json", *flags, image]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {
        row["run_name"]: (row["real_time"] / 1e3, row["wall_ns"] / 1e3)
        for row in report["benchmarks"]
        if row.get("aggregate_name") == "median"
    }


def by_events(launch, before=lambda: None):
    """The median over launches that are all queued before the first begins."""
    pairs = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(30)]
    torch.cuda._sleep(10_000_000)
    for start, stop in pairs:
        before()
        start.record()
        launch()
        stop.record()
    torch.cuda.synchronize()
    return 1e3 * statistics.median(start.elapsed_time(stop) for start, stop in pairs[5:])


def by_do_bench(launch):
    began = time.perf_counter()
    median_ms = do_bench(launch, return_mode="median")
    return 1e3 * median_ms, 1e6 * (time.perf_counter() - began)


def own_kernel(module, name, blocks):
    """A launch of the very code that `gputime bench` times, with the arguments of abi/bench.h."""
    record = cupy.zeros(1 << 15, dtype="u1")

    def launch(kind="pass", form=LIGHT_PASS):
        kernel = module.get_function(f"gputime_{kind}$${name.replace('.', '$')}")
        words = map(cupy.uint32, (1, 0, form, max(0, blocks - 2 * EDGE_BLOCKS)))
        kernel((blocks,), (THREADS,), (record, cupy.uint64(0), *words))

    launch("kernel", FIRST)
    return launch


def digest(runs):
    """The middle of some runs' medians, their range in percent, and a run's time in ms."""
    medians, walls = zip(*runs)
    spread = 100 * (max(medians) / min(medians) - 1)
    return statistics.median(medians), spread, statistics.median(walls) / 1e3


def main(image, cubin):
    runs = {
        "warm": [ours(image) for _ in range(RUNS)],
        "cold": [ours(image, "--cold") for _ in range(RUNS)],
    }
    module, own_module = cupy.RawModule(path=cubin), cupy.RawModule(path=image)
    filler = torch.empty(256 << 20, dtype=torch.uint8, device="cuda")
    caches = ("warm", lambda: None), ("cold", filler.zero_)
    module.get_function("fill_input")((1024,), (THREADS,), ())
    nothing = module.get_function("nothing")
    for cache, before in caches:
        overhead = by_events(lambda: nothing((1,), (1,), ()), before)
        print(f"Events around an empty kernel, {cache}: {overhead:.2f} us")
    print("ptxas may order a benchmark and a plain kernel differently, so events time both.")
    print("Times of kernels are in us, and of measuring them in ms.")
    print(
        f"{'':19} {'ours':>9} {'range':>7} {'took':>6} {'events':>9} {'apart':>7} {'':7} {'own code':>9}",
        end="",
    )
    print(f" {'do_bench':>9} {'range':>7} {'took':>6}")

    for name in runs["warm"][0]:
        symbol = name.replace(".", "_")
        kernel = module.get_function(symbol)
        blocks = int(cupy.ndarray((), "i4", module.get_global(symbol + "_blocks")))

        def launch(kernel=kernel, blocks=blocks):
            kernel((blocks,), (THREADS,), ())

        for cache, before in caches:
            us, spread, took = digest(run[name] for run in runs[cache])
            events = by_events(launch, before)
            row = f"{name:14} {cache} {us:9.2f} {spread:6.2f}% {took:6.0f} {events:9.2f}"
            row += f" {us - events:7.2f} {100 * (us / events - 1):6.1f}%"
            row += f" {by_events(own_kernel(own_module, name, blocks), before):9.2f}"
            if cache == "cold":  # do_bench has no other way.
                row += " {:9.2f} {:6.2f}% {:6.0f}".format(
                    *digest(by_do_bench(launch) for _ in range(RUNS))
                )
            print(row, flush=True)


main(*sys.argv[1:])
