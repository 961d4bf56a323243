"""Turns the functions of snippets.c, as clang compiled them, into inline assembly for LLVM."""

import re
from typing import NamedTuple

from ._library import PREFIX

with open(f"{PREFIX}/snippets.ptx", encoding="utf-8") as file:
    PTX = file.read()

# gputime_arch_keep()'s mask for a clock's address. Outside the assembly, it can leave a loop.
KEEP = 0x7FFFFFFFFFFFFFF0


class Snippet(NamedTuple):
    """One statement. Its operands all have 64 bits, and the outputs come first."""

    assembly: str
    constraints: str
    outputs: int


def snippet(name: str, inputs: int, text: str | None = None) -> Snippet:
    """The function of that name, with `text` for its string. It has at least one output."""
    body = PTX.split(f" {name}()", 1)[1].split("\n{\n", 1)[1].split("\n}\n", 1)[0]
    outputs = len(set(re.findall(r"\bOUT_\d+", body))) or 1
    kernel_wide = "".join(re.findall(r"KERNEL_WIDE(.*\n)", body))
    body = re.sub(r"(//|KERNEL_WIDE).*", "", body)

    # The kernel's own registers and labels have the same names as these.
    body = re.sub(r"%(p|rs|r|rd|f|fd)(?=[<\d])", r"%gputime_\1", body).replace("$L__", "gputime_")
    body = re.sub(r"\bOUT_(\d+)", r"$\1", body)
    body = re.sub(r"\bIN_(\d+)", lambda found: f"${outputs + int(found[1])}", body)
    body = re.sub(r"\bret;", "bra gputime_end;", body)
    if text is not None:
        data = ",".join(map(str, text.encode() + b"\0"))
        body = f".global .b8 gputime_text[] = {{{data}}};\n{body}"
    constraints = ",".join(["=l"] * outputs + ["l"] * inputs)
    return Snippet(f"{kernel_wide}{{\n{body}\ngputime_end:\n}}", constraints, outputs)
