"""AUTO_STEP_FLAG=1 solves the same equation, with steps of its own."""

import re

import numpy as np
import pytest

from support import CYCLONE, FAST_WAVES, LINEAR, MULTISCALE, NONLINEAR, SATURATING, SINGLE

AUTO = {"AUTO_STEP_FLAG": 1}
USUAL_TOLERANCE = 6e-5

# Real electrons, and two rows of a strong flow.
KINETIC = NONLINEAR | {
    "MASS_2": 0.0002724,
    "BETAE_UNIT": 0.001,
    "N_RADIAL": 8,
    "N_ENERGY": 3,
    "N_XI": 4,
    "AMP": 0.3,
    "DELTA_T": 0.01,
    "PRINT_STEP": 50,
    "MAX_TIME": 1,
    "HIPREC_FLAG": 1,
}
PHYSICS = {
    "sugama": {},
    "simple-lorentz": {"COLLISION_MODEL": 5},
    "lorentz-with-fixed-fields": {"COLLISION_MODEL": 1, "COLLISION_FIELD_MODEL": 0},
    "connor-with-explicit-trapping": {"COLLISION_MODEL": 2, "EXPLICIT_TRAP_FLAG": 1},
    "landau": {"COLLISION_MODEL": 6},
    "galerkin-sugama": {"COLLISION_MODEL": 7},
    "three-fields": {"N_FIELD": 3, "BETAE_UNIT": 0.004},
    "electrostatic": {"N_FIELD": 1},
    "shear-and-rotation": {"GAMMA_E": 0.3, "ROTATION_MODEL": 2, "MACH": 0.3, "GAMMA_P": 0.5},
    "profile-curvature": {"GLOBAL_FLAG": 1, "SDLNTDR_1": 0.05},
    "adiabatic": {"AE_FLAG": 1, "N_SPECIES": 1, "N_FIELD": 1},
}


def in_steps_of(deck, step):
    between_rows = deck["DELTA_T"] * deck["PRINT_STEP"]
    return deck | {"DELTA_T": step, "PRINT_STEP": round(between_rows / step)}


def shorter_by(factor):
    return AUTO | {"ERROR_TOL": USUAL_TOLERANCE / factor**2}


def distance(run, other):
    """Between the potentials of the last rows."""
    ours, theirs = run.field()[-1], other.field()[-1]
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def substeps(run):
    return sum(batch["substeps"] for batch in run.events_of("steps"))


@pytest.mark.parametrize("name", PHYSICS)
def test_it_agrees_with_short_fixed_steps(solve, name):
    deck = KINETIC | PHYSICS[name]
    exact = solve(in_steps_of(deck, 0.001))
    run = solve(deck | AUTO)
    assert run.times == pytest.approx(exact.times)
    assert run.checksums[-1] == pytest.approx(exact.checksums[-1], rel=0.01)
    # Without A∥, the start rings with a wave so fast that it sets the step. It carries no flux.
    if name != "electrostatic":
        assert distance(run, exact) < 0.01


def test_the_bracket_matters_in_those_decks(solve):
    assert distance(solve(KINETIC | AUTO | {"NONLINEAR_FLAG": 0}), solve(KINETIC | AUTO)) > 0.3


@pytest.mark.parametrize("name", ["sugama", "simple-lorentz", "shear-and-rotation"])
def test_the_error_is_of_second_order(solve, name):
    # The source is of first order, which shows only while its running mean is as young as this.
    deck = KINETIC | PHYSICS[name] | {"NU_GLOBAL": 0}
    exact = solve(deck | shorter_by(16))
    errors = [distance(solve(deck | shorter_by(factor)), exact) for factor in (1, 4)]
    assert np.log(errors[0] / errors[1]) / np.log(4) == pytest.approx(2, abs=0.3)


def test_the_bracket_takes_fewer_steps_than_streaming_allows(solve):
    deck = KINETIC | {"N_THETA": 48, "AMP": 0.01}
    assert solve(in_steps_of(deck, 1 / 100), check=False).returncode == 3
    assert substeps(solve(deck | AUTO)) < 50


def test_where_it_cannot_split_it_takes_longer_steps_than_a_fixed_one_can(solve):
    start = ("--from", solve(MULTISCALE).directory)
    deck = MULTISCALE | {"MAX_TIME": 2}
    steps_per_row = substeps(solve(deck, *start)) / 2
    # Its steps have up to a quarter more stages than those of RK4.
    fixed = in_steps_of(deck, 1 / round(1.12 * steps_per_row)) | {"AUTO_STEP_FLAG": 0}
    assert solve(fixed, *start, check=False).returncode == 3


def test_where_it_cannot_split_the_error_is_still_of_second_order(solve):
    start = ("--from", solve(MULTISCALE).directory)
    deck = MULTISCALE | {"DELTA_T": 0.25, "MAX_TIME": 0.25}
    exact, usual, shorter = (solve(deck | shorter_by(factor), *start) for factor in (32, 1, 6))
    assert usual.checksums[-1] == pytest.approx(exact.checksums[-1], rel=0.01)
    assert np.log(distance(usual, exact) / distance(shorter, exact)) / np.log(6) > 1.7


def test_it_survives_waves_that_are_faster_than_the_flow(solve):
    start = ("--from", solve(FAST_WAVES | {"MAX_TIME": 36}).directory)
    deck = FAST_WAVES | {"MAX_TIME": 1}
    exact = solve(deck | shorter_by(4), *start)
    assert solve(deck, *start).checksums[-1] == pytest.approx(exact.checksums[-1], rel=0.01)


# At t = 27 the flow gains half its speed in ten steps, and the shortest waves are already strong.
def test_it_goes_back_on_a_step_that_a_sudden_flow_made_too_long(solve):
    deck = SATURATING | AUTO | {"AMP": 0.01, "DLNTDR_1": 6, "Q": 1.4, "S": 1, "GAMMA_E": 0.1}
    deck |= {"N_RADIAL": 16, "N_TOROIDAL": 8, "N_THETA": 12, "N_ENERGY": 3, "UP_THETA": 0.3}
    deck |= {"AE_FLAG": 1, "COLLISION_MODEL": 5, "PRINT_STEP": 10, "MAX_TIME": 30}
    assert solve(deck).times[-1] == pytest.approx(30)


def test_only_the_time_between_rows_matters(solve):
    run = solve(KINETIC | AUTO)
    other = solve(in_steps_of(KINETIC, 0.5) | AUTO | {"DELTA_T_METHOD": 3})
    assert np.array_equal(run.checksums, other.checksums)


def test_it_survives_a_burst_that_ends_a_fixed_step(solve):
    deck = SATURATING | {
        "N_RADIAL": 24,
        "N_TOROIDAL": 6,
        "AMP": 0.01,
        "DLNTDR_1": 9,
        "MAX_TIME": 60,
    }
    run = solve(deck | AUTO)
    lengths = run.table("time")[:, 3]
    assert lengths.min() < lengths[0] / 2
    fixed = solve(deck | {"DELTA_T": lengths[0], "PRINT_STEP": 10}, check=False)
    assert fixed.returncode == 3
    assert fixed.times[-1] > 5, "that step served until the burst"


def test_a_flow_that_no_step_can_follow_is_an_error(solve):
    run = solve(KINETIC | AUTO | {"AMP": 1e8}, check=False)
    assert run.returncode == 3
    assert "no time step can follow it" in run.stderr


def test_single_precision_takes_the_same_steps(solve):
    assert distance(solve(KINETIC | AUTO | SINGLE), solve(KINETIC | AUTO)) < 1e-3


@pytest.mark.parametrize(
    "changes", [{}, {"KY": 12, "DLNTDR_2": 4}, {"KY": 0.15, "N_FIELD": 1}, {"COLLISION_MODEL": 5}]
)
def test_a_linear_run_finds_the_eigenvalue_with_no_step_given(solve, changes):
    deck = CYCLONE | {"N_RADIAL": 4, "N_THETA": 10, "N_ENERGY": 3, "N_XI": 6} | changes
    stepping = {"EIGEN_MODES": 0, "DELTA_T": 1, "PRINT_STEP": 1, "MAX_TIME": 300, "FREQ_TOL": 1e-4}
    run = solve(deck | stepping | AUTO)
    assert run.finished["outcome"] == "OUTCOME_CONVERGED"
    assert run.eigenvalue == pytest.approx(solve(deck).eigenvalue, rel=3e-3)


def test_it_follows_the_oscillation_of_a_zonal_flow(solve):
    deck = SATURATING | {"NONLINEAR_FLAG": 0, "ZF_TEST_MODE": 1, "N_RADIAL": 1, "N_TOROIDAL": 1}
    deck |= {"KY": 0.05, "BOX_SIZE": 1, "N_THETA": 16, "N_ENERGY": 4, "N_XI": 8, "MAX_TIME": 30}
    exact = solve(in_steps_of(deck, 0.02)).field()
    assert np.abs(solve(deck | AUTO).field() - exact).max() < 0.005 * np.abs(exact).max()


def test_a_linear_run_of_several_modes_agrees_with_short_fixed_steps(solve):
    deck = KINETIC | {"NONLINEAR_FLAG": 0, "AMP": 1e30, "MAX_TIME": 2}
    assert distance(solve(deck | AUTO), solve(in_steps_of(deck, 0.001))) < 0.002


def test_a_run_without_it_says_what_limits_its_steps_and_what_it_would_gain(solve):
    deck = KINETIC | {"N_THETA": 32, "AMP": 0.01, "DELTA_T_METHOD": 1, "MAX_TIME": 5}
    run = solve(in_steps_of(deck, 0.05) | {"ERROR_TOL": 0.01})
    said = re.search(
        r"each step took (\S+) sub-steps .* limited by (.*?)\. .* about (\S+) times", run.stderr
    )
    assert float(said[1]) == pytest.approx(substeps(run) / 100, rel=0.01)
    assert said[2] == "the electrons' streaming"
    assert float(said[3]) > 2
    assert "AUTO_STEP_FLAG" not in solve(deck | AUTO | {"MAX_TIME": 20}).stderr
    assert "AUTO_STEP_FLAG" not in solve(LINEAR | {"MAX_TIME": 12, "FREQ_TOL": 0}).stderr
