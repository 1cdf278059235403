"""The quick GPU check names tests and a checksum that live elsewhere. These find a name that has
gone stale, before someone finds it on a GPU host."""

import subprocess
from pathlib import Path

from support import REPOSITORY, Solver


def gpu_check(build: Path, logs: Path, *words: str) -> subprocess.CompletedProcess[str]:
    flags = ["--backend", "cpu", "--build", str(build), "--logs", str(logs), "--jobs", "1"]
    command = [str(REPOSITORY / "scripts/gpu-check"), *flags, *words]
    return subprocess.run(command, capture_output=True, text=True)


def unit_tests(folder: Path, script: str) -> Path:
    program = folder / "bin/larmor-tests"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return folder


def test_every_chosen_suite_exists(solve: Solver, tmp_path: Path) -> None:
    real = solve.program.with_name("larmor-tests")
    build = unit_tests(tmp_path, f'exec "{real}" --gtest_list_tests "$@"')
    done = gpu_check(build, tmp_path, "kernels")
    assert done.returncode == 0, done.stdout


def test_a_suite_that_does_not_exist_fails(solve: Solver, tmp_path: Path) -> None:
    real = solve.program.with_name("larmor-tests")
    build = unit_tests(tmp_path, f'"{real}" --gtest_list_tests "$@" | grep -v FieldSolver')
    done = gpu_check(build, tmp_path, "kernels")
    assert done.returncode == 1
    assert "no unit test's suite begins with FieldSolver" in done.stdout


def test_the_chosen_resumes_pass(solve: Solver, tmp_path: Path) -> None:
    done = gpu_check(solve.program.parents[1], tmp_path, "resume")
    assert done.returncode == 0, done.stdout


def test_another_grid_fails_against_the_published_checksum(solve: Solver, tmp_path: Path) -> None:
    coarse = ["N_RADIAL=12", "N_TOROIDAL=2", "N_THETA=4", "N_XI=4", "N_ENERGY=2"]
    done = gpu_check(
        solve.program.parents[1],
        tmp_path,
        "checksum",
        *(w for key in coarse for w in ("--set", key)),
    )
    assert done.returncode == 1
    assert ", 1 within " in done.stdout
