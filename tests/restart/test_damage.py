"""Damaged checkpoints, a full disk, and a run that blows up."""

import resource
import subprocess

import pytest
from restart_support import (
    DECKS,
    PLAIN,
    RESTART,
    SHEARED,
    SIDECAR,
    TAG,
    as_if_from_cgyro,
    assert_same_results,
    contents,
    flip_bit,
)

from support import Run

DAMAGE = {
    "state": lambda directory: flip_bit(directory / RESTART, -48),
    "state's grid": lambda directory: flip_bit(directory / RESTART, 8),
    "state's layout": lambda directory: flip_bit(directory / RESTART, 36),
    "state cut short": lambda directory: (directory / RESTART).write_bytes(b"\0" * 20000),
    "state missing": lambda directory: (directory / RESTART).unlink(),
    "sidecar's header": lambda directory: flip_bit(directory / SIDECAR, 150),
    "sidecar's arrays": lambda directory: flip_bit(directory / SIDECAR, -48),
}


@pytest.fixture(scope="module")
def whole(solve):
    return solve(SHEARED, "--until", 0.3)


def last_start(run):
    return pytest.approx(run.events_of("started")[-1]["startTime"])


@pytest.mark.parametrize("kind", DAMAGE)
def test_damaged_checkpoint_gives_way_to_the_previous(solve, whole, kind):
    directory = solve(SHEARED, "--until", 0.2).directory
    DAMAGE[kind](directory)
    run = solve.again(directory, "--until", 0.3)
    assert "using the previous checkpoint" in run.stderr
    assert last_start(run) == 0.1
    assert_same_results(run, whole)


def test_damaged_checkpoint_never_displaces_the_sound_one(solve, whole):
    directory = solve(SHEARED, "--until", 0.2).directory
    for end in (0.25, 0.3):
        DAMAGE["state"](directory)
        run = solve.again(directory, "--until", end, "--set", "RESTART_STEP=100")
        assert last_start(run) == 0.1
    assert_same_results(run, whole)


def test_cgyro_checkpoint_serves_as_the_previous(solve):
    directory = solve(PLAIN, "--until", 0.1).directory
    as_if_from_cgyro(directory)
    solve.again(directory, "--until", 0.2)
    DAMAGE["state"](directory)
    run = solve.again(directory, "--until", 0.4)
    assert last_start(run) == 0.1
    assert run.checksums == pytest.approx(solve(PLAIN).checksums, rel=1e-11)


def test_sidecar_stands_in_for_a_damaged_tag(solve, whole):
    directory = solve(SHEARED, "--until", 0.2).directory
    (directory / TAG).write_bytes(b"")
    run = solve.again(directory, "--until", 0.3)
    assert last_start(run) == 0.2
    assert_same_results(run, whole)


def test_lost_output_file_costs_the_others_no_rows(solve, whole):
    directory = solve(SHEARED, "--until", 0.2).directory
    (directory / "out.cgyro.time").unlink()
    run = solve.again(directory, "--until", 0.3)
    assert "out.cgyro.time lacked 4" in run.stderr
    assert run.times == pytest.approx([0, 0, 0, 0, 0.25, 0.3])
    assert (run.fluxes == whole.fluxes).all()


def assert_refused_untouched(solve, directory):
    before = contents(directory)
    run = solve.again(directory, check=False)
    assert run.returncode == 2
    assert "no checkpoint can be used" in run.finished["message"]
    assert contents(directory) == before


def test_nothing_is_deleted_if_every_checkpoint_is_damaged(solve):
    directory = solve(SHEARED, "--until", 0.2).directory
    for name in (RESTART, f"{RESTART}.old"):
        flip_bit(directory / name, -48)
    assert_refused_untouched(solve, directory)


def test_cgyro_results_are_not_discarded_for_an_older_checkpoint(solve):
    directory = solve(SHEARED, "--until", 0.2).directory
    as_if_from_cgyro(directory)
    DAMAGE["state cut short"](directory)
    assert_refused_untouched(solve, directory)


def run_with_file_limit(solve, directory, limit, *args):
    done = subprocess.run(
        solve.command(directory, *args),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
        check=False,
    )
    return Run(directory, done.returncode, done.stdout, done.stderr)


@pytest.mark.parametrize("mode", [3, 4])
def test_no_room_for_a_checkpoint(solve, whole, mode):
    directory = solve(SHEARED | {"RESTART_PRESERVATION_MODE": mode}, "--until", 0.2).directory
    before = contents(directory)
    run = run_with_file_limit(solve, directory, len(before[RESTART]) // 2, "--until", 0.3)
    assert run.returncode == 4
    assert f"{RESTART}.part" in run.finished["message"]
    after = contents(directory)
    assert all(after[name] == before[name] for name in (RESTART, SIDECAR, TAG))
    assert (f"{RESTART}.old" in after) == (mode == 4)
    assert f"{RESTART}.part" not in after
    assert_same_results(solve.again(directory, "--until", 0.3), whole)


def test_no_room_for_a_row(solve):
    deck = DECKS["linear"]
    directory = solve(deck, "--until", 0.2).directory
    record = (directory / "bin.cgyro.hb").stat().st_size // 4
    run = run_with_file_limit(solve, directory, 5 * record + 100, "--until", 0.4)
    assert run.returncode == 4
    assert len(run.times) == len(run.ballooning()) == 5
    assert (directory / "bin.cgyro.hb").stat().st_size == 5 * record
    assert_same_results(solve.again(directory, "--until", 0.4), solve(deck))


@pytest.mark.parametrize("print_step", [5, 1000])
def test_blow_up_leaves_the_last_good_checkpoint(solve, whole, print_step):
    directory = solve(SHEARED, "--until", 0.2).directory
    too_long = ["--set", "DELTA_T=2", "--set", f"PRINT_STEP={print_step}"]
    assert solve.again(directory, "--until", 12, *too_long, check=False).returncode == 3
    as_before = ["--set", f"DELTA_T={SHEARED['DELTA_T']}"]
    assert_same_results(solve.again(directory, "--until", 0.3, *as_before), whole)
