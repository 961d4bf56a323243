"""Each framework's own objects, on an NVIDIA GPU. A test is skipped if its framework is absent."""

import gzip
import json
import threading
import time

import gputime
import pytest

STAMP = """
#include <gputime.h>
extern "C" __global__ void stamp(unsigned long long *result) { *result = gputime_now_ns(); }
"""
INCLUDE = (f"-I{gputime.get_include()}",)


@pytest.fixture(scope="module")
def clock():
    with gputime.Clock() as clock:
        yield clock


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def kernels():
    pytest.importorskip("triton")
    import triton_kernels

    return triton_kernels


def assert_in_order(clock, launch, result):
    launch()  # It may compile.
    before_ns = time.monotonic_ns()
    launch()
    stamp_ns = int(gputime.stamps(result)[0])
    after_ns, error_ns = time.monotonic_ns(), clock.info().error_ns
    assert before_ns - error_ns <= stamp_ns <= after_ns + error_ns
    assert error_ns < 1_000_000


def test_cupy_module(clock, cupy):
    module = cupy.RawModule(code=STAMP, options=INCLUDE)
    result = cupy.zeros(1, "u8")
    module.get_function("stamp")((1,), (1,), (result,))
    with pytest.raises(gputime.Error, match="attach the clock"):
        gputime.stamps(result)
    clock.attach(module)
    assert_in_order(clock, lambda: module.get_function("stamp")((1,), (1,), (result,)), result)

    with pytest.raises(gputime.Error, match="bare does not use <gputime.h>"):
        clock.attach(cupy.RawKernel('extern "C" __global__ void bare() {}', "bare"))


def test_page_by_value(clock, cupy):
    import numpy

    source = STAMP.replace("(unsigned", "(gputime_page page, unsigned")
    source = source.replace("gputime_now_ns()", "gputime_page_now_ns(&page)")
    kernel, result = cupy.RawKernel(source, "stamp", options=INCLUDE), cupy.zeros(1, "u8")
    page = numpy.frombuffer(clock.page(), [("page", "V312")])
    assert_in_order(clock, lambda: kernel((1,), (1,), (page, result)), result)


@pytest.mark.parametrize("part", ["code", "kernel"])
def test_cuda_core(clock, cupy, part):
    core = pytest.importorskip("cuda.core", minversion="0.5")
    device = core.Device()
    device.set_current()
    options = core.ProgramOptions(arch=f"sm_{device.arch}", include_path=gputime.get_include())
    code = core.Program(STAMP, "c++", options).compile("cubin")
    kernel, result = code.get_kernel("stamp"), cupy.zeros(1, "u8")
    clock.attach(code if part == "code" else kernel)

    def launch():
        device.sync()
        config = core.LaunchConfig(grid=1, block=1)
        core.launch(device.default_stream, config, kernel, result.data.ptr)
        device.sync()

    assert_in_order(clock, launch, result)


def test_numba_kernel_that_links_cuda(clock, monkeypatch):
    cuda = pytest.importorskip("numba.cuda")
    monkeypatch.setattr(cuda.config, "CUDA_NVRTC_EXTRA_SEARCH_PATHS", gputime.get_include())
    source = """#include <gputime.h>
    extern "C" __device__ int now(long long *ns) { return *ns = gputime_now_ns(), 0; }"""
    now = cuda.declare_device("now", "int64()", link=cuda.CUSource(source))

    def stamp(result):
        result[0] = now()

    with pytest.raises(gputime.Error, match="give cuda.jit a signature"):
        clock.attach(cuda.jit(stamp))
    kernel, result = clock.attach(cuda.jit("void(int64[:])")(stamp)), cuda.device_array(1, "i8")
    assert_in_order(clock, lambda: kernel[1, 1](result), result)


def test_triton_time(clock, torch, kernels):
    result = torch.zeros(3, dtype=torch.int64, device="cuda")
    assert_in_order(clock, lambda: kernels.stamp[(1,)](result, clock.address), result)
    assert 0 < result[1] < 1_000_000
    assert abs(int(clock.to_host_ns(result)[2]) - int(result[0])) < 2_000_000
    with pytest.raises(Exception, match="Clock.address"):
        kernels.stamp[(1,)](result, 0)


@pytest.mark.parametrize("kind", ["int32", "int64"])
def test_triton_waits(clock, torch, kernels, kind):
    def results(flag, comparison, limit_ns):
        out = torch.full((256,), -1, dtype=torch.int64, device="cuda")
        flag = torch.tensor([flag], dtype=getattr(torch, kind), device="cuda")
        kernels.wait[(2,)](out, flag, clock.address, limit_ns, comparison)
        return set(out.tolist())

    clock.reset_waits()
    assert results(5, ">=", 10**6) == results(6, ">=", 10**6) == {0}
    assert results(-1, ">=", 10**6) == {1}
    timeouts = clock.timeouts()
    assert sorted(timeout.detail for timeout in timeouts) == [0, 1]
    assert timeouts[0].file.endswith("triton_kernels.py")
    with open(kernels.__file__) as file:
        assert "gt.wait(" in file.readlines()[timeouts[0].line - 1]
    assert 10**6 <= timeouts[0].waited_ns < 10**8

    threading.Timer(0.05, clock.cancel_waits).start()
    assert results(4, ">=", 10**10) == {2}
    clock.reset_waits()


@pytest.mark.parametrize("capacity, ring", [(64, False), (4, False), (4, True)])
def test_triton_spans(clock, kernels, capacity, ring):
    with gputime.trace() as trace:
        kernels.rounds[(3,)](trace.buffer, trace.size, 5, capacity, ring, num_warps=2)
    spans = trace.spans()
    assert len(spans) + trace.dropped == 4 * 11
    assert {(span.block, span.thread) for span in spans} == {(0, 0), (0, 32), (2, 0), (2, 32)}
    assert {span.track for span in spans} == {"worker"}
    values = {span.value for span in spans if span.name == "inner é"}
    assert values == ({0, 2, 4} if capacity == 64 else {4} if ring else {0})
    assert all(trace.start_ns < span.start_ns <= span.end_ns < trace.end_ns for span in spans)


def test_spans_of_a_pipelined_loop_lie_under_its_kernel(clock, torch, kernels):
    a, b = (torch.randn(shape, device="cuda").half() for shape in [(64, 512), (512, 64)])
    c = torch.empty(64, 64, device="cuda")
    with gputime.trace() as trace, torch.profiler.profile() as profile:
        kernels.matmul[(1,)](a, b, c, 512, trace.buffer, trace.size)
    torch.testing.assert_close(c.cpu(), a.cpu().float() @ b.cpu().float(), atol=0.01, rtol=0)

    profile.export_chrome_trace("both.json.gz")
    with gzip.open("both.json.gz") as file:
        events = json.load(file)["traceEvents"]
    [kernel] = [event for event in events if event.get("cat") == "kernel"]
    steps = [event for event in events if event.get("name") == "step"]
    assert len(steps) == 4 * 8
    for step in steps:
        assert step["pid"] == kernel["pid"]
        assert -3 <= step["ts"] - kernel["ts"] <= kernel["dur"] - step["dur"] + 3


def test_checks_raise_at_their_own_line(cupy):
    source = """#line 1 "scale.cu"
    #include <gputime/check.h>
    extern "C" __global__ void scale() { GPUTIME_EXPECT_LT(threadIdx.x, 31u) << "why"; }"""
    kernel = gputime.watch(gputime.watch(cupy.RawKernel(source, "scale", options=INCLUDE)))
    kernel((1,), (32,), ())
    with pytest.raises(gputime.CheckError) as raised:
        gputime.check()
    [failure] = raised.value.failures
    assert failure[:4] == ("scale.cu", 2, (0, 0, 0), (31, 0, 0))
    assert (failure.values["threadIdx.x"], failure.message) == ("31", "why")
