"""File names, variables' names and expressions stay text in every command's report."""

import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from program import PROGRAM

NAME = "'\"><evil>&lt;"

LINES = [
    f"denoise {NAME}.npy {NAME}.png --reference {NAME}.npy --mask {NAME}-mask.npy",
    f"denoise {NAME} {NAME}-clean",
    f"ising --shape 16 --beta 0.01 --couplings {NAME}-row.npy --sweeps 9",
    f"potts --unary {NAME}.npy --beta 1 --marginals {NAME}-out.npy --sweeps 9",
    f"potts --unary {NAME}.npy --beta 1 --map {NAME}-out.npy",
    "mh --log-density=-evil^2-x^2+(x<evil>x) --chains 16 --steps 99",
    f"mh --target normal --variables {NAME} --chains 16 --steps 99",
    f"inspect {NAME}.uai",
    f"infer {NAME}.uai --evidence {NAME}.uai.evid --samples {NAME}-out.csv",
    f"fit {NAME}.csv --structure {NAME}.uai --output {NAME}-out.uai",
]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("line", LINES)
def test_markup_stays_text(line, tmp_path, six, noisy):
    (tmp_path / NAME).mkdir()
    (tmp_path / NAME / f"{NAME}-broken.png").touch()
    (tmp_path / f"{NAME}.csv").write_text("0,0,0,0,0,0\n1,1,1,1,1,1\n")
    for suffix in ("", ".evid"):
        shutil.copy(f"{six}{suffix}", tmp_path / f"{NAME}.uai{suffix}")
    picture = noisy[:16, :16]
    arrays = {"": picture, f"/{NAME}": picture, "-row": picture[0], "-mask": np.eye(16) > 0}
    for ending, array in arrays.items():
        np.save(tmp_path / f"{NAME}{ending}.npy", array)

    words = [*line.split(), "--report", "page.html", "--seed", "1"]
    subprocess.run([PROGRAM, *words], cwd=tmp_path, check=False)
    page = Page(tmp_path / "page.html")
    assert "evil" not in page.tags
    if not line.startswith(("ising", "potts")):  # Their pages name no file.
        assert (NAME if NAME in line else "x<evil>x") in page.text
