"""`larmor run`, which needs no service."""

import contextlib
import json
import os
import signal
import subprocess

import pytest
from service_support import ENDLESS, wait_until

from support import LINEAR, NONLINEAR, Run, assert_same_to_rounding
from support.solver import TIMEOUT_SECONDS

PRECISE = NONLINEAR | {"HIPREC_FLAG": 1}


@contextlib.contextmanager
def endless(larmor, directory, ranks):
    """In a process group of its own, as a shell's foreground job is. Yields once it is stepping."""
    process = subprocess.Popen(
        # The tests themselves may run under nohup.
        ["env", "--default-signal", *larmor.command("run", directory, "-n", ranks, "--threads", 1)],
        env=larmor.env,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        wait_until(lambda: (directory / "out.cgyro.time").exists())
        wait_until(lambda: Run(directory).events_of("report"))
        yield process
    finally:
        process.kill()
        process.wait()


def test_several_ranks_give_the_answer_of_one(larmor, solve):
    directory = solve.prepare(PRECISE | {"KY": 0.5})
    flags = ["-n", 3, "--threads", 1, "--set", "KY=0.15", "--json", "--", "--grid", "1x3"]
    finished = json.loads(larmor("run", directory, *flags).stdout)
    assert (finished["outcome"], finished["summary"]["steps"]) == ("OUTCOME_COMPLETED", "40")
    assert Run(directory).events_of("started")[0]["processGrid"]["toroidal"] == 3
    assert_same_to_rounding(Run(directory), solve(PRECISE))


@pytest.mark.parametrize(
    ("ranks", "number"),
    [(1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGTERM), (1, signal.SIGHUP)],
)
def test_a_signal_stops_it_with_a_checkpoint(larmor, solve, ranks, number):
    directory = solve.prepare(ENDLESS | {"RESTART_STEP": 0})
    with endless(larmor, directory, ranks) as process:
        os.killpg(process.pid, number)
        assert process.wait(TIMEOUT_SECONDS) == 75
    run = Run(directory)
    (checkpoint,) = run.events_of("checkpoint")
    assert checkpoint["step"] == sum(batch["count"] for batch in run.events_of("steps"))

    end = checkpoint["simulatedTime"] + 20 * ENDLESS["DELTA_T"]
    larmor("run", directory, "--until", end, "--set", "RESTART_STEP=1000")
    assert_same_to_rounding(run, solve(ENDLESS, "--until", end))


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_solvers_check_can_be_passed_through(larmor, solve, ranks):
    directory = solve.prepare(NONLINEAR)
    printed = larmor("run", directory, "-n", ranks, "--", "--check", "--json").stdout
    assert json.loads(printed)["plan"]["ranks"] == ranks
    assert [path.name for path in directory.iterdir()] == ["input.cgyro"]


def test_check_foresees_what_run_does_with_the_same_flags(larmor, solve):
    directory = solve(LINEAR).directory
    changed = [directory, "--set", "KY=0.5", "--until", 2]
    for command in ("check", "run"):
        refused = larmor(command, *changed, check=False)
        assert (refused.returncode, "KY from 0.3 to 0.5" in refused.stderr) == (2, True)
    assert "starts again from t = 0 to 2" in larmor("check", *changed, "--start-again").stdout
    larmor("run", *changed, "--start-again")
    assert Run(directory / "earlier-001").summary["parameters"]["KY"] == 0.3
    larmor("run", directory, "--overwrite")
    assert [path.name for path in directory.glob("earlier-*")] == ["earlier-001"]
    assert larmor("run", directory, "--overwrite", "--start-again", check=False).returncode == 2
    larmor("plan", directory, "--set", "N_THETA=16", "--machine", "summit")


def test_the_solver_does_not_outlive_it_and_keeps_others_out(larmor, solve):
    directory = solve.prepare(ENDLESS)
    with endless(larmor, directory, 1) as process:
        assert larmor("run", directory, check=False).returncode == 4
        process.kill()
        (finished,) = wait_until(lambda: Run(directory).events_of("finished"))
    assert finished["outcome"] == "OUTCOME_STOPPED"


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [({"N_XI": 0}, 2, "N_XI"), ({"DELTA_T": 1.0, "MAX_TIME": 200, "PRINT_STEP": 1}, 3, "DELTA_T")],
)
def test_it_exits_with_the_solvers_status(larmor, solve, ranks, change, status, cause):
    done = larmor("run", solve.prepare(LINEAR | change), "-n", ranks, check=False)
    assert done.returncode == status
    assert cause in done.stderr


def test_a_launcher_that_starts_the_wrong_world_is_caught(larmor, solve, tmp_path):
    launcher = tmp_path / "launcher"
    launcher.write_text('#!/bin/sh\nshift 2\nexec "$@"\n')
    launcher.chmod(0o755)
    done = larmor("run", solve.prepare(LINEAR), "-n", 2, "--mpirun", launcher, check=False)
    assert done.returncode == 4
    assert "MPI finds 1 rank" in done.stderr
