#!/usr/bin/env python3
"""Compares EIGEN_MODES with the reference results' growing modes.

    .ci/reference-modes.py SOLVER CASE...

A case is a folder with input.cgyro and modes.json, which lists the modes fastest first.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def agrees(solver: str, case: Path) -> bool:
    expected = json.loads((case / "modes.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(case / "input.cgyro", folder)
        command = [solver, folder, "--set", f"EIGEN_MODES={len(expected)}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        found = json.loads(Path(folder, "summary.json").read_text())["eigenvalues"]

    is_right = len(found) == len(expected)
    for ours, theirs in zip(found, expected, strict=False):
        value, wanted = (complex(m["frequency"], m["growthRate"]) for m in (ours, theirs))
        is_right &= abs(value - wanted) <= 1e-3 * abs(wanted) + 2 * theirs["uncertainty"]
    print("ok  " if is_right else f"FAIL {found}", case.name, flush=True)
    return is_right


if __name__ == "__main__":
    results = [agrees(sys.argv[1], Path(case)) for case in sys.argv[2:]]
    sys.exit(0 if results and all(results) else 1)
