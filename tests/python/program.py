"""Where the command line was built."""

import os
from pathlib import Path

PROGRAM = Path(os.environ.get("HEATBATH_BUILD", "build")).resolve() / "heatbath"
