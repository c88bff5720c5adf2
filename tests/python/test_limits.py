"""docs/limits.md: what is too large, and headers that promise more than their files hold."""

import resource
import struct
import subprocess
import zlib

import numpy as np
import pytest
from program import PROGRAM

import heatbath

SIDE = 2**14  # Of the largest square picture, which at 32 bytes a pixel would take 8 GiB.


def npy(*shape, kind="<f8", values=8):
    header = repr({"descr": kind, "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(values)


def png(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 16, 6, 0, 0, 0)
    bodies = header, b"IDAT" + zlib.compress(bytes(99)), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


def jpeg(width, height):
    """A progressive one, for which libjpeg keeps every coefficient."""
    frame = struct.pack(">HHBHHB", 0xFFC2, 11, 8, height, width, 1) + b"\1\x11\0"
    return b"\xff\xd8" + frame + b"\xff\xda\0\x08\1\1\0\0\0\0" + bytes(99) + b"\xff\xd9"


def tiff(width, height, *, compression=1, tile=None, pages=1, values=b"\0"):
    """Of RGBA doubles. Every page has the same values."""
    tags = {256: width, 257: height, 258: 64, 259: compression, 262: 2, 277: 4, 339: 3}
    if tile:
        tags |= {322: tile, 323: tile, 324: 8, 325: len(values)}
    else:
        tags |= {273: 8, 279: len(values)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    file = b"II*\0" + struct.pack("<I", 8 + len(values)) + values
    for left in reversed(range(pages)):
        file += struct.pack("<H", len(tags)) + entries
        file += struct.pack("<I", len(file) + 4 if left else 0)
    return file


def bmp(width, height):
    return b"BM" + struct.pack("<IIIIiiHH", 99, 0, 54, 40, width, height, 1, 32) + bytes(69)


def webp(side, size):
    picture = b"\x2f" + struct.pack("<I", (side - 1) * (1 + SIDE)) + b"\xff" * 15
    return b"RIFF" + struct.pack("<I", size + 12) + b"WEBPVP8L" + struct.pack("<I", size) + picture


def checkpoint(total, count):
    def piece(name, *numbers):
        header = struct.pack("<60sHHQQQI", name, ord("u"), 1, *numbers, 0)
        return header + struct.pack("<I", zlib.crc32(header))

    pieces = piece(b"fact/job", total, 0, count) + piece(b"end", 1, 0, 0)
    return b"heatbath checkpoint\r\n\x1a\n\1" + pieces


DENOISE = "denoise file.npy out.npy"
INSPECT = "inspect file.npy"
PRIOR = "denoise {data}/noisy/camera.png out.png --prior file.npy"
RESUME = "ising --shape 4 --beta 1 --checkpoint file.npy"
PRIOR_START = '{"format": "heatbath prior", "version": 1, "grey": {"components": [], "links": '
TOO_SHORT = "too short for the"

PAST_A_LIMIT = {
    "npy pixels": (DENOISE, npy(1, 2**24 + 1, kind="|u1", values=2**24 + 1), "at most 16777216"),
    "png side": (DENOISE, png(2**24 + 1, 1), "at most 16777216 pixels long"),
    "png pixels": (DENOISE, png(15790321, 17), "1 to 268435456 pixels"),
    "jpeg pixels": (DENOISE, jpeg(SIDE + 1, SIDE), "1 to 268435456 pixels"),
    "tiff pixels": (DENOISE, tiff(SIDE, SIDE + 1), "1 to 268435456 pixels"),
    "tiff side": (DENOISE, tiff(2**24 + 1, 1), "at most 16777216 pixels long"),
    "bmp pixels": (DENOISE, bmp(SIDE, -SIDE - 1), "1 to 268435456 pixels"),
    "pnm pixels": (DENOISE, f"P5 {2**40} {2**40} 255\n", "1 to 268435456 pixels"),
    "axis": (f"ising --beta 1 --shape {2**30 + 1}", "", "2^30 long"),
    "sites": (f"ising --beta 1 --shape {2**20 + 1}x{2**20}", "", "2^40 sites"),
    "lattices": (f"potts --beta 1 --states 3 --shape {2**19 + 2}x{2**18}", "", "128 GiB"),
    "clusters": ("ising --beta 1 --shape 65536x65536 --algorithm swendsen-wang", "", "2^32 sites"),
    "memory": (f"ising --beta 1 --shape {2**18}x{2**18}", "", "GiB of memory"),
    "labels": ("potts --beta 1 --shape 4 --states 257", "", "2 to 256"),
    "unary labels": ("potts --beta 1 --unary file.npy", npy(1, 257, values=8 * 257), "256 labels"),
    "betas": ("ising --shape 4 --beta 1" + ",1" * 1024, "", "1 to 1024"),
    "uai variables": (INSPECT, f"MARKOV {2**24 + 1}", "1 to 16777216"),
    "coo variables": (INSPECT, f"0 {2**24} 1", "0 to 16777215"),
    "qbsolv variables": (INSPECT, f"p qubo 0 {2**24 + 1} 0 0", "1 to 16777216"),
    "gset variables": (INSPECT, f"{2**24 + 1} 0", "1 to 16777216"),
    "states": (INSPECT, f"MARKOV 1 {2**24 + 1} 0", "1 to 16777216"),
    "sampled states": ("infer file.npy --method gibbs", "MARKOV 1 65537 0", "at most 65536 states"),
    "all states": ("infer file.npy", "MARKOV 99" + f" {2**24}" * 99 + " 0", "GiB of memory"),
    "scope": (INSPECT, "MARKOV 1 2 1 1025", "0 to 1024"),
    "table": (INSPECT, "MARKOV 2 1025 1047553 1 2 0 1", "at most 1073741824 entries"),
    "depth": ("mh --log-density " + "(" * 100 + "x" + ")" * 100, "", "100 levels"),
    "operations": ("mh --log-density x" + "+x" * 20_000, "", "20000 operations"),
    "variables": ("mh --log-density " + "+".join(f"x{i}" for i in range(33)), "", "32 variables"),
    "prior": (PRIOR, "[" * (2**22 + 1), "larger than 4 MiB"),
}

PROMISES = {
    "npy picture": (DENOISE, npy(SIDE, SIDE, 3), "holds 1 of its 805306368 values"),
    "npy header": (DENOISE, b"\x93NUMPY\2\0\xff\xff\xff\xff{", "cut short, within its header"),
    "npy shape": (DENOISE, npy(2**32, 2**32), "too large for any array"),
    "npy couplings": ("ising --beta 1 --shape 4 --couplings file.npy", npy(2**40), "holds 1 of"),
    "npy samples": ("fit file.npy --structure {six} --output out.uai", npy(2**40, 6), "holds 1 of"),
    "png": (DENOISE, png(SIDE, SIDE), TOO_SHORT),
    "png chunk": (DENOISE, png(1, 1)[:33] + b"\x7f\xff\xff\xfftEXt", "cut off"),
    "jpeg": (DENOISE, jpeg(SIDE, SIDE), TOO_SHORT),
    **{
        f"tiff {name}": (DENOISE, tiff(SIDE, SIDE, compression=code), TOO_SHORT)
        for name, code in {"plain": 1, "lzw": 5, "deflate": 8, "zstandard": 50000}.items()
    },
    "tiff tile": (DENOISE, tiff(1, 1, compression=8, tile=SIDE), TOO_SHORT),
    "tiff pages": (DENOISE, tiff(256, 256, pages=9999, values=bytes(2**21)), TOO_SHORT),
    "bmp": (DENOISE, bmp(SIDE, SIDE), TOO_SHORT),
    **{f"pnm {k}": (DENOISE, f"P{k} {SIDE} {SIDE} 65535\n1 1", TOO_SHORT) for k in range(1, 7)},
    "webp pixels": (DENOISE, webp(SIDE - 1, 20), "cut off or damaged"),
    "webp chunk": (DENOISE, webp(1, 2**32 - 99), "cut off or damaged"),
    "uai variables": (INSPECT, f"MARKOV {2**24} 2", "more than the rest of the file holds"),
    "uai factors": (INSPECT, f"MARKOV 1 2 {2**31 - 1}", "more than the rest of the file holds"),
    "uai table": (INSPECT, f"MARKOV 2 {2**15} {2**15} 1 2 0 1 {2**30} 1", "more than the rest"),
    "qbsolv": (INSPECT, f"p qubo 0 {2**24} 0 {2**31 - 1}\n0 1 1", "promises 2147483647 couplers"),
    "gset": (INSPECT, f"{2**24} {2**31 - 1}\n1 2 1", "promises 2147483647 edges"),
    "evidence": ("infer {six} --evidence file.npy", f"{2**31 - 1} 0 1", "needs 4294967294 numbers"),
    "prior cut off": (PRIOR, PRIOR_START + "[" * 2**20, "breaks off"),
    "prior nested": (PRIOR, PRIOR_START + "[" * 2**19 + "]" * 2**19 + "}}", "not array"),
    "checkpoint array": (RESUME, checkpoint(2**60, 0), "'fact/job' is not whole"),
    "checkpoint piece": (RESUME, checkpoint(2**60, 2**60), "damaged at byte 24"),
    "checkpoint end": (RESUME, checkpoint(2**22, 2**22), "its end is missing"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


@pytest.fixture
def expect_refusal(tmp_path, root, six):
    def expect(line, contents, cause):
        (tmp_path / "file.npy").write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        words = [word.format(data=root / "data", six=six) for word in line.split()]
        ended = subprocess.run(
            [PROGRAM, *words], cwd=tmp_path, capture_output=True, text=True, preexec_fn=cap_memory
        )
        assert cause in ended.stderr
        assert ended.returncode == 2

    return expect


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_what_is_just_past_a_limit_is_refused(name, expect_refusal):
    expect_refusal(*PAST_A_LIMIT[name])


@pytest.mark.parametrize("name", PROMISES)
def test_a_header_that_promises_too_much_is_refused(name, expect_refusal):
    expect_refusal(*PROMISES[name])


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int8])
def test_a_huge_broadcast_is_refused_before_it_is_read(kind):
    shape = (2**20, 2**20)
    with pytest.raises(heatbath.InputError, match="GiB of memory"):
        heatbath.ising(shape, 1, couplings=np.broadcast_to(kind(1), (*shape, 2)))
    with pytest.raises(heatbath.InputError, match="GiB of memory"):
        heatbath.potts(beta=1, unary=np.broadcast_to(kind(1), (*shape, 2)))
