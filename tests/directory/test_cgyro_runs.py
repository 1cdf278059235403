"""Directories in which CGYRO has run."""

import numpy as np
import pytest
from directory_support import (
    MODE,
    PROFILED_MODE,
    as_left_by_cgyro,
    changed_keys,
    edit,
    snapshot,
    summarize,
    write_profiles,
)

from support import LINEAR, NONLINEAR, Run

CONVERGED = "EXIT: (CGYRO) Linear converged"
NORMAL = "EXIT: (CGYRO) Normal"
OLD_VERSION = "24-Jan-01 00:00:00 [0000000 [2024-01-01]][LOCAL][0.0]\n"


@pytest.fixture
def finished(solve, tmp_path):
    """As CGYRO ends: 28 rows, and a checkpoint at the 20th."""
    directory = solve(MODE, "--until", 40).directory
    return as_left_by_cgyro(solve.again(directory, "--set", "RESTART_STEP=0"), tmp_path, CONVERGED)


@pytest.mark.parametrize("until", [30, 50])
def test_rows_after_the_last_checkpoint_outlive_a_command_with_no_step(solve, finished, until):
    before = snapshot(finished)
    run = solve.again(finished, "--until", until)
    assert before.items() <= snapshot(finished).items()
    assert (run.summary["solver"], run.summary["outcome"]) == ("cgyro", "OUTCOME_CONVERGED")
    assert run.summary["rows"] == 28


def test_going_on_from_its_checkpoint_keeps_the_later_rows(solve, finished):
    times = Run(finished).text("out.cgyro.time")
    assert len(solve.again(finished, "--set", "MAX_TIME=4").times) == 22
    assert Run(finished / "earlier-001").text("out.cgyro.time") == times


def test_a_summary_claims_only_what_cgyros_files_state(solve, finished):
    edit(finished, "KY", 0.5)
    edit(finished, "COLLISION_MODEL", 4)
    parameters = summarize(solve, finished)["parameters"]
    assert (parameters["KY"], parameters["DLNTDR_1"]) == (0.3, 2.48)
    assert not {"COLLISION_MODEL", "MAXWELL_STRESS_FLAG", "DELTA_T"} & parameters.keys()
    refused = solve.again(finished, "--until", 30, check=False)
    assert (refused.returncode, "KY from 0.3 to 0.5" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("generated", "flags", "changes"),
    [
        (True, (), [[]]),
        (True, ("--set", "COLLISION_MODEL=2"), [[], ["COLLISION_MODEL"]]),
        (False, (), [[], []]),
    ],
)
def test_its_stretch_goes_on_only_if_its_deck_is_known(solve, tmp_path, generated, flags, changes):
    directory = as_left_by_cgyro(solve(NONLINEAR), tmp_path, NORMAL, generated)
    assert changed_keys(solve.again(directory, *flags).summary) == changes
    spanned = summarize(solve, directory, "--window", "0,")
    assert spanned["fluxes"]["rows"] == (4 if flags else 8)
    assert ("COLLISION_MODEL" in spanned["parameters"]) == generated


def test_cgyro_may_go_on_from_larmor_or_replace_its_rows(solve):
    def overlay(run):
        directory = solve(NONLINEAR, "--set", "DLNTDR_1=4").directory
        return as_left_by_cgyro(run, directory, NORMAL, generated=True)

    continued = solve(NONLINEAR, "--set", "DLNTDR_1=4").directory
    summary = summarize(solve, overlay(solve.again(continued, "--set", "DLNTDR_1=3")))
    assert changed_keys(summary) == [[], ["DLNTDR_1"]]
    assert (summary["parameters"]["DLNTDR_1"], summary["keptSettings"]) == (3, {})

    summary = summarize(solve, overlay(solve(NONLINEAR)))
    assert (changed_keys(summary), summary["parameters"]["DLNTDR_1"]) == ([[]], 3)


@pytest.mark.parametrize("is_old", [True, False])
def test_a_run_keeps_the_momentum_flux_of_the_cgyro_that_began_it(solve, tmp_path, is_old):
    deck = LINEAR | {"GAMMA_P": -0.8, "MACH": -0.4}
    definition = {"MAXWELL_STRESS_FLAG": 0 if is_old else 1}
    directory = as_left_by_cgyro(solve(deck | definition), tmp_path, NORMAL)
    (directory / "input.cgyro").write_text((solve.prepare(deck) / "input.cgyro").read_text())
    if is_old:
        (directory / "out.cgyro.version").write_text(OLD_VERSION)
    for until in (3, 4):
        run = solve.again(directory, "--until", until)
    np.testing.assert_allclose(run.fluxes, solve(deck | definition, "--until", 4).fluxes, atol=1e-6)
    other = solve(deck | {"MAXWELL_STRESS_FLAG": int(is_old)}, "--until", 4)
    assert not np.allclose(run.fluxes, other.fluxes, atol=1e-4)


def test_the_answer_says_how_cgyro_ended(solve, tmp_path):
    error = "Integration error exceeded limit."
    directory = as_left_by_cgyro(solve(LINEAR), tmp_path, f"ERROR: (CGYRO) {error}")
    solve.again(directory, "--set", "N_XI=7", check=False)
    summary = summarize(solve, directory)
    assert (summary["solver"], summary["message"]) == ("cgyro", error)
    assert error in summary["answer"][-1]


@pytest.mark.parametrize("name", ["out.cgyro.time", "out.cgyro.grids", "out.cgyro.freq"])
def test_an_absent_file_is_named(solve, tmp_path, name):
    (as_left_by_cgyro(solve(LINEAR), tmp_path, CONVERGED) / name).unlink()
    assert summarize(solve, tmp_path)["answer"] == [f"no answer: {name} is absent"]


@pytest.mark.parametrize("generated", [False, True])
@pytest.mark.parametrize("profiled", [False, True])
def test_a_run_starts_from_the_state_of_cgyros(solve, tmp_path, generated, profiled):
    deck = (PROFILED_MODE if profiled else MODE) | {"NONLINEAR_FLAG": 1, "N_TOROIDAL": 3}
    deck |= {"E_MAX": 7, "MAX_TIME": 2}
    first, second = solve.prepare(deck), solve.prepare(deck)
    for directory in (first, second, tmp_path):
        write_profiles(directory, 2.5)
    other = as_left_by_cgyro(solve.again(first), tmp_path, "EXIT: (CGYRO) Normal", generated)
    edit(other, "KY", 0.5)
    assert solve.again(second, "--from", other, "--until", 0).summary["origin"]["solver"] == "cgyro"
    found, expected = (np.fromfile(d / "bin.cgyro.restart", offset=16384) for d in (second, first))
    np.testing.assert_allclose(found, expected, atol=1e-4 * np.abs(expected).max())

    edit(other, "E_MAX", 8)
    again = solve.again(second, "--from", other, "--start-again", check=False)
    assert (again.returncode, "E_MAX" in again.stderr) == ((0, False) if generated else (2, True))
