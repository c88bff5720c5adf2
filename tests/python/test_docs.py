import itertools
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import PROGRAM

ROOT = Path(__file__).parents[2]
COMMANDS = ("denoise", "train", "ising", "potts", "mh", "infer", "inspect", "fit")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(root, page, monkeypatch):
    """A page's blocks run in turn, and share their names."""
    monkeypatch.chdir(root)
    blocks = re.findall(
        r"^```python\n(.*?)^```", (root / page).read_text(), re.DOTALL | re.MULTILINE
    )
    assert blocks
    names = {}
    for block in blocks:
        exec(compile(block, page, "exec"), names)


def commands_in(text):
    """The lines that start the program, with any launcher and prompt left off."""
    start = r"^(?:\$ |  |build/|mpirun -n \d+ )?"
    return [
        shlex.split(line, comments=True) for line in re.findall(start + "heatbath (.*)", text, re.M)
    ]


def shown_commands():
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    blocks = (
        re.findall(r"^```(?:sh|console)\n(.*?)^```", page.read_text(), re.S | re.M)
        for page in pages
    )
    helps = (subprocess.check_output([PROGRAM, name, "--help"], text=True) for name in COMMANDS)
    examples = [*itertools.chain(*blocks), *(text.split("Example:")[1] for text in helps)]
    return dict.fromkeys(tuple(line) for text in examples for line in commands_in(text))


def test_every_command_that_is_shown_runs(tmp_path, monkeypatch):
    """On stand-ins for the reader's own files, and for a moment only."""
    monkeypatch.chdir(tmp_path)
    Path("data").symlink_to(ROOT / "data")
    noise = np.random.default_rng(1).integers(100, 140, (72, 72), dtype=np.uint8)
    Path("noisy.pgm").write_bytes(b"P5 72 72 255\n" + noise.tobytes())
    for name in ("noisy.png", "shots/a.png", "photos/a.png"):
        Path(name).parent.mkdir(exist_ok=True)
        subprocess.run(
            [PROGRAM, "denoise", "noisy.pgm", name, "--time-limit", "0.01"], capture_output=True
        )
    Path("G22.txt").write_text("3 2\n1 2 1\n2 3 1\n")
    np.save("costs.npy", noise.reshape(18, 18, 16))
    commands = shown_commands()
    assert len(commands) > 30
    for command in commands:
        words = [word.replace("/*", "/a").replace("65536", "640") for word in command]
        if words[0] in set(COMMANDS) - {"inspect"} and "--help" not in words:
            at = words.index("--time-limit") if "--time-limit" in words else len(words)
            words[at : at + 2] = ["--time-limit", "0.05"]
        Path("run.ckpt").unlink(missing_ok=True)
        done = subprocess.run([PROGRAM, *words], capture_output=True, text=True)
        assert done.returncode in (0, 3), (words, done.stderr)


def test_includes_point_one_way():
    """A folder may include only those on later lines of the architecture page's list."""
    page = (ROOT / "docs/architecture.md").read_text()
    layers = re.search(r"Includes point one way.*?```\n(.*?)```", page, re.S)[1].splitlines()
    depth = {name: at for at, line in enumerate(layers) for name in line.split()}
    for source in [*ROOT.glob("host/*/**/*.[ch]pp"), *ROOT.glob("kernels/*/*.[ch]*")]:
        folder = "/".join(source.relative_to(ROOT).parts[:2])
        for included in re.findall(r'#include "((?:host|kernels)/\w+)/', source.read_text()):
            assert included == folder or depth[included] > depth[folder], (source, included)
