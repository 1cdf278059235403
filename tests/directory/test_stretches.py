"""An answer belongs to the physics that made its rows."""

import signal

import numpy as np
import pytest
from directory_support import (
    MODE,
    PROFILED_MODE,
    changed_keys,
    edit,
    eigenvalue,
    foresee,
    snapshot,
    summarize,
    write_profiles,
)

from support import NEVER, NONLINEAR, SATURATING, Attempt, Run, deck_text


@pytest.mark.parametrize(
    "flags",
    [("--set", "KY=0.4", "--until", 20), ("--set", "KY=0.4", "--set", "MAX_TIME=0")],
    ids=["until", "max-time"],
)
def test_changed_physics_with_no_step_left_is_refused(solve, flags):
    directory = solve(MODE, "--until", 20).directory
    before = snapshot(directory)
    validation, status = foresee(solve, directory, *flags)
    run = solve.again(directory, *flags, check=False)
    assert run.returncode == status == 2
    assert all(words in run.stderr for words in ["KY from 0.3 to 0.4", "--until", "--start-again"])
    errors = [found for found in validation["findings"] if found["severity"] == "SEVERITY_ERROR"]
    assert [error["key"] for error in errors] == ["KY"]
    assert snapshot(directory) == before
    assert summarize(solve, directory) == run.summary


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (("--until", 20), 0),
        (("--until", 4), 0),
        (("--set", "MAX_TIME=0"), 0),
        (("--set", "N_THEAT=32"), 2),
        (("--set", "N_THETA=32"), 2),
        (("--until", "nan"), 2),
        (("--expect-ranks", 2), 4),
    ],
)
def test_a_command_with_no_step_changes_no_result(solve, flags, status):
    first = solve(MODE, "--until", 20)
    before = snapshot(first.directory)
    run = solve.again(first.directory, *flags, check=False)
    assert run.returncode == run.finished["exitStatus"] == status
    assert snapshot(first.directory) == before
    assert summarize(solve, first.directory) == run.summary
    if status == 0:
        assert run.stdout.splitlines()[-1] == first.stdout.splitlines()[-1]


def test_a_changed_key_begins_a_stretch_whose_answer_is_the_new_plasmas(solve):
    first = solve(MODE)
    rows, time = len(first.times), first.summary["simulatedTime"]
    edit(first.directory, "KY", 0.5)
    course = foresee(solve, first.directory)[0]["course"]
    assert (course["beginning"], course["startTime"]) == ("BEGINNING_GO_ON", pytest.approx(time))

    run = solve.again(first.directory)
    assert "KY from 0.3 to 0.5" in run.stderr
    assert "KY from 0.3 to 0.5" in run.summary["answer"][0]
    last = run.summary["stretches"][-1]
    assert (last["firstRow"], last["rows"]) == (rows, len(run.times) - rows)
    assert last["changes"] == course["changes"]
    assert last["changes"] == [{"key": "KY", "before": 0.3, "after": 0.5, "fromProfiles": False}]
    fresh = solve(MODE | {"KY": 0.5}).summary
    assert run.summary["parameters"] == fresh["parameters"]
    assert eigenvalue(run.summary) == pytest.approx(eigenvalue(fresh), rel=2e-3)


def test_a_stretch_with_no_row_yet_has_no_answer(solve):
    run = solve.again(solve(MODE, "--until", 20).directory, "--until", 21, "--set", "KY=0.5")
    assert run.summary["eigenvalues"] == []
    assert run.summary["answer"][-1] == "no answer: there is no row of output since the change"


def test_a_replaced_profile_is_a_change_of_physics(solve):
    directory, fresh = solve.prepare(PROFILED_MODE), solve.prepare(PROFILED_MODE)
    write_profiles(directory, 2.5)
    assert solve.again(directory, "--until", 300).finished["outcome"] == "OUTCOME_CONVERGED"
    for folder in (directory, fresh):
        write_profiles(folder, 5)
    refused = solve.again(directory, "--until", 10, check=False)
    assert (refused.returncode, "input.gacode" in refused.stderr) == (2, True)

    summary = solve.again(directory, "--until", 300).summary
    assert changed_keys(summary) == [[], ["DLNTDR_1"]]
    assert summary["localValues"]["DLNTDR_1"] == pytest.approx(5)
    assert eigenvalue(summary).imag == pytest.approx(0.2646, abs=3e-4)
    assert eigenvalue(summary) == pytest.approx(eigenvalue(solve.again(fresh).summary), rel=2e-3)


def test_a_mode_that_had_died_away_grows_in_an_unstable_plasma(solve):
    damping = {"DLNTDR_1": 0, "DLNNDR_1": 0, "KY": 1.0, "NU_EE": 5.0, "COLLISION_MODEL": 4}
    directory = solve(MODE | damping | {"FREQ_TOL": 0, "PRINT_STEP": 5}).directory
    assert Run(directory).finished["outcome"] == "OUTCOME_STABLE"
    (directory / "input.cgyro").write_text(deck_text(MODE | {"PRINT_STEP": 1}))
    summary = solve.again(directory).summary
    assert eigenvalue(summary) == pytest.approx(eigenvalue(solve(MODE).summary), rel=3e-3)


def test_another_parity_needs_another_start(solve):
    directory = solve(MODE, "--until", 4).directory
    run = solve.again(directory, "--set", "AMP=-0.1", check=False)
    assert (run.returncode, "--start-again" in run.stderr) == (2, True)


def test_a_key_from_set_holds_through_an_interruption(solve):
    directory = solve.prepare(MODE | {"FREQ_TOL": 0, "MAX_TIME": NEVER})
    with Attempt(solve.command(directory, "--set", "KY=0.5"), directory) as attempt:
        attempt.wait_for("report")
        assert attempt.stop(signal.SIGINT) == 75
    assert foresee(solve, directory)[0]["course"]["keptSettings"] == {"KY": 0.5}
    run = solve.again(directory, "--set", "FREQ_TOL=0.001")
    assert "KY=0.5" in run.stderr
    assert "KY=0.3\n" in run.text("input.cgyro")
    assert (run.summary["keptSettings"], changed_keys(run.summary)) == ({"KY": 0.5}, [[]])
    fresh = solve(MODE | {"KY": 0.5}).summary
    assert eigenvalue(run.summary) == pytest.approx(eigenvalue(fresh), rel=2e-3)


def test_a_kept_key_gives_way_to_its_line_and_to_a_later_set(solve):
    directory = solve.prepare(MODE | {"MAX_TIME": 2})

    def parameters(*flags):
        found = solve.again(directory, *flags).summary["parameters"]
        return found["KY"], found["KAPPA"], found["MAX_TIME"]

    first = ["--set", "KY=0.5", "--set", "kappa=1.2", "--set", "MAX_TIME=4"]
    assert parameters(*first) == (0.5, 1.2, 4)
    edit(directory, "S", 0.9)
    assert parameters() == (0.5, 1.2, 2)
    assert parameters("--set", "KY=0.6") == (0.6, 1.2, 2)
    edit(directory, "KAPPA", 1.1)
    assert parameters() == (0.6, 1.1, 2)
    # The edit counts even if no step follows it.
    edit(directory, "KY", 0.6)
    solve.again(directory, "--until", 1)
    edit(directory, "KY", 0.3)
    assert parameters() == (0.3, 1.1, 2)


def test_a_directory_that_was_cleared_keeps_no_key(solve):
    directory = solve(MODE, "--set", "KY=0.5", "--until", 2).directory
    for path in [*directory.glob("out.*"), *directory.glob("bin.*")]:
        path.unlink()
    assert solve.again(directory, "--until", 2).summary["parameters"]["KY"] == 0.3


@pytest.fixture(scope="module")
def two_plasmas(solve):
    directory = solve(SATURATING, "--set", "DLNTDR_1=4", "--until", 100).directory
    return solve.again(directory, "--set", "DLNTDR_1=3", "--until", 200)


def mean_energy(run, start, end):
    kept = (run.times >= start) & (run.times <= end)
    energy = run.fluxes[..., 1, :].sum(axis=(1, 2, 3))
    return np.trapezoid(energy[kept], run.times[kept]) / np.ptp(run.times[kept])


def test_a_mean_flux_is_of_the_last_stretch(two_plasmas):
    fluxes = two_plasmas.summary["fluxes"]
    assert fluxes["startTime"] > 100
    expected = mean_energy(two_plasmas, fluxes["startTime"], 200)
    assert fluxes["totalEnergy"]["mean"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("window", "start", "end", "gradient", "is_clipped"),
    [("50,150", 102, 150, 3, True), ("50,100", 50, 100, 4, False), ("120,", 120, 200, 3, False)],
)
def test_a_window_keeps_to_one_stretch(
    solve, two_plasmas, window, start, end, gradient, is_clipped
):
    summary = summarize(solve, two_plasmas.directory, "--window", window)
    mean = summary["fluxes"]["totalEnergy"]["mean"]
    assert mean == pytest.approx(mean_energy(two_plasmas, start, end))
    assert summary["parameters"]["DLNTDR_1"] == gradient
    assert ("window" in [warning["code"] for warning in summary["warnings"]]) == is_clipped


def test_a_plasma_that_was_made_stable_does_not_meet_flux_tol(solve):
    first = solve(SATURATING | {"FLUX_TOL": 0.3}, "--until", 20000)
    assert first.finished["outcome"] == "OUTCOME_CONVERGED"
    run = solve.again(first.directory, "--set", "DLNTDR_1=0.3")
    assert run.finished["outcome"] == "OUTCOME_COMPLETED"
    assert not run.summary["fluxes"]["estimated"]
    assert abs(run.summary["fluxes"]["totalEnergy"]["mean"]) < 1e-3


def test_a_silent_run_has_stretches_too(solve):
    def answer(deck):
        directory = solve(deck, "--until", 0.2).directory
        return solve.again(directory, "--until", 0.6, "--set", "DLNTDR_1=4").summary

    silent, written = answer(NONLINEAR | {"SILENT_FLAG": 1}), answer(NONLINEAR)
    assert (silent["answer"], silent["stretches"]) == (written["answer"], written["stretches"])


def test_a_killed_change_is_undone_by_the_old_value(solve):
    deck = NONLINEAR | {"HIPREC_FLAG": 1, "RESTART_STEP": 10**6}
    directory = solve(deck, "--until", 0.2).directory
    command = solve.command(directory, "--until", NEVER, "--set", "DLNTDR_1=4")
    with Attempt(command, directory) as attempt:
        attempt.wait_for("report", 2)
    back = solve.again(directory, "--until", 0.2, "--set", "DLNTDR_1=3")
    assert (back.summary["rows"], back.summary["parameters"]["DLNTDR_1"]) == (2, 3)
    assert np.array_equal(solve.again(directory, "--until", 0.4).fluxes, solve(deck).fluxes)
    assert Run(directory / "earlier-001").summary["parameters"]["DLNTDR_1"] == 4


def test_a_converged_mode_is_converged_again_once_a_killed_change_is_undone(solve):
    first = solve(MODE | {"RESTART_STEP": 10**6}, "--until", 300)
    directory, summary = first.directory, first.summary
    change = ["--until", NEVER, "--set", "KY=0.5", "--set", "FREQ_TOL=0"]
    with Attempt(solve.command(directory, *change), directory) as attempt:
        attempt.wait_for("report")
    assert (
        solve.again(directory, "--until", 300, "--set", "KY=0.3").summary["answer"]
        == summary["answer"]
    )


def test_a_damaged_record_is_rebuilt_from_the_log(solve, two_plasmas, tmp_path):
    for path in two_plasmas.directory.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / "stretches.json").write_text('{"version": 1, "stre')
    summary = summarize(solve, tmp_path)
    for field in ["answer", "stretches", "parameters"]:
        assert summary[field] == two_plasmas.summary[field]

    (tmp_path / "stretches.json").write_text('{"version": 2}')
    before = snapshot(tmp_path)
    run = solve.again(tmp_path, check=False)
    assert (run.returncode, "version 2" in run.stderr) == (2, True)
    assert snapshot(tmp_path) == before
