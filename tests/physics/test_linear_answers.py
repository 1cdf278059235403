"""A linear answer does not depend on the time step, on the last row, or on a float's range."""

import json
import signal

import numpy as np
import pytest

from support import LINEAR, SINGLE, Attempt, Run

# Real electrons, for which adaptive sub-steps allow a DELTA_T that is far too long.
ELECTRONS = {
    "N_RADIAL": 4,
    "N_THETA": 12,
    "N_ENERGY": 4,
    "N_XI": 8,
    "N_SPECIES": 2,
    "DENS_1": 1,
    "DENS_2": 1,
    "Z_2": -1,
    "MASS_2": 2.724e-4,
    "DLNTDR_1": 3,
    "DLNTDR_2": 3,
    "DELTA_T_METHOD": 1,
}
ALIASED = ELECTRONS | {"KY": 70, "DELTA_T": 0.08, "PRINT_STEP": 10, "HIPREC_FLAG": 1}
EXPLOSIVE = ELECTRONS | {"KY": 20, "DELTA_T": 0.01, "PRINT_STEP": 1200}


def mode_of(run):
    (mode,) = run.summary["eigenvalues"]
    return mode


def value(mode):
    return complex(mode["frequency"], mode["growthRate"])


def warned_keys(run):
    return [key for warning in run.summary["warnings"] for key in warning["keys"]]


@pytest.mark.parametrize(
    ("deck", "right"),
    [
        (ALIASED, 42.87 + 4.96j),
        (ELECTRONS | {"KY": 20, "DELTA_T": 0.5, "PRINT_STEP": 4}, 13.715 + 9.457j),
        (ELECTRONS | {"DELTA_T": 0.5, "PRINT_STEP": 10, "MAX_TIME": 200}, -0.2755 + 0.2674j),
    ],
    ids=["wrong-sign", "aliased", "damped"],
)
def test_a_step_that_is_too_long_is_divided(solve, deck, right):
    run = solve(deck)
    mode = mode_of(run)
    assert mode["converged"]
    assert mode["frequency"] == pytest.approx(right.real, rel=0.01)
    assert mode["growthRate"] == pytest.approx(right.imag, rel=0.01)
    assert run.frequencies[-1, 0] == pytest.approx(value(mode), rel=1e-4)
    assert np.diff(run.times) == pytest.approx(deck["DELTA_T"] * deck["PRINT_STEP"])
    assert run.summary["stretches"][-1]["stepDivision"] > 1
    assert "DELTA_T" in warned_keys(run)


def test_with_no_time_left_it_ends_unconverged_and_names_the_key(solve):
    end = solve(ALIASED).summary["stretches"][1]["startTime"]
    run = solve(ALIASED, "--until", end)
    assert (run.finished["outcome"], mode_of(run)["converged"]) == ("OUTCOME_COMPLETED", False)
    assert "DELTA_T" in warned_keys(run)
    assert "Linear converged" not in run.text("out.cgyro.info")
    assert value(mode_of(solve.again(run.directory))) == pytest.approx(42.87 + 4.96j, rel=0.01)


def test_several_modes_converge_only_where_the_step_is_short_enough(solve):
    deck = ELECTRONS | {"N_TOROIDAL": 3, "KY": 20, "MAX_TIME": 8}
    short = solve(deck | {"DELTA_T": 0.02, "PRINT_STEP": 20}).summary["eigenvalues"]
    assert [mode["converged"] for mode in short] == [True, True]
    run = solve(deck | {"DELTA_T": 0.2, "PRINT_STEP": 2})
    assert [mode["converged"] for mode in run.summary["eigenvalues"]] == [True, False]
    assert value(run.summary["eigenvalues"][0]) == pytest.approx(value(short[0]), rel=0.01)
    assert "DELTA_T" in warned_keys(run)


def test_the_trial_of_a_shorter_step_leaves_no_trace(solve):
    deck = LINEAR | {"HIPREC_FLAG": 1, "EXCH_FLAG": 1, "FREQ_TOL": 0.05, "MAX_TIME": 100}
    tried = solve(deck)
    assert mode_of(tried)["stepError"] < 0.01
    end = tried.times[-1] + 1
    solve.again(tried.directory, "--until", end, "--set", "FREQ_TOL=0")
    untried = solve(deck | {"FREQ_TOL": 0}, "--until", end)
    for name in ["bin.cgyro.ky_flux", "bin.cgyro.eparb", "out.cgyro.time", "bin.cgyro.restart"]:
        assert (tried.directory / name).read_bytes() == (untried.directory / name).read_bytes()


def test_a_divided_run_resumes_exactly_and_on_other_ranks(solve):
    # The frequency comes from one step, so it has that step's error divided by |ω|Δt, here 0.05.
    deck = ALIASED | {"ERROR_TOL": 1e-6}
    whole = solve(deck)
    divided_at = whole.summary["stretches"][1]["startTime"]
    directory = solve.prepare(deck)
    # The signal comes as the shorter step is being tried, or soon after.
    with Attempt(solve.command(directory), directory) as attempt:
        attempt.wait_for("report", round(divided_at / 0.8))
        attempt.stop(signal.SIGTERM)
    run = solve.again(directory, "--until", 100)
    assert run.text("out.cgyro.freq") == whole.text("out.cgyro.freq")
    assert run.summary == whole.summary

    # Rounding moves the sub-steps, so other ranks agree only to that error.
    shared = solve.on(3)(deck)
    assert shared.summary["stretches"][1]["startTime"] == divided_at
    assert value(mode_of(shared)) == pytest.approx(value(mode_of(whole)), rel=6e-5)


def test_an_unconverged_mode_reports_the_growth_of_its_amplitude(solve):
    run = solve(
        LINEAR | {"DLNTDR_1": 0, "DLNTDR_2": 0, "DLNNDR_1": 0, "DLNNDR_2": 0}, "--until", 20
    )
    mode = mode_of(run)
    kept = run.times >= mode["windowStart"]
    amplitude = np.linalg.norm(run.ballooning(), axis=1)
    slope = np.polyfit(run.times[kept], np.log(amplitude[kept]), 1)[0]
    assert run.frequencies[kept].imag.max() > 0 > slope
    assert (mode["converged"], mode["growthRate"]) == (False, pytest.approx(slope, rel=1e-5))


def test_a_run_too_short_to_average_reports_its_last_row(solve):
    run = solve(LINEAR | {"PRINT_STEP": 2, "MAX_TIME": 0.2})
    assert value(mode_of(run)) == run.eigenvalue


def test_each_of_several_unconverged_modes_has_its_own_growth(solve):
    run = solve(LINEAR | {"N_TOROIDAL": 3}, "--until", 6)
    for n, mode in enumerate(run.summary["eigenvalues"], 1):
        kept = run.times >= mode["windowStart"]
        amplitude = np.linalg.norm(run.field()[kept, n], axis=(1, 2))
        slope = np.polyfit(run.times[kept], np.log(amplitude), 1)[0]
        assert mode["growthRate"] == pytest.approx(slope, rel=1e-5)


EVERY_FILE = {"MOMENT_PRINT_FLAG": 1, "H_PRINT_FLAG": 1, "EXCH_FLAG": 1}


@pytest.mark.parametrize(
    "options",
    [{}, EVERY_FILE, SINGLE, {"NONLINEAR_FLAG": 1}],
    ids=["plain", "every-file", "single", "undivided-fluxes"],
)
def test_output_stays_finite(solve, options):
    run = solve(EXPLOSIVE | options)
    assert value(mode_of(run)) == pytest.approx(13.715 + 9.457j, rel=1e-3)
    for path in run.directory.glob("bin.cgyro.*"):
        if "restart" not in path.name:
            assert np.isfinite(np.fromfile(path, np.float32)).all(), path.name
    if not options:
        wide = solve(EXPLOSIVE | {"HIPREC_FLAG": 1}).ballooning()[-1]
        assert np.abs(wide).max() > 1e39
        shape = run.ballooning()[-1]
        np.testing.assert_allclose(shape / abs(shape).max(), wide / abs(wide).max(), atol=1e-6)


def test_a_mode_may_grow_beyond_any_double_and_keeps_its_growth_rate(solve):
    deck = ELECTRONS | {"N_THETA": 8, "N_XI": 4, "KY": 20, "DELTA_T": 0.05, "PRINT_STEP": 200}
    run = solve(deck | {"FREQ_TOL": 0, "MAX_TIME": 120})
    assert run.eigenvalue.imag * 120 > np.log(np.finfo(float).max)
    assert "windowStart" in mode_of(run)
    assert mode_of(run)["growthRate"] == pytest.approx(run.eigenvalue.imag, rel=1e-5)
    assert json.loads(Run(run.directory).text("stretches.json"))["rescalings"]
