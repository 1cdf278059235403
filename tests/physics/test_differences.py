"""Where Larmor departs from CGYRO on purpose (docs/differences.md), it gives the right answer."""

import numpy as np
import pytest

from physics.decks import ADIABATIC, EXPERIMENTAL, FLOWS, KINETIC, LANDAU, MANY_MODES, TURBULENT
from physics.measures import ROUNDING, SIGNIFICANT, difference, run_difference
from physics.profiles import input_gacode

MOMENTUM, EXCHANGE = 2, 3


def test_maxwell_stress_enters_only_the_magnetic_momentum_flux(solve):
    deck = KINETIC | TURBULENT | FLOWS
    included, omitted = solve(deck).fluxes, solve(deck | {"MAXWELL_STRESS_FLAG": 0}).fluxes
    assert difference(included[:, :, 1:, MOMENTUM], omitted[:, :, 1:, MOMENTUM]) > SIGNIFICANT
    assert difference(included[..., :MOMENTUM, :], omitted[..., :MOMENTUM, :]) < ROUNDING


# At these tolerances a rejection follows an accepted sub-step, and CGYRO is 10% off or more.
# In the last case the first sub-step explodes, and CGYRO accepts it.
@pytest.mark.parametrize(
    ("method", "tolerance", "step"),
    [(1, 1e-5, 0.4), (2, 1e-6, 0.4), (3, 1e-6, 0.4), (2, 1e-6, 1.2)],
)
def test_adaptive_integrators_match_short_fixed_steps(solve, method, tolerance, step):
    # With no collisions and explicit trapping nothing is split off, so DELTA_T does not matter.
    deck = KINETIC | TURBULENT | {"NU_EE": 0, "EXPLICIT_TRAP_FLAG": 1, "AMP": 1, "MAX_TIME": 1.2}
    fixed = solve(deck | {"DELTA_T": 0.002, "PRINT_STEP": round(step / 0.002)})
    adaptive = solve(
        deck | {"DELTA_T_METHOD": method, "DELTA_T": step, "PRINT_STEP": 1, "ERROR_TOL": tolerance}
    )
    assert run_difference(fixed, adaptive) < 1e-4


@pytest.mark.parametrize("current", [-1, 1])
def test_binormal_dissipation_damps_for_either_sign_of_q(solve, current):
    deck = ADIABATIC | MANY_MODES | {"IPCCW": current, "MAX_TIME": 0.6}
    free, damped = (solve(deck | {"UP_ALPHA": strength}).field()[-1, -1] for strength in (0, 5))
    assert np.linalg.norm(damped) < 0.99 * np.linalg.norm(free)


def test_global_flag_does_not_apply_a_discrete_shear_again(solve):
    deck = KINETIC | TURBULENT | {"SHEAR_METHOD": 1, "GAMMA_E": 40, "NU_GLOBAL": 0}
    sheared = solve(deck)
    assert run_difference(sheared, solve(deck | {"GAMMA_E": 0})) > SIGNIFICANT
    assert run_difference(sheared, solve(deck | {"GLOBAL_FLAG": 1})) < ROUNDING


def test_absent_species_does_not_set_the_rate_of_the_source(solve):
    deck = KINETIC | TURBULENT | {"GAMMA_E": 0.3}
    assert run_difference(solve(deck), solve(deck | {"SDLNTDR_4": 1})) < ROUNDING


def test_exchange_starts_from_the_initial_distribution(solve):
    deck = KINETIC | TURBULENT | {"EXCH_FLAG": 1, "DELTA_T": 1e-5, "MAX_TIME": 3e-5}
    exchange = solve(deck | {"PRINT_STEP": 1}).fluxes[:, 1:, :, EXCHANGE]
    assert difference(solve(deck).fluxes[0, 1:, :, EXCHANGE], exchange[2]) < ROUNDING
    assert difference(exchange[2], exchange[1]) < 0.01
    # The backward difference (3, −4, 1)/2 gives 3/2 of the slope while both past values are equal.
    assert difference(1.5 * exchange[2], exchange[0]) < 0.01


def test_nu_ee_scale_reaches_the_landau_operator(simulate):
    deck = EXPERIMENTAL | LANDAU | {"NU_EE_SCALE": 0}
    collisionless = simulate(deck | {"COLLISION_TEST_MAX_L": -1, "COLLISION_FIELD_MAX_L": -1})
    assert run_difference(collisionless, simulate(deck)) < ROUNDING
    assert run_difference(collisionless, simulate(deck | {"NU_EE_SCALE": 1})) > SIGNIFICANT


def test_the_landau_operator_is_corrected_unless_cgyros_is_asked_for(solve):
    deck = KINETIC | LANDAU
    default, faulty = solve(deck), solve(deck | {"LANDAU_CORRECTION_FLAG": 0})
    assert run_difference(default, solve(deck | {"LANDAU_CORRECTION_FLAG": 1})) < ROUNDING
    assert run_difference(default, faulty) > SIGNIFICANT
    assert "reproduces CGYRO's operator, which is wrong" in faulty.stderr


SHEARED = KINETIC | TURBULENT | {"GAMMA_E": 0.3}
CORRECTED = {"LANDAU_CORRECTION_FLAG": 1}


# Each deck meets a row of docs/differences.md, and no longer does with the last column's change.
@pytest.mark.parametrize(
    ("deck", "words", "harmless"),
    [
        (KINETIC | {"DELTA_T_METHOD": 3}, "stale state", {"DELTA_T_METHOD": 0}),
        (KINETIC | {"DELTA_T_METHOD": 1}, "may differ", {"DELTA_T_METHOD": 0}),
        (KINETIC | {"DELTA_T_METHOD": 2}, "if one explodes", {"DELTA_T_METHOD": 1}),
        (KINETIC | {"UP_ALPHA": 1, "IPCCW": 1}, "damping of UP_ALPHA", {"BTCCW": 1}),
        (SHEARED | {"SHEAR_METHOD": 1, "GLOBAL_FLAG": 1}, "shear twice", {"GAMMA_E": 0}),
        (SHEARED | {"SDLNTDR_4": 1}, "rate that NU_GLOBAL sets", {"NU_GLOBAL": -1}),
        (KINETIC | {"EXCH_FLAG": 1, "PRINT_STEP": 2}, "first two steps", {"PRINT_STEP": 3}),
        (KINETIC | LANDAU, "Landau operator is wrong", {"LANDAU_CORRECTION_FLAG": 0}),
        (KINETIC | LANDAU | CORRECTED, "Landau operator is wrong", {"NU_EE": 0}),
        (KINETIC | LANDAU | {"BTCCW": 1}, "gives NaN", {"BTCCW": -1}),
        (EXPERIMENTAL | LANDAU | {"NU_EE_SCALE": 2}, "ignores NU_EE_SCALE", {"NU_EE_SCALE": 1}),
        (KINETIC | {"N_THETA": 1, "NUP_THETA": 1, "ROTATION_MODEL": 2}, "outside", {"N_THETA": 2}),
        (EXPERIMENTAL | {"N_SPECIES": 10}, "over 9 species", {"N_SPECIES": 9}),
        (EXPERIMENTAL, "drops the gradients of ion 2 because its density", {"N_SPECIES": 2}),
    ],
)
def test_check_tells_of_a_departure_that_this_deck_meets(solve, deck, words, harmless):
    def said(keys):
        directory = solve.prepare(keys)
        (directory / "input.gacode").write_text(input_gacode(n_ions=10, ions_end_at=0.9))
        return solve.again(directory, "--check").stderr

    assert words in said(deck)
    assert words not in said(deck | harmless)


# The electrons start from nothing, and outweigh the seed many times within the first sub-step.
def test_true_growth_of_the_state_is_not_taken_for_an_explosion(solve):
    run = solve(
        {"N_ENERGY": 4, "N_XI": 6, "N_THETA": 12, "N_RADIAL": 6, "KY": 0.09, "Q": 1.4, "S": 0.5}
        | {"N_SPECIES": 2, "DENS_1": 1, "DLNTDR_1": 3, "DENS_2": 1, "DLNTDR_2": 3}
        | {"Z_2": -1, "MASS_2": 0.000272, "N_FIELD": 3, "BETAE_UNIT": 0.008}
        | {"DELTA_T_METHOD": 1, "ERROR_TOL": 1e-5, "DELTA_T": 0.05}
        | {"PRINT_STEP": 1, "MAX_TIME": 0.25}
    )
    # From CGYRO with its integrator's two faults corrected.
    assert run.table("time")[0, 3] == 0.025
    assert run.checksums[-1] == pytest.approx(0.2596291231, abs=1e-10)


def test_ion_that_vanishes_at_the_edge_keeps_its_gradients(simulate):
    deck = EXPERIMENTAL | MANY_MODES | {"RMIN": 0.3}
    assert run_difference(simulate(deck), simulate(deck, ions_end_at=0.9)) < 1e-6


def test_transport_of_eleven_measured_species_is_ambipolar(simulate):
    run = simulate(EXPERIMENTAL | MANY_MODES | {"N_SPECIES": 11, "N_FIELD": 1}, n_ions=10)
    particle_flux = run.fluxes[:, 1:, 0, 0]
    ion_current = particle_flux[..., :-1] @ np.arange(1, 11)
    assert difference(particle_flux[..., -1], ion_current) < ROUNDING


def test_rotation_models_agree_at_rest_on_one_theta_point(solve):
    # One point would alias the pressure gradient onto its harmonics in θ.
    deck = KINETIC | MANY_MODES | {"N_THETA": 1, "NUP_THETA": 1, "BETA_STAR_SCALE": 0}
    assert run_difference(solve(deck), solve(deck | {"ROTATION_MODEL": 2})) < ROUNDING


def test_frequency_of_an_empty_mode_is_zero(solve):
    frequencies = solve(KINETIC | MANY_MODES | {"AMP0": 0}).frequencies
    assert np.all(frequencies[:, 0] == 0)
    assert np.all(frequencies[:, 1:] != 0)


def test_three_digit_exponents_stay_readable(solve):
    deck = KINETIC | TURBULENT | {"AMP0": 0}
    tiny, small = (solve(deck | {"AMP": amplitude}).checksums for amplitude in (1e-60, 1e-20))
    assert difference(small, 1e80 * tiny) < ROUNDING


def test_decayed_linear_mode_ends_as_stable(solve):
    flat = {f"DLN{profile}DR_{n}": 0 for profile in "NT" for n in (1, 2)}
    damped = {"KY": 2, "NU_EE": 100, "DELTA_T": 0.05, "PRINT_STEP": 100, "MAX_TIME": 1000}
    run = solve(ADIABATIC | flat | damped)
    assert run.finished["outcome"] == "OUTCOME_STABLE"
    assert run.times[-1] < damped["MAX_TIME"]
