"""Tests that are meant to end in several ways. python_test.sh builds their kernel, and judges."""

import ctypes
import os
import time

import gputime
import pytest

PATH = os.path.abspath("../extension.so")
extension = ctypes.CDLL(PATH)
extension.last_stamp_ns.restype = ctypes.c_uint64
gputime.watch(PATH)


def test_passes_with_stamps_in_order():
    with gputime.Clock(hsa=os.environ["DEVICE"] != "cuda") as clock:
        clock.attach(PATH)
        before_ns = time.monotonic_ns()
        extension.launch(42)
        stamp_ns, after_ns = extension.last_stamp_ns(), time.monotonic_ns()
        error_ns = clock.info().error_ns
    assert before_ns - error_ns <= stamp_ns <= after_ns + error_ns
    assert error_ns < 100_000_000


def test_passes_with_the_spans_of_a_kernel_that_was_only_queued():
    with gputime.Clock(hsa=os.environ["DEVICE"] != "cuda") as clock:
        clock.attach(PATH)
        with gputime.trace(clock=clock, size=4096) as trace:
            extension.launch_nap(ctypes.c_void_p(trace.buffer), ctypes.c_size_t(trace.size))
    assert [(span.name, span.kind) for span in trace.spans()] == [("nap", "span")]


def test_fails_with_no_call_of_its_own():
    extension.launch(41)


def test_passes_after_that():
    gputime.watch(PATH)
    extension.launch(42)


def test_fails_twice():
    extension.launch(41)
    raise KeyError("its own")


@pytest.mark.xfail(strict=True, raises=gputime.CheckError)
def test_xfails():
    extension.launch(41)


@pytest.fixture
def failing_kernel():
    extension.launch(41)


def test_errs_in_its_fixture(failing_kernel):
    pass


def test_passes_by_catching_it():
    for _ in range(7):
        extension.launch(40)
    with pytest.raises(gputime.CheckError, match="and 2 more") as raised:
        gputime.check()
    assert raised.value.count == 7
    assert raised.value.failures[0].values["answer"] == "40"
