"""Whatever ends one rank ends them all, with one message and the right status."""

import contextlib
import os
import re
import signal
from pathlib import Path

import pytest
from parallel_support import ODD, TINY, errors_of

from support import NEVER, Attempt, Run, assert_same_to_rounding
from support.solver import MPIRUN, execute

OUTCOMES = {2: "OUTCOME_BAD_INPUT", 3: "OUTCOME_NUMERICAL_FAILURE", 4: "OUTCOME_NO_RESOURCES"}


def assert_failed(run, status, cause):
    assert run.returncode == status
    (error,) = errors_of(run)
    assert cause in error
    assert run.events_of("finished") == [run.finished]
    assert (run.finished["outcome"], run.finished["exitStatus"]) == (OUTCOMES[status], status)
    assert cause in run.finished["message"]
    assert [event["sequence"] for event in run.events] == list(range(1, len(run.events) + 1))


def unlike_ranks(directory, *commands):
    """A rank for each command. mpirun keeps its usual pause, in which failed ranks live on."""
    words = [word for command in commands for word in (":", "-n", "1", *command)]
    return execute([*MPIRUN, *words[1:]], directory, {"OMP_NUM_THREADS": "1"})


def test_bad_input_exits_2(solve):
    assert_failed(solve.on(3)(ODD | {"N_XI": 7}, check=False), 2, "N_XI")


def test_a_grid_for_other_ranks_exits_2(solve):
    assert_failed(solve.on(3)(ODD, "--grid", "2x2", check=False), 2, "does not match")


@pytest.mark.parametrize("deck", [ODD, TINY], ids=["all-working", "one-idle"])
def test_a_blow_up_exits_3(solve, deck):
    run = solve.on(3)(deck | {"DELTA_T": 20.0, "MAX_TIME": 4000}, check=False)
    assert_failed(run, 3, "DELTA_T")


def test_a_full_disk_under_the_output_exits_4(solve):
    directory = solve.on(2)(ODD).directory
    (directory / "events.jsonl").unlink()
    (directory / "out.cgyro.timing").unlink()
    (directory / "out.cgyro.timing").mkdir()
    assert_failed(solve.on(3).again(directory, check=False), 4, "out.cgyro.timing")


def test_a_rank_without_the_deck_exits_2(solve, tmp_path):
    directory = solve.prepare(ODD)
    run = unlike_ranks(directory, solve.command(directory), solve.command(tmp_path))
    assert_failed(run, 2, f"rank 1: {tmp_path}/input.cgyro")


def test_a_rank_without_the_directory_exits_2(solve):
    directory = solve.prepare(ODD)
    run = unlike_ranks(directory, solve.command(directory), solve.command(directory / "unmounted"))
    assert run.returncode == 2
    assert run.stderr.count("rank 1: DIR: Directory does not exist") == 1


def test_a_checkpoint_that_one_rank_cannot_write_leaves_the_last(solve):
    # MPI's shared-memory files, of 4 MiB, must fit under the limit, and the checkpoint must not.
    deck = ODD | {"N_RADIAL": 64, "N_THETA": 32, "DELTA_T": 0.002, "PRINT_STEP": 1}
    directory = solve(deck, "--until", 0.002).directory
    (directory / "events.jsonl").unlink()
    command = solve.command(directory, "--until", 0.006)
    run = unlike_ranks(directory, command, ["prlimit", "--fsize=5000000", *command])
    assert_failed(run, 4, "rank 1: cannot write")
    assert list(directory.glob("*.part")) == []

    run = solve.again(directory, "--until", 0.006)
    assert run.events_of("started")[-1]["startTime"] == pytest.approx(0.002)
    assert_same_to_rounding(run, solve(deck, "--until", 0.006))


@pytest.mark.process_memory
def test_ranks_that_run_out_of_memory_end_the_one_that_waits(solve):
    deck = ODD | {"N_RADIAL": 256, "N_TOROIDAL": 32, "N_THETA": 32, "N_XI": 16, "DELTA_T": 0.001}
    directory = solve.prepare(deck | {"COLLISION_MODEL": 5})
    command = solve.command(directory, "--backend", "cpu")
    starved = ["prlimit", "--data=400000000", *command]
    run = unlike_ranks(directory, command, starved, starved)
    assert_failed(run, 4, "memory")
    assert run.finished["message"].startswith(("rank 1: ", "rank 2: "))


def launch(solve, deck):
    directory = solve.prepare(deck)
    return Attempt(solve.command(directory, "--until", NEVER), directory), Run(directory)


def test_a_killed_rank_ends_the_others(solve):
    attempt, run = launch(solve.on(3), ODD)
    with attempt:
        attempt.wait_for("report")
        os.kill(attempt.rank(1), signal.SIGKILL)
        assert attempt.wait() == 128 + signal.SIGKILL
    assert run.events_of("finished") == []
    assert solve.again(run.directory, "--until", 0).returncode == 0


@pytest.mark.parametrize(
    ("deck", "rank"),
    [(ODD, None), (ODD, 2), (TINY | {"FREQ_TOL": 0}, None), (TINY | {"FREQ_TOL": 0}, 2)],
    ids=["every-rank", "one-rank", "every-rank-with-an-idle-one", "the-idle-rank"],
)
def test_a_signal_stops_every_rank_with_a_checkpoint(solve, deck, rank):
    attempt, run = launch(solve.on(3), deck)
    with attempt:
        attempt.wait_for("report")
        if rank is None:
            # As `larmor run` does, because some builds of mpirun drop this signal.
            attempt.signal_solvers(signal.SIGUSR1)
        else:
            os.kill(attempt.rank(rank), signal.SIGTERM)
        assert attempt.wait() == 75
    assert (run.finished["outcome"], run.finished["exitStatus"]) == ("OUTCOME_STOPPED", 75)
    saved = run.events_of("checkpoint")[-1]
    assert saved["step"] == sum(batch["count"] for batch in run.events_of("steps"))

    end = saved["simulatedTime"] + 0.08
    resumed = solve.again(run.directory, "--until", end)
    assert_same_to_rounding(resumed, solve(deck, "--until", end))


def catches(pid, number):
    mask = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1]
    return int(mask, 16) >> (number - 1) & 1


def test_a_signal_while_mpi_starts_stops_the_run_cleanly(solve, tmp_path):
    directory = solve.prepare(ODD)
    command = solve.command(directory, "--until", NEVER)
    # Rank 0 stays in MPI_Init for as long as rank 1 is held back.
    gate = tmp_path / "gate"
    script = f'until [ -e {gate} ]; do sleep 0.05; done; exec "$@"'
    held = ["sh", "-c", script, "sh", *command]
    with Attempt([*MPIRUN, "-n", "1", *command, ":", "-n", "1", *held], directory) as attempt:

        def started():
            for pid in attempt.solvers():
                with contextlib.suppress(OSError):
                    name = Path(f"/proc/{pid}/comm").read_text()
                    if name == "larmor-solve\n" and catches(pid, signal.SIGUSR1):
                        return pid
            return None

        attempt.wait_until(started)
        os.kill(started(), signal.SIGUSR1)
        gate.touch()
        assert attempt.wait() == 75
    assert Run(directory).finished["outcome"] == "OUTCOME_STOPPED"
