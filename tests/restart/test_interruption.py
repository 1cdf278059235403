"""Signals, kills and a second solver."""

import contextlib
import fcntl
import itertools
import random
import shutil
import signal
import time
from pathlib import Path

import pytest
from restart_support import (
    DECKS,
    PLAIN,
    RESTART,
    SHEARED,
    SIDECAR,
    TAG,
    assert_same_results,
    contents,
)

from support import NEVER, Attempt, Run, assert_same_to_rounding


def launch(solve, directory, *args):
    return Attempt(solve.command(directory, "--until", NEVER, *args), directory)


def past_every_attempt(directory):
    return max(report["simulatedTime"] for report in Run(directory).events_of("report")) + 0.15


def finish_and_compare(solve, directory, deck):
    end = past_every_attempt(directory)
    assert_same_results(solve.again(directory, "--until", end), solve(deck, "--until", end))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1, signal.SIGINT])
def test_signal_stops_the_run_with_a_checkpoint(solve, number):
    deck = SHEARED | {"RESTART_STEP": 0}
    directory = solve.prepare(deck)
    with launch(solve, directory) as attempt:
        attempt.wait_for("report")
        assert attempt.stop(number) == 75
    run = Run(directory)
    assert (run.finished["outcome"], run.finished["exitStatus"]) == ("OUTCOME_STOPPED", 75)
    steps = sum(batch["count"] for batch in run.events_of("steps"))
    assert [saved["step"] for saved in run.events_of("checkpoint")] == [steps]

    (directory / "input.cgyro").write_text(run.text("input.cgyro") + "RESTART_STEP=1000\n")
    finish_and_compare(solve, directory, SHEARED)


@pytest.mark.parametrize(("disposition", "stops"), [("default", True), ("ignore", False)])
def test_a_hangup_stops_the_run_except_under_nohup(solve, disposition, stops):
    directory = solve.prepare(PLAIN | {"RESTART_STEP": 0})
    command = ["env", f"--{disposition}-signal=HUP", *solve.command(directory, "--until", NEVER)]
    with Attempt(command, directory) as attempt:
        attempt.wait_for("report")
        attempt.process.send_signal(signal.SIGHUP)
        if stops:
            assert attempt.wait() == 75
        else:
            attempt.wait_for("report", len(Run(directory).events_of("report")) + 3)
    assert (directory / RESTART).exists() == stops


def test_interrupted_run_keeps_its_end(solve):
    directory = solve.prepare(PLAIN)
    with launch(solve, directory) as attempt:
        attempt.wait_for("checkpoint")
    with Attempt(solve.command(directory), directory) as attempt:
        attempt.wait_for("started")
    started = Run(directory).events_of("started")[-1]
    assert started["startTime"] > 0
    assert started["endTime"] == pytest.approx(NEVER)


def kill_twenty_times(solve, directory, seed, layouts):
    """Each attempt takes the next of `layouts`: a number of ranks, and flags."""
    generator = random.Random(seed)
    moments = itertools.cycle(["checkpoint", "step", "checkpoint", "any"])
    log = b""

    def is_writing_checkpoint():
        return (directory / f"{RESTART}.part").exists() or (directory / f"{TAG}.ready").exists()

    during_checkpoint = 0
    for _, moment, (ranks, *flags) in zip(range(20), moments, itertools.cycle(layouts)):
        with launch(solve.on(ranks), directory, *flags) as attempt:
            if moment == "any":
                # MPI takes longer to start than the solver takes to resume.
                if ranks > 1:
                    attempt.wait_for("notice")
                time.sleep(generator.uniform(0, 0.05))
            else:
                attempt.wait_for("report", generator.randint(1, 4))
                assert len(attempt.solvers()) == ranks
            if moment == "checkpoint":
                attempt.wait_until(is_writing_checkpoint)
            time.sleep(generator.choice([0, generator.uniform(0, 0.003)]))
        during_checkpoint += moment == "checkpoint" and is_writing_checkpoint()
        assert attempt.log.read_bytes().startswith(log)
        log = attempt.log.read_bytes()

    assert during_checkpoint > 0
    assert Run(directory).events_of("started")[-1]["startTime"] > 0
    assert Run(directory).events_of("finished") == []


OFTEN = {"PRINT_STEP": 2, "RESTART_STEP": 2}


def test_twenty_kills_change_no_bit(solve):
    deck = DECKS["adaptive-shear"] | OFTEN | {"EXCH_FLAG": 1}
    directory = solve.prepare(deck)
    kill_twenty_times(solve, directory, "alone", [(1,)])
    finish_and_compare(solve, directory, deck)


@pytest.mark.parametrize("name", ["adaptive-shear", "exchange"])
def test_twenty_kills_on_changing_ranks_lose_and_repeat_no_row(solve, name):
    deck = DECKS[name] | OFTEN
    directory = solve.prepare(deck)
    layouts = [(2, "--grid", "1x2"), (3, "--grid", "3x1"), (1,), (4, "--grid", "2x2"), (5,)]
    kill_twenty_times(solve, directory, name, layouts)
    end = past_every_attempt(directory)
    run = solve.on(3).again(directory, "--until", end)
    assert_same_to_rounding(run, solve(deck, "--until", end))


# The renames that put a staged checkpoint in place.
RENAMES = [
    (f"{TAG}.part", f"{TAG}.ready"),
    (SIDECAR, f"{SIDECAR}.old"),
    (RESTART, f"{RESTART}.old"),
    (f"{RESTART}.part", RESTART),
    (f"{SIDECAR}.part", SIDECAR),
    (f"{TAG}.ready", TAG),
]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("done", range(len(RENAMES)))
def test_kill_between_two_renames(solve, done, is_first):
    directory = solve(SHEARED, "--until", 0.1 if is_first else 0.2).directory
    for name in (RESTART, SIDECAR, TAG):
        shutil.move(directory / name, directory / f"{name}.part")
        if not is_first:
            shutil.move(directory / f"{name}.old", directory / name)
    for source, target in RENAMES[:done]:
        if (directory / source).exists():
            shutil.move(directory / source, directory / target)

    run = solve.again(directory, "--until", 0.25)
    assert "warning" not in run.stderr
    expected_start = 0.1 * ((not is_first) + (done > 0))
    assert run.events_of("started")[-1]["startTime"] == pytest.approx(expected_start)
    assert_same_results(run, solve(SHEARED, "--until", 0.25))


def test_second_solver_is_kept_out_until_the_first_is_killed(solve):
    directory = solve.prepare(PLAIN)
    with launch(solve, directory) as attempt:
        attempt.wait_for("report")
        attempt.process.send_signal(signal.SIGSTOP)
        second = solve.again(directory, check=False)
        assert second.returncode == 4
        assert "another solver is running" in second.stderr
        assert {event["attempt"] for event in second.events} == {1}
        assert second.events_of("finished") == []
        assert not (directory / "summary.json").exists()
    finish_and_compare(solve, directory, PLAIN)
    assert not [name for name in contents(directory) if name.endswith((".part", ".ready"))]


def test_a_solver_waits_for_a_lock_that_is_about_to_be_freed(solve):
    directory = solve.prepare(PLAIN)
    with (directory / "larmor.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with Attempt(solve.command(directory), directory) as attempt:
            descriptors = Path(f"/proc/{attempt.process.pid}/fd")
            attempt.wait_until(lambda: any(_is_lock(path) for path in descriptors.iterdir()))
            time.sleep(0.2)
            assert not attempt.log.exists()
            lock.close()
            assert attempt.wait() == 0


def _is_lock(descriptor):
    with contextlib.suppress(OSError):
        return descriptor.readlink().name == "larmor.lock"
    return False
