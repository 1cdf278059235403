"""Which stages .ci/run and .ci/reference take. Each program that they call is a stand-in."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import REPOSITORY

ALWAYS = ["make", "scripts/setup", "scripts/conda-tool", ".ci/static"]
WITH_REFERENCE = [
    "build/bin/larmor-reference-tests",
    ".ci/reference-modes.py",
    ".ci/conform-ranks",
    ".ci/conform-mpi",
    ".ci/conform-service",
    ".ci/bench-decks",
    ".venv/bin/python",
]


def stand_in(path: Path, status: int = 0) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "ran {path.name} $1"\nexit {status}\n')
    path.chmod(0o755)


@pytest.fixture
def clone(tmp_path: Path) -> Path:
    for name in ALWAYS + WITH_REFERENCE:
        stand_in(tmp_path / "clone" / name)
    for script in [".ci/run", ".ci/reference"]:
        shutil.copy(REPOSITORY / script, tmp_path / "clone/.ci")
    return tmp_path / "clone"


def add_reference(clone: Path, status: int = 0) -> None:
    stand_in(clone / "../shared/tools/conform", status)
    (clone / "../shared/reference").mkdir()


def ci_run(clone: Path, ci: str) -> subprocess.CompletedProcess[str]:
    env = os.environ | {"CI": ci, "PATH": f"{clone}:{os.environ['PATH']}"}
    return subprocess.run([clone / ".ci/run"], env=env, capture_output=True, text=True)


@pytest.mark.parametrize("ci", ["", "true"])
def test_every_stage_runs_where_the_reference_is(clone: Path, ci: str) -> None:
    add_reference(clone)
    done = ci_run(clone, ci)
    assert done.returncode == 0
    for name in [*ALWAYS, *WITH_REFERENCE, "conform"]:
        assert f"ran {Path(name).name} " in done.stdout
    assert "left out" not in done.stdout.lower()


def test_a_reference_stage_that_fails_ends_the_run(clone: Path) -> None:
    add_reference(clone, status=1)
    done = ci_run(clone, ci="")
    assert done.returncode == 1
    assert "Passed" not in done.stdout


@pytest.mark.parametrize("job", [".ci/static", "make test-install"])
def test_a_background_job_that_fails_is_shown_and_ends_the_run(clone: Path, job: str) -> None:
    program, _, word = job.partition(" ")
    (clone / program).write_text(f'#!/bin/sh\n[ "$1" != "{word}" ] || {{ echo why; exit 3; }}\n')
    done = ci_run(clone, ci="")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (3, "why")


def test_a_run_by_hand_names_what_it_leaves_out_and_goes_on(clone: Path) -> None:
    done = ci_run(clone, ci="")
    assert done.returncode == 0
    assert "ran make test-cluster" in done.stdout
    assert "comparisons with CGYRO are left out" in done.stdout.partition("== Passed")[2]
    for name in WITH_REFERENCE:
        assert f"ran {Path(name).name} " not in done.stdout


def test_ci_fails_at_once_without_the_reference(clone: Path) -> None:
    done = ci_run(clone, ci="true")
    assert (done.returncode, done.stdout) == (1, "")
    assert "../shared" in done.stderr
