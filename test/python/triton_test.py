"""What Triton's compiler makes of gputime.triton. It needs no GPU."""

import gputime.triton as gt
import pytest
import triton
import triton.language as tl
import triton_kernels as kernels
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


def ptx_of(kernel, types, gpu=90, **constants):
    signature = dict(zip(kernel.arg_names, types.split() + ["constexpr"] * len(constants)))
    aligned = {(i,): [["tt.divisibility", 16]] for i in range(len(types.split()))}
    source = ASTSource(kernel, signature, constants, aligned)
    return triton.compile(source, target=GPUTarget("cuda", gpu, 32)).asm["ptx"]


@pytest.mark.parametrize("gpu", [75, 80, 90])
def test_everything_is_inlined(gpu):
    for ptx in (
        ptx_of(kernels.stamp, "*i64 i64", gpu),
        ptx_of(kernels.wait, "*i64 *i32 i64 i32", gpu, COMPARISON=">="),
        ptx_of(kernels.rounds, "i64 i32 i32", gpu, CAPACITY=8, RING=True),
    ):
        assert "%globaltimer" in ptx
        assert ".func" not in ptx


def test_a_loop_with_spans_is_still_pipelined():
    assert "cp.async" in ptx_of(kernels.matmul, "*fp16 *fp16 *fp32 i32 i64 i32")


@triton.jit
def no_track():
    gt.mark("lost")


@triton.jit
def two_tracks(buffer):
    with gt.track(buffer, 64, 1):
        pass
    with gt.track(buffer, 64, 1):
        pass


@triton.jit
def block_as_value(buffer):
    with gt.track(buffer, 64, 1):
        gt.mark("block", tl.arange(0, 32))


@pytest.mark.parametrize(
    "kernel, types, constants, cause",
    [
        (kernels.stamp, "*i64 i32", {}, "Clock.address"),
        (kernels.stamp, "*i64 *i64", {}, "Clock.address"),
        (kernels.wait, "*i64 *fp32 i64 i32", {"COMPARISON": "<"}, "int32 or an int64"),
        (kernels.wait, "*i64 *i32 i64 i32", {"COMPARISON": "="}, "must be one of"),
        (kernels.wait, "*i64 *i32 i64 fp32", {"COMPARISON": "<"}, "not blocks or floats"),
        (block_as_value, "i64", {}, "not blocks or floats"),
        (no_track, "", {}, "exactly_one_gputime_track"),
        (two_tracks, "i64", {}, "exactly_one_gputime_track"),
    ],
)
def test_misuse_is_named(kernel, types, constants, cause):
    with pytest.raises(triton.TritonError, match=cause):
        ptx_of(kernel, types, **constants)


def test_the_cache_tells_versions_apart(monkeypatch):
    for kernel in kernels.stamp, kernels.matmul:
        key = triton.jit(kernel.fn).cache_key
        with monkeypatch.context() as patch:
            patch.setattr(gt._version, "hash", "another")
            assert triton.jit(kernel.fn).cache_key != key
