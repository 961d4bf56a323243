"""A kernel on an AMD GPU, which may be the simulated one. See python_test.sh for its files."""

import ctypes
import gzip
import json
import os
import subprocess
import sys
import threading
import time
import types

import gputime
import pytest

DONE, TIMED_OUT, CANCELLED = range(3)
runtime = ctypes.CDLL("./runtime.so")
runtime.load_kernel.restype = ctypes.c_uint64
executable = runtime.load_kernel(os.fsencode(os.environ["IMAGES"] + "/python_kernel"))


def launch(trace=None, limit_ns=0):
    result = (ctypes.c_uint64 * 2)()
    words = (trace.buffer, trace.size, limit_ns) if trace else (0, 0, limit_ns)
    runtime.launch(result, *map(ctypes.c_uint64, words))
    return list(result)


@pytest.fixture(scope="module")
def clock():
    with pytest.raises(gputime.Error, match="attach the clock"):
        gputime.stamps(launch())
    with gputime.Clock(hsa=True) as clock:
        clock.attach_hsa_executable(executable)
        yield clock


def test_stamps_are_in_order_with_the_hosts(clock):
    before_ns, (stamp_ns, _), after_ns = time.monotonic_ns(), launch(), time.monotonic_ns()
    error_ns = clock.info().error_ns
    assert before_ns - error_ns <= stamp_ns <= after_ns + error_ns
    assert error_ns < 100_000_000


def test_waits_time_out_and_are_cancelled(clock):
    assert launch(limit_ns=1_000_000)[1] == TIMED_OUT
    timeout = clock.timeouts()[0]
    assert timeout.file.endswith("python_kernel.c")
    assert (timeout.line, timeout.detail, timeout.limit_ns) == (10, -7, 1_000_000)
    assert timeout.waited_ns >= 990_000

    threading.Timer(0.05, clock.cancel_waits).start()
    assert launch(limit_ns=10**12)[1] == CANCELLED
    clock.reset_waits()
    assert clock.timeouts() == []
    clock.limit_waits(1000)
    assert launch(limit_ns=10**12)[1] == TIMED_OUT
    clock.limit_waits(0)


def test_spans_come_as_records_and_totals(clock, tmp_path):
    for launches in 3, 1:  # The second trace takes the first one's buffer.
        with gputime.trace(tmp_path / "t.json", clock=clock, size=4096) as trace:
            for _ in range(launches):
                launch(trace, limit_ns=1_000_000)
        launch(trace)
        spans = trace.spans()
        assert [(span.track, span.name, span.kind, span.value) for span in spans] == launches * [
            ("worker", 'step "é"', "span", 0),
            ("worker", 'step "é"', "span", -1),
            ("worker", "end", "mark", None),
        ]
        error_ns = clock.info().error_ns
        assert trace.start_ns - error_ns < spans[0].start_ns < trace.end_ns + error_ns
        total = trace.summary()[0]
        assert total[:3] == ("worker", 'step "é"', 2 * launches)
        assert total.total_ns == sum(span.end_ns - span.start_ns for span in spans)
        assert total.median_ns >= 990_000
        assert gputime.summarize(tmp_path / "t.json")[0] == total
        assert trace.dropped == 0


def test_spans_that_do_not_fit_are_counted(clock):
    with gputime.trace(clock=clock, size=16) as trace:
        launch(trace)
    assert (trace.spans(), trace.dropped) == ([], 3)


def test_an_exception_keeps_the_spans(clock, tmp_path):
    with (
        pytest.raises(KeyError),
        gputime.trace(tmp_path / "t.json", clock=clock, size=4096) as trace,
    ):
        launch(trace)
        raise KeyError
    assert gputime.summarize(tmp_path / "t.json")[0].count == 2


def test_no_thread_outlives_the_interpreter():
    code = """
import atexit, os, time
def has_thread():
    return not os.system(f"grep -qs '^gputime clock' /proc/{os.getpid()}/task/*/comm")
@atexit.register  # Before gputime's handler, and so it runs after that.
def wait():
    while has_thread():
        time.sleep(0.01)
import gputime
gputime.Clock(hsa=True)
assert has_thread()"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


class Recorder:
    """As much of torch.autograd.profiler.profile as gputime uses."""

    running = False

    def __init__(self):
        Recorder.running, self.profiling_start_time_ns = True, time.perf_counter_ns()

    def __exit__(self, *_):
        Recorder.running, self.profiling_end_time_ns = False, time.perf_counter_ns()


class Profile:
    """The same for torch.profiler.profile. cuda_test.py has the real ones."""

    def __enter__(self):
        self.start_ns, self.profiler = time.time_ns(), Recorder()
        return self

    def __exit__(self, *exception):
        self.profiler.__exit__(*exception)

    def export_chrome_trace(self, path):
        kernel = dict(ph="X", cat="kernel", name="k", pid=0, tid=7, ts=0, dur=60e6)
        with gzip.open(path, "wt") as file:
            json.dump(dict(baseTimeNanoseconds=self.start_ns - 10**9, traceEvents=[kernel]), file)


def test_spans_join_the_profiler_that_ran_meanwhile(clock, monkeypatch):
    torch = types.SimpleNamespace(
        profiler=types.SimpleNamespace(profile=Profile),
        autograd=types.SimpleNamespace(
            _profiler_enabled=lambda: Recorder.running,
            profiler=types.SimpleNamespace(profile=Recorder),
        ),
    )
    monkeypatch.setitem(sys.modules, "torch", torch)

    def traced():
        with gputime.trace(clock=clock, size=4096) as trace:
            launch(trace)
        return trace

    def steps_under_kernel(profile):
        profile.export_chrome_trace("torch.json.gz")
        with gzip.open("torch.json.gz") as file:
            events = json.load(file)["traceEvents"]
        return sum(event["name"] == 'step "é"' and event["pid"] == 0 for event in events)

    earlier = traced()
    with Profile() as first:
        traced(), traced()
    with gputime.trace(clock=clock, size=4096) as outer, Profile() as second:
        launch(outer)
    del outer
    assert steps_under_kernel(second) == 2
    assert steps_under_kernel(first) == 4
    assert earlier.spans()
