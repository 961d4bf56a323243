"""What needs no GPU. The counter is the host's own clock, at a quarter of the rate and shifted."""

import array
import copy
import ctypes
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
import time

import gputime
import numpy
import pytest
from gputime import _library, _snippets

SHIFT = 2**63 + 12345  # So that ticks are negative as int64.


def ticks_at(ns):
    return ns // 4 + SHIFT


@pytest.fixture(scope="module")
def clock():
    with gputime.Clock(lambda: ticks_at(time.monotonic_ns()), hz=250_000_000) as clock:
        yield clock


def test_import_loads_no_framework_and_nothing_slow():
    code = "import sys; old = set(sys.modules); import gputime; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "gputime" in loaded
    assert not {"numpy", "pytest", "json", "subprocess", "tempfile", "dataclasses"} & set(loaded)


def test_structs_are_those_of_the_headers():
    lines = [f"#include <gputime/{name}.h>" for name in ("trace", "watch", "binding")]
    claims = [f"{_library.MOST_TIMEOUTS} == GPUTIME_MOST_TIMEOUTS"]
    claims += [f"{status.value} == GPUTIME_{status.name}" for status in gputime.Status]
    for name, kind in vars(_library).items():
        if name.startswith("gputime_"):
            claims.append(
                f"sizeof({name}{'' if hasattr(kind, '_fields_') or hasattr(kind, '_length_') else ' *'}) == {ctypes.sizeof(kind)}"
            )
            for field, _ in getattr(kind, "_fields_", ()):
                at = getattr(kind, field)
                claims.append(f"offsetof({name}, {field}) == {at.offset}")
                claims.append(f"sizeof((({name} *)0)->{field}) == {at.size}")
    assert len(claims) > 100
    lines += [f'_Static_assert({claim}, "{claim}");' for claim in claims]
    command = ["cc", "-fsyntax-only", "-xc", "-", f"-I{gputime.get_include()}"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)


def test_a_stamp_converts_to_within_the_bound(clock):
    clock.sync()
    ns = time.monotonic_ns()
    info = clock.info()
    assert abs(clock.to_host_ns(ticks_at(ns)) - ns) <= info.error_ns < 1_000_000
    assert info.reported_hz == info.frequency_hz == 250_000_000


def test_every_kind_of_array_converts_alike(clock):
    draw = random.Random(1)
    ticks = [ticks_at(time.monotonic_ns()) + draw.randrange(-(10**9), 10**9) for _ in range(60)]
    expected = [clock.to_host_ns(one) for one in ticks]
    unsigned = numpy.array(ticks, "u8")
    signed = unsigned.view("i8")
    for values in ticks, iter(ticks), array.array("Q", ticks), unsigned, signed, signed.tolist():
        assert clock.to_host_ns(values).tolist() == expected
    assert clock.to_host_ns(signed[0]) == clock.to_host_ns(int(signed[0])) == expected[0]
    assert unsigned.tolist() == ticks

    table = numpy.array(expected).reshape(6, 10).T[::2]
    assert clock.to_host_ns(unsigned.reshape(6, 10).T[::2]).tolist() == table.tolist()
    assert len(clock.to_host_ns([])) == len(clock.to_host_ns(unsigned[:0])) == 0


@pytest.mark.parametrize("kind", ["f8", "i4", ">u8", "O"])
def test_arrays_that_cannot_hold_stamps_are_refused(clock, kind):
    with pytest.raises(TypeError, match="int64 or uint64"):
        clock.to_host_ns(numpy.zeros(4, kind))


def test_numbers_that_are_no_stamps_are_refused(clock):
    for values in [1.5], [2**64], [-(2**63) - 1], array.array("d", [1]), b"12345678":
        with pytest.raises((TypeError, OverflowError)):
            clock.to_host_ns(values)


def test_the_time_of_an_unattached_kernel_is_an_error():
    assert gputime.stamps(numpy.array([1, 2])).tolist() == [1, 2]
    for values in numpy.array([1, 2**64 - 1], "u8"), numpy.array([1, -1]), [1, -1]:
        with pytest.raises(gputime.Error, match="stamp 1 .* attach the clock"):
            gputime.stamps(values)


def test_errors_name_their_causes(clock):
    with pytest.raises(gputime.Error) as raised:
        gputime.Clock(999)
    assert raised.value.status == gputime.Status.NO_DEVICE
    assert pickle.loads(pickle.dumps(raised.value)).status == gputime.Status.NO_DEVICE
    with pytest.raises(ValueError, match="device"):
        gputime.Clock(2**32)
    with pytest.raises(ZeroDivisionError):
        gputime.Clock(lambda: 1 // 0)
    with pytest.raises(gputime.Error, match="only a GPU's clock"):
        clock.address
    with pytest.raises(TypeError, match="holds no CUDA C"):
        clock.attach(print)
    with pytest.raises(gputime.Error, match="no shared library"):
        clock.attach(gputime)
    for use, header in (clock.attach, "gputime.h"), (gputime.watch, "gputime/check.h"):
        with pytest.raises(gputime.Error, match=f"does not use <{header}>"):
            use(numpy.random.mtrand)
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(clock)


def test_a_closed_clock_is_an_error():
    with gputime.Clock(time.monotonic_ns, hz=10**9) as clock:
        assert clock.page().startswith(b"\1GPUTIME")
    clock.close()
    for use in clock.sync, clock.info, clock.page, gputime.trace(clock=clock).__enter__:
        with pytest.raises(gputime.Error, match="closed"):
            use()


def test_an_empty_trace_saves_but_not_over_other_files(clock, tmp_path):
    path = tmp_path / "-a trace.json.gz"
    with gputime.trace(path, clock=clock, size=4096) as trace:
        assert trace.buffer
    assert not trace.buffer
    assert trace.spans() == trace.summary() == gputime.summarize(path) == []

    path.write_text("precious")
    with pytest.raises(gputime.Error, match="a trace"):
        trace.save(path)
    with pytest.raises(gputime.Error, match="a trace.json.gz"):
        gputime.summarize(path)
    assert path.read_text() == "precious"
    assert os.listdir(tmp_path) == [path.name]


def test_the_command_is_there():
    output = subprocess.check_output([sys.executable, "-m", "gputime", "--version"], text=True)
    assert output.startswith("gputime ")


@pytest.mark.skipif(not shutil.which("ptxas"), reason="there is no ptxas")
def test_snippets_assemble_in_a_kernel_with_the_same_names(tmp_path):
    names = re.findall(r"\.func (\w+)\(\)", _snippets.PTX)
    assert {"now_ns", "wait", "begin_span"} <= set(names)
    body = "".join(
        re.sub(r"\$(\d+)", r"%rd\1", _snippets.snippet(name, 9, "a $1 name").assembly) + "\n"
        for name in ["open_track", *[name for name in names if name != "open_track"] * 2]
    )
    start = ".version 6.3\n.target sm_70\n.address_size 64\n.entry k() {\n.reg .b64 %rd<16>;\n"
    (tmp_path / "k.ptx").write_text(f"{start}{body}ret;\n}}\n")
    subprocess.run(["ptxas", "-arch=sm_90", "k.ptx"], cwd=tmp_path, check=True)
