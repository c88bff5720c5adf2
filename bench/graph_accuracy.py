"""Scores `heatbath infer --method gibbs` on UAI models whose exact answers are known.

Beside each NAME.uai lie NAME.uai.evid, NAME.uai.MAR and NAME.uai.PR. Other options go to heatbath.
"""

import argparse
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any


def marginal_error(model: Path, marginals: list[list[float]]) -> float:
    """The mean over the variables of their largest error."""
    exact = iter(Path(f"{model}.MAR").read_text().split()[2:])
    return statistics.mean(
        max(abs(found[state] - float(next(exact))) for state in range(int(next(exact))))
        for found in marginals
    )


def score(command: list[str], model: Path, task: str) -> str:
    words = [*command, str(model), "--evidence", f"{model}.evid", "--task", task]
    run = subprocess.run(words, stdout=subprocess.PIPE, check=False)
    result: Any = json.loads(run.stdout)
    if task == "mar":
        error = marginal_error(model, result["marginals"])
    else:
        error = abs(result["log10_z"] - float(Path(f"{model}.PR").read_text().split()[1]))
    return f"{error:>10.4f}{result['error']:>8.4f}{run.returncode:>7}{result['seconds']:>8.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heatbath", help="the program")
    parser.add_argument("folder", type=Path)
    arguments, options = parser.parse_known_args()
    command = [arguments.heatbath, "infer", "--method", "gibbs", "--json", *options]
    columns = f"{'stated':>8}{'status':>7}{'seconds':>8}"
    print(f"{'':<24}{'marginals':>10}{columns}{'log10 Z':>10}{columns}")
    for model in sorted(arguments.folder.glob("*.uai")):
        row = "".join(score(command, model, task) for task in ("mar", "pr"))
        print(f"{model.stem:<24}{row}", flush=True)


if __name__ == "__main__":
    main()
