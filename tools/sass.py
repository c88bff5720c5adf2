"""Counts the registers and instructions of heatbath's CUDA kernels, and fails on a spill.

The counts are static: an instruction counts once, whether a branch skips it or a loop repeats it.
They show what a change costs without a GPU, and are no substitute for a timing.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

ARCHITECTURE = "sm_90"
MIX_LENGTH = 8

INSTRUCTION = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(@\S+ )?(\w+)([^;]*);")
RESOURCES = re.compile(r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+)")
JOB = re.compile(
    r"(?:sweep|chain)_kernelINS_\d+(\w+?)(?:ILi(\d)EE)?E(?:EEv|NS0_9BlockTeamILi(\d+))"
)


@dataclass(frozen=True)
class Instruction:
    address: int
    opcode: str
    operands: str
    is_conditional: bool


@dataclass(frozen=True)
class Code:
    """Consecutive instructions: a kernel, or the body of a loop."""

    instructions: list[Instruction]

    def __len__(self) -> int:
        return len(self.instructions)

    def opcodes(self) -> Counter[str]:
        return Counter(instruction.opcode for instruction in self.instructions)

    def mix(self) -> str:
        commonest = self.opcodes().most_common(MIX_LENGTH)
        return ", ".join(f"{count} {opcode}" for opcode, count in commonest)

    def loops(self) -> list["Code"]:
        """The loops inside, longest first. A loop runs from a backward branch's target to it."""
        index_of = {instruction.address: i for i, instruction in enumerate(self.instructions)}
        last_of: dict[int, int] = {}
        for last, instruction in enumerate(self.instructions):
            if instruction.opcode == "BRA":
                first = index_of.get(int(instruction.operands.split()[-1], 16), last)
                if first < last:
                    last_of[first] = last
        bodies = (Code(self.instructions[first : last + 1]) for first, last in last_of.items())
        return sorted((body for body in bodies if len(body) < len(self)), key=len, reverse=True)

    def shortest_path(self) -> int:
        """The fewest instructions from the first to the last, whichever way its branches go."""
        index_of = {instruction.address: i for i, instruction in enumerate(self.instructions)}
        to_end = [len(self)] * len(self) + [0]
        for i, instruction in reversed(list(enumerate(self.instructions))):
            ways = [to_end[i + 1]]
            if instruction.opcode == "BRA":
                target = index_of.get(int(instruction.operands.split()[-1], 16), i)
                if target > i:
                    ways = [to_end[target], *(ways if instruction.is_conditional else [])]
            to_end[i] = 1 + min(ways)
        return to_end[0]

    def loops_with(self, opcode: str) -> list["Code"]:
        return [loop for loop in self.loops() if opcode in loop.opcodes()]


@dataclass(frozen=True)
class Kernel:
    job: str
    registers: int
    stack_bytes: int  # Spilled registers, and arrays that could not be kept in registers.
    shared_bytes: int
    code: Code


def describe_storing_loop(code: Code, unit: str, rank: int = 0) -> list[str]:
    """For a kernel whose thread works one `unit` in each turn of a loop that stores."""
    loop = code.loops_with("STG")[rank]
    lines = [f"{len(loop)} for {unit}: {loop.mix()}"]
    lines += [f"  of them {len(inner)} in a loop, counted once" for inner in loop.loops()]
    return lines


def describe_ising_loops(code: Code) -> list[str]:
    """The shortest loop that stores twice is that of a simple strip with no signs."""
    loop = [loop for loop in code.loops() if loop.opcodes()["STG"] == 2][-1]
    return [f"{loop.shortest_path()} for 64 spins of a plain strip, without its inner loops"]


def describe_cauchy_loop(code: Code) -> list[str]:
    """The walk on the Cauchy density is the shortest loop that keeps draws."""
    loop = [loop for loop in code.loops_with("STG") if "DFMA" in loop.opcodes()][-1]
    return [
        f"{len(loop)} for two steps on Cauchy, with either noise and their draws: {loop.mix()}",
        f"  {loop.shortest_path()} for one uniform step and the random block that serves two",
    ]


def describe_pixel_loop(code: Code) -> list[str]:
    """A thread redraws one pixel between barriers, and draws normals for four at a time."""
    *_, outer, inner = code.loops_with("BAR")
    updates = inner.opcodes()["BAR"]
    if updates > 1:  # The four phases are unrolled, so their normals are in the same loop.
        return [f"{len(inner) / updates:.0f} for a pixel update; {updates} take {inner.mix()}"]
    normal = (len(outer) - len(inner)) / 4
    return [f"{len(inner) + normal:.0f} for a pixel update: {inner.mix()}; {normal:.0f} for noise"]


def describe_quadratic_loops(code: Code) -> list[str]:
    site = code.loops_with("STG")[-1]
    edges = [f"  {len(loop)} for up to 16 edges: {loop.mix()}" for loop in site.loops()]
    return [f"{site.shortest_path()} for a site of 8 chains, without its edges", *edges]


MAIN_LOOPS: dict[str, Callable[[Code], list[str]]] = {
    "Classic": describe_cauchy_loop,
    "DrawLabels": lambda code: describe_storing_loop(code, "a clique's label"),
    "DrawColourLabels": lambda code: describe_storing_loop(code, "a clique's labels"),
    "DrawPixels": describe_pixel_loop,
    "DrawSpins": lambda code: describe_storing_loop(code, "32 spins"),
    "DrawIsing<4>": describe_ising_loops,
    "DrawIsing<6>": describe_ising_loops,
    "DrawQuadratic<8>": describe_quadratic_loops,
    "DrawPotts": lambda code: describe_storing_loop(code, "4 sites, in all of its forms"),
    "DrawByCost": lambda code: describe_storing_loop(code, "4 sites, in all of its forms"),
}


def cuobjdump(option: str, binary: str) -> str:
    command = ["cuobjdump", option, "--gpu-architecture", ARCHITECTURE, binary]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def parse_code(listing: str) -> Code:
    found = INSTRUCTION.findall(listing)
    every = (Instruction(int(at, 16), op, rest, bool(test)) for at, test, op, rest in found)
    return Code([instruction for instruction in every if instruction.opcode != "NOP"])


def name_of(job: re.Match[str]) -> str:
    name = f"{job[1]}<{job[2]}>" if job[2] else job[1]
    return name if job[3] in (None, "128") else f"{name} in blocks of {job[3]}"


def read_kernels(binary: str) -> list[Kernel]:
    """The instances of sweep_kernel and chain_kernel, without Thrust's kernels."""
    functions = cuobjdump("--dump-sass", binary).split("Function : ")[1:]
    listings = dict(function.split(maxsplit=1) for function in functions)
    resources = RESOURCES.findall(cuobjdump("--dump-resource-usage", binary))
    return [
        Kernel(name_of(job), int(registers), int(stack), int(shared), parse_code(listings[symbol]))
        for symbol, registers, stack, shared in resources
        if (job := JOB.search(symbol))
    ]


def describe(kernel: Kernel) -> str:
    lines = [
        kernel.job,
        f"{kernel.registers} registers, {kernel.stack_bytes} bytes spilled, "
        f"{kernel.shared_bytes} bytes of shared memory",
        f"{len(kernel.code)} instructions in all: {kernel.code.mix()}",
    ]
    if kernel.job in MAIN_LOOPS:
        lines += MAIN_LOOPS[kernel.job](kernel.code)
    return "\n  ".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", nargs="+", help="object files or programs with kernels in them")
    binaries = parser.parse_args().binaries

    kernels = sorted((k for binary in binaries for k in read_kernels(binary)), key=lambda k: k.job)
    if not kernels:
        sys.exit(f"sass: {', '.join(binaries)} has none of heatbath's kernels for {ARCHITECTURE}")
    print(f"Static counts of {ARCHITECTURE} machine code, for one thread. They are not timings.")
    for kernel in kernels:
        print(f"\n{describe(kernel)}", flush=True)
    if spilling := [kernel.job for kernel in kernels if kernel.stack_bytes > 0]:
        sys.exit(f"sass: registers are spilled in {', '.join(spilling)}")


if __name__ == "__main__":
    main()
