"""A scan's linear points, which share a solver process."""

import json
import os
import re
import signal
from pathlib import Path

import pytest
from scan_support import PACED, is_stepping, scanning, starts, statuses
from service_support import Larmor, Service, wait_until

from support import LINEAR, NONLINEAR, Run
from support.solver import TIMEOUT_SECONDS, Solver

TWO_ENDLESS = ["--vary", "KY=0.2,0.3", "--set", "FREQ_TOL=0"]


def solver_in(directory: Path) -> int:
    """The pid of the one that is stepping there."""
    wait_until(lambda: is_stepping(directory))
    inode = (directory / "larmor.lock").stat().st_ino
    locks = Path("/proc/locks").read_text()
    (pid,) = re.findall(rf"FLOCK +ADVISORY +WRITE (\d+) \w+:\w+:{inode} ", locks)
    return int(pid)


def solver_starts(larmor: Larmor, directory: Path, *flags: object) -> list[str]:
    """The command line of each solver that a scan starts."""
    calls, logging = directory / "calls", directory / "solver"
    logging.write_text(f'#!/bin/sh\necho "$@" >>"{calls}"\nexec "{larmor.solve.program}" "$@"\n')
    logging.chmod(0o755)
    larmor("scan", directory, *flags, "--solver", logging, env={"GOMAXPROCS": "2"})
    return calls.read_text().splitlines()


def test_linear_points_cost_no_process_each(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(LINEAR | {"MAX_TIME": 0.4})
    calls = solver_starts(larmor, directory, "--vary", "KY=0.1:1:20")
    assert statuses(directory / "scan") == ["unconverged"] * 20
    assert sum("--pack" in call for call in calls) == 1
    assert not any("points/" in call or "--check" in call for call in calls)
    assert sum("--serve-checks" in call for call in calls) <= 2
    assert not list(directory.glob("scan/points/*/.turn*"))


def test_a_quick_point_skips_checkpoints_but_for_its_last(larmor: Larmor, solve: Solver) -> None:
    deck = LINEAR | {"RESTART_STEP": 1}
    directory, alone = solve.prepare(deck), solve(deck, env={"OMP_NUM_THREADS": "1"})
    larmor("scan", directory, "--vary", "KY=0.3")
    point = Run(directory / "scan/points/KY=0.3")
    assert len(point.events_of("checkpoint")) < len(alone.events_of("checkpoint"))
    for name in ("bin.cgyro.restart", "bin.larmor.restart", "bin.cgyro.phib", "out.cgyro.freq"):
        assert (point.directory / name).read_bytes() == (alone.directory / name).read_bytes()


def test_nonlinear_points_have_their_own(larmor: Larmor, solve: Solver) -> None:
    calls = solver_starts(larmor, solve.prepare(NONLINEAR), "--vary", "Q=1.5,2")
    assert sum("points/" in call for call in calls) == 2


@pytest.mark.parametrize("line", ["N_THETA=-1", "Q=two", "a stray line"])
def test_a_mistake_in_the_deck_is_refused_after_one_check(
    larmor: Larmor, solve: Solver, line: str
) -> None:
    directory = solve.prepare(LINEAR)
    with (directory / "input.cgyro").open("a") as deck:
        print(line, file=deck)
    requests, logging = directory / "requests", directory / "solver"
    logging.write_text(f'#!/bin/sh\ntee -a "{requests}" | "{solve.program}" "$@"\n')
    logging.chmod(0o755)
    done = larmor("scan", directory, "--vary", "KY=0.1:1:500", "--solver", logging, check=False)
    assert (done.returncode, "no point can run" in done.stderr) == (2, True)
    assert requests.read_bytes().count(b"--backend") == 1


def test_points_go_on_apart_when_their_solver_is_killed(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(PACED)
    one, other = (directory / f"scan/points/KY={ky}" for ky in (0.2, 0.3))
    with scanning(larmor, directory, *TWO_ENDLESS) as process:
        assert solver_in(one) == solver_in(other)
        os.kill(solver_in(one), signal.SIGKILL)
        wait_until(lambda: starts(one) == starts(other) == 2)
        survivor = solver_in(other)
        os.kill(solver_in(one), signal.SIGKILL)
        wait_until(lambda: statuses(directory / "scan")[0] == "failed")
        assert solver_in(other) == survivor
        process.terminate()
        assert process.wait(TIMEOUT_SECONDS) == 75
    assert statuses(directory / "scan") == ["failed", "stopped"]
    assert not Path(f"/proc/{survivor}").exists()


def test_a_later_service_cancels_one_point_and_outlasts_a_crash(service: Service) -> None:
    scan_id = service.submit(PACED, *TWO_ENDLESS)
    points = json.loads(service.larmor("get", scan_id, "--json").stdout)["points"]
    cancelled, crashed = (point["job"].removeprefix("jobs/") for point in points)
    shared = solver_in(service.directory(cancelled))
    assert solver_in(service.directory(crashed)) == shared
    service.kill()
    service.start()

    service.larmor("cancel", cancelled)
    service.wait(cancelled, "cancelled")
    assert Run(service.directory(cancelled)).finished["outcome"] == "OUTCOME_STOPPED"
    assert (starts(service.directory(crashed)), service.processes()) == (1, [shared])

    os.kill(shared, signal.SIGKILL)
    wait_until(lambda: starts(service.directory(crashed)) == 2)
    assert [solver_in(service.directory(crashed))] == service.processes(crashed)
    service.larmor("delete", scan_id, "--force")
