"""A scan's point whose launcher ends before it has started the solver."""

import os
import shutil

import pytest
from scan_support import all_starts, statuses

from support import NONLINEAR

LAUNCHER = """#!/bin/sh
if [ "$1" != --version ]; then
  echo launch >>"$0.log"
  [ "$(wc -l <"$0.log")" -gt {failures} ] || exit 1
fi
exec {mpirun} "$@"
"""


@pytest.mark.parametrize(
    ("failures", "launches", "status", "exit_status"),
    [(0, 1, "unconverged", 0), (1, 2, "unconverged", 0), (2, 2, "failed", 1)],
)
def test_it_is_launched_once_more(larmor, solve, tmp_path, failures, launches, status, exit_status):
    launcher = tmp_path / "mpirun"
    launcher.write_text(LAUNCHER.format(failures=failures, mpirun=shutil.which("mpirun")))
    launcher.chmod(0o755)
    directory = solve.prepare(NONLINEAR)
    flags = ["--vary", "DLNTDR_1=2", "-n", 2, "--threads", 1, "--cores", 2]
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = larmor("scan", directory, *flags, env=path, check=False)
    assert (done.returncode, statuses(directory / "scan")) == (exit_status, [status])
    assert (tmp_path / "mpirun.log").read_text().count("launch") == launches
    assert all_starts(directory / "scan") == {"DLNTDR_1=2": launches - failures}
