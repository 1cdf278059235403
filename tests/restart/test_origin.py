"""What --from does with the two directories."""

import json
import shutil
import signal

import numpy as np
import pytest
from origin_support import COARSE, carry, distance, state
from restart_support import RESTART, SIDECAR, TAG, assert_same_results, flip_bit

from support import LINEAR, NEVER, SATURATING, Attempt, Run, deck_text

FINE = COARSE | {"N_RADIAL": 12, "N_THETA": 10}


@pytest.fixture
def other(solve):
    """It has checkpoints of t = 0.2 and 0.4."""
    return solve(COARSE | {"RESTART_STEP": 2}).directory


def everything(directory):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in directory.iterdir()}


def origin(directory, time):
    return {"directory": str(directory), "solver": "larmor", "simulatedTime": pytest.approx(time)}


def test_the_origin_is_recorded_and_left_untouched(solve, other):
    (other / "larmor.lock").unlink()
    before = everything(other)
    run = solve(FINE, "--from", other)
    assert everything(other) == before
    assert run.summary["origin"] == run.events_of("started")[0]["origin"] == origin(other, 0.4)
    assert f"the state comes from {other}, at its t = 0.4" in run.stdout + run.stderr
    assert run.times[0] == pytest.approx(0.1)


def test_the_same_command_goes_on_even_without_the_origin(solve, other):
    whole = solve(FINE, "--from", other, "--until", 0.8)
    run = solve(FINE, "--from", other, "--until", 0)
    shutil.rmtree(other)
    for until, spelling in [(0.4, other), (0.4, f"{other}/"), (0.8, other)]:
        solve.again(run.directory, "--from", spelling, "--until", until)
    assert_same_results(run, whole)
    assert run.summary["origin"] == origin(other, 0.4)
    assert list(run.directory.glob("earlier-*")) == []


def test_a_run_goes_on_after_both_have_been_moved(solve, other, tmp_path):
    run = solve(FINE, "--from", other)
    for directory in (other, run.directory):
        shutil.move(directory, tmp_path)
    moved = solve.again(tmp_path / run.directory.name, "--from", tmp_path / other.name)
    assert moved.times[-1] == pytest.approx(0.8)


def test_an_edited_deck_goes_on_or_is_refused_as_ever(solve, other):
    run = solve(FINE, "--from", other)
    solve.again(run.directory, "--from", other, "--set", "DLNTDR_1=4")
    assert [stretch["startTime"] for stretch in run.summary["stretches"]] == [0, 0.4]
    (run.directory / "input.cgyro").write_text(deck_text(FINE | {"N_XI": 8}))
    refused = solve.again(run.directory, "--from", other, check=False)
    assert refused.returncode == 2
    assert "--start-again" in refused.stderr
    solve.again(run.directory, "--from", other, "--start-again")
    assert (run.grids.n_xi, len(Run(run.directory / "earlier-001").times)) == (8, 8)
    assert "origin" not in solve.again(run.directory, "--start-again").summary


@pytest.mark.parametrize("repeats_flag", [True, False])
def test_a_kill_before_the_first_checkpoint_does_not_lead_to_noise(solve, other, repeats_flag):
    deck = FINE | {"RESTART_STEP": 1000000}
    directory = solve.prepare(deck)
    with Attempt(solve.command(directory, "--from", other, "--until", NEVER), directory) as attempt:
        attempt.wait_for("started")
    run = solve.again(directory, *(["--from", other] if repeats_flag else []))
    assert_same_results(run, solve(deck, "--from", other))


def test_results_of_another_start_are_moved_aside(solve, other):
    run = solve(COARSE | {"MAX_TIME": 0.6})
    saved = state(run)
    (run.directory / "input.cgyro").write_text(deck_text(FINE))
    foreseen = solve.again(run.directory, "--from", other, "--check", "--json")
    assert json.loads(foreseen.stdout)["course"]["beginning"] == "BEGINNING_START_AGAIN"
    solve.again(run.directory, "--from", other)
    earlier = Run(run.directory / "earlier-001")
    assert len(earlier.times) == 6
    assert np.array_equal(state(earlier), saved)
    assert_same_results(run, solve(FINE, "--from", other))


def test_the_state_is_read_with_the_keys_that_made_it(solve):
    other = solve(COARSE, "--set", "KY=0.2")
    (other.directory / "input.cgyro").write_text("N_XI=nonsense\n")
    assert distance(state(carry(solve, COARSE | {"KY": 0.2}, other)), state(other)) < 1e-12


def test_a_running_origin_gives_a_whole_checkpoint(solve):
    deck = SATURATING | {"PRINT_STEP": 1, "RESTART_STEP": 1, "RESTART_PRESERVATION_MODE": 2}
    other = solve.prepare(deck)
    with Attempt(solve.command(other, "--until", NEVER), other) as attempt:
        attempt.wait_for("checkpoint")
        runs = [carry(solve, deck, other) for _ in range(5)]
        assert attempt.stop(signal.SIGTERM) == 75
    last = runs[-1]
    expected = solve(
        deck | {"RESTART_STEP": 10**6}, "--until", last.summary["origin"]["simulatedTime"]
    )
    assert distance(state(last), state(expected)) < 1e-12


def test_a_damaged_checkpoint_gives_way_to_the_previous(solve, other):
    flip_bit(other / RESTART, 20000)
    run = carry(solve, COARSE, other)
    assert "fails its checksum" in run.stderr
    assert run.summary["origin"] == origin(other, 0.2)
    assert distance(state(run), state(solve(COARSE, "--until", 0.2))) < 1e-12


def spoil(solve, kind, own, other):
    """Returns what to give to --from."""
    if kind == "linear origin":
        return solve(LINEAR).directory
    if kind == "linear deck":
        (own / "input.cgyro").write_text(deck_text(FINE | {"NONLINEAR_FLAG": 0}))
    if kind == "no common mode":
        (own / "input.cgyro").write_text(deck_text(FINE | {"KY": 5}))
    if kind == "warm start":
        (own / TAG).unlink()
    for name in (RESTART, RESTART + ".old"):
        if kind == "flipped":
            flip_bit(other / name, 20000)
        if kind == "cut":
            (other / name).write_bytes((other / name).read_bytes()[:20000])
    if kind == "no checkpoint":
        for name in (RESTART, SIDECAR, TAG):
            (other / name).unlink()
    return {"itself": own / ".", "missing": other / "typo", "empty": ""}.get(kind, other)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("itself", "this run's own directory"),
        ("missing", "no such directory"),
        ("empty", "takes a directory"),
        ("no checkpoint", "it has no checkpoint"),
        ("flipped", "fails its checksum"),
        ("cut", "it has 20000 of its"),
        ("linear origin", "it is a linear run"),
        ("linear deck", "this deck is linear"),
        ("no common mode", "none of its turbulence lies within this grid"),
        ("warm start", "a state of its own"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(solve, other, kind, cause):
    run = solve(FINE)
    given = spoil(solve, kind, run.directory, other)
    before = everything(run.directory)
    refused = solve.again(run.directory, "--from", given, "--overwrite", check=False)
    assert refused.returncode == 2
    assert cause in refused.stderr
    after = everything(run.directory)
    assert {path.name for path in before if before[path] != after[path]} <= {"events.jsonl"}


def test_the_adjustment_is_left_out_of_the_mean(solve):
    """The same rows give a later start if they are known to be of a carried state."""
    run = solve(SATURATING, "--from", solve(SATURATING | {"MAX_TIME": 300}).directory)
    carried = run.summary["fluxes"]
    record = json.loads(run.text("stretches.json"))
    del record["origin"]
    (run.directory / "stretches.json").write_text(json.dumps(record))
    own = json.loads(solve.again(run.directory, "--summarize").stdout)["fluxes"]
    assert carried["estimated"]
    assert carried["startTime"] > own["startTime"]
