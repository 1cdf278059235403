"""SINGLE_PRECISION_FLAG=1 gives double precision's answers, or says why it cannot."""

import json

import numpy as np
import pytest

from support import LINEAR, NONLINEAR, SINGLE, differences

STATE = "bin.cgyro.restart"

# A mode on a coarse grid, which grows at a rate of 0.4, and so by 1e38 before t = 250.
GROWING = LINEAR | {"N_ENERGY": 3, "N_XI": 4, "N_THETA": 8}
GROWING |= {"MAX_TIME": 250, "PRINT_STEP": 250, "RESTART_STEP": 4, "HIPREC_FLAG": 1}


@pytest.mark.parametrize("method", [1, 2, 3])
def test_adaptive_methods_meet_the_tightest_tolerance_at_little_cost(solve, method):
    deck = NONLINEAR | {"DELTA_T": 0.2, "MAX_TIME": 1.2, "PRINT_STEP": 2, "HIPREC_FLAG": 1}
    deck |= {"DELTA_T_METHOD": method, "ERROR_TOL": 1e-7}
    double, single = solve(deck), solve(deck | SINGLE)
    substeps = double.table("time")[:, 3]
    assert substeps.max() < deck["DELTA_T"] / 2
    assert (single.table("time")[:, 3] > substeps / 2).all()
    # Some thirty sub-steps, in each of which Verner's weights multiply 6e-8 by about ten.
    np.testing.assert_allclose(single.checksums, double.checksums, rtol=2e-5)


def test_a_mode_converges_to_the_same_eigenvalue(solve):
    double, single = solve(GROWING), solve(GROWING | SINGLE)
    assert single.finished["outcome"] == "OUTCOME_CONVERGED"
    assert "FREQ_TOL" not in single.stderr
    assert single.times[-1] == double.times[-1]
    assert single.eigenvalue == pytest.approx(double.eigenvalue, rel=1e-4)


def test_a_decaying_mode_is_found_stable_at_the_same_time(solve):
    flat = {f"{key}_{n}": 0 for key in ("DLNNDR", "DLNTDR") for n in (1, 2)}
    deck = GROWING | flat | {"KY": 1.5, "NU_EE": 2, "FREQ_TOL": 0, "MAX_TIME": 1000}
    double, single = solve(deck), solve(deck | SINGLE)
    assert single.finished["outcome"] == "OUTCOME_STABLE"
    assert single.times[-1] == double.times[-1]


@pytest.mark.parametrize("method", [0, 1])
def test_a_mode_never_outgrows_floats_and_a_state_that_has_is_refused(solve, method):
    deck = GROWING | {"FREQ_TOL": 0, "DELTA_T_METHOD": method}
    double = solve(deck, "--until", 250)
    assert np.abs(double.ballooning()).max() > 1e39
    single = solve(deck | SINGLE, "--until", 250)
    assert single.eigenvalue == pytest.approx(double.eigenvalue, rel=1e-3)

    state = (double.directory / STATE).read_bytes()
    refused = solve.again(double.directory, "--set", "SINGLE_PRECISION_FLAG=1", check=False)
    assert refused.returncode == 3
    assert "at t = 250, and is too large for single precision" in refused.stderr
    assert (double.directory / STATE).read_bytes() == state


def test_the_smallest_amplitude_keeps_its_digits(solve):
    deck = NONLINEAR | {"AMP": 1e-20, "HIPREC_FLAG": 1}
    assert differences(solve(deck | SINGLE), solve(deck))[STATE] < 200 * 6e-8


@pytest.mark.parametrize(("key", "value"), [("AMP", -1e-21), ("AMP0", 1e-40), ("ERROR_TOL", 9e-8)])
def test_values_below_the_reach_of_floats_are_refused(solve, key, value):
    solve(NONLINEAR | {key: value}, "--check")
    refused = solve(NONLINEAR | SINGLE | {key: value}, check=False)
    assert refused.returncode == 2
    assert f"{key}={value:g} is too small for SINGLE_PRECISION_FLAG=1" in refused.stderr


def test_a_frequency_tolerance_below_the_noise_is_warned_of(solve):
    deck = LINEAR | {"KY": 0.05, "DELTA_T": 0.005}
    assert "FREQ_TOL=0.001 may never be met" in solve(deck | SINGLE, "--check").stderr
    assert "FREQ_TOL" not in solve(deck, "--check").stderr


@pytest.mark.parametrize("first", [0, 1])
def test_a_run_changes_precision_on_resuming_and_keeps_its_past(solve, first):
    deck = NONLINEAR | {"GAMMA_E": 0.4, "HIPREC_FLAG": 1}
    directory = solve(deck | {"SINGLE_PRECISION_FLAG": first}, "--until", 0.23).directory
    run = solve.again(directory, "--until", 0.4, "--set", f"SINGLE_PRECISION_FLAG={1 - first}")
    assert [each["singlePrecision"] for each in run.events_of("started")] == [first, 1 - first]
    assert ("in single precision" in run.stdout) == (first == 0)
    assert "changed deck" not in run.stdout + run.stderr
    assert 0 < differences(run, solve(deck))[STATE] < 100 * 6e-8


def test_the_plan_names_the_precision(solve):
    assert "precision: single\n" in solve(NONLINEAR | SINGLE, "--check").stdout
    answer = json.loads(solve(NONLINEAR | SINGLE, "--check", "--json").stdout)
    assert answer["problem"]["singlePrecision"]
