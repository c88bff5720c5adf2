import re

import pytest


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
