"""What becomes of a state that --from carries to another grid, box or plasma."""

import random

import numpy as np
import pytest
from origin_support import (
    ADIABATIC,
    CARBON,
    COARSE,
    carry,
    distance,
    energy_fluxes,
    glance,
    replace_state,
    state,
)

from support import SINGLE

S_ALPHA = {"EQUILIBRIUM_MODEL": 1, "KAPPA": None, "DELTA": None}

# Fine enough for its own sums to be near the integrals, and run until the start is forgotten.
RESOLVED = COARSE | {"N_THETA": 16, "N_ENERGY": 6, "N_XI": 8, "DELTA_T": 0.02, "MAX_TIME": 4}


@pytest.fixture(scope="module")
def resolved(solve):
    return solve(RESOLVED)


def random_grids(seed):
    """A deck, and one that is finer in some or all ways."""
    pick = random.Random(seed).choice
    coarse = COARSE | {
        "N_RADIAL": pick([6, 8]),
        "N_THETA": pick([6, 8]),
        "N_ENERGY": pick([3, 4]),
        "N_XI": pick([4, 6]),
        "BOX_SIZE": pick([1, 2]),
        "S": pick([0.9, -0.6]),
        "N_FIELD": pick([1, 2, 3]),
        "MACH": pick([0, 0.3]),
        "ROTATION_MODEL": pick([1, 2]),
        "LAMBDA_STAR": pick([0, 0.2]),
        "MAX_TIME": 0.1,
    }
    coarse |= pick([{}, {}, ADIABATIC])
    wider, longer = pick([1, 1, 2]), pick([1, 1, 2, 3])
    fine = coarse | {
        "KY": coarse["KY"] / wider,
        "N_TOROIDAL": coarse["N_TOROIDAL"] * wider + pick([0, 1]),
        "BOX_SIZE": coarse["BOX_SIZE"] * longer,
        "N_RADIAL": (coarse["N_RADIAL"] + pick([0, 4])) * wider * longer,
        "N_THETA": coarse["N_THETA"] + pick([0, 2, 6]),
        "N_ENERGY": coarse["N_ENERGY"] + pick([0, 1, 3]),
        "N_XI": coarse["N_XI"] + pick([0, 2, 4]),
    }
    # The lowest kx has no mirror image on its own grid.
    if fine["N_RADIAL"] > coarse["N_RADIAL"] * wider * longer:
        fine |= {"IPCCW": pick([-1, 1]), "BTCCW": pick([-1, 1]), "S": pick([1, -1]) * coarse["S"]}
    if coarse["N_SPECIES"] == 2:
        fine |= pick([{}, CARBON])
    return coarse, fine


@pytest.mark.parametrize("seed", range(12))
def test_to_a_finer_grid_and_back_changes_nothing(solve, seed):
    coarse, fine = random_grids(seed)
    first = solve(coarse)
    back = carry(solve, coarse, carry(solve, fine, first))
    assert distance(state(back), state(first)) < 1e-12


@pytest.mark.parametrize(
    ("change", "tolerance"),
    [
        ({"N_RADIAL": 16, "N_TOROIDAL": 5}, 1e-6),
        ({"BOX_SIZE": 4, "N_RADIAL": 16}, 1e-6),
        ({"KY": 0.075, "N_TOROIDAL": 6, "BOX_SIZE": 1}, 1e-6),
        ({"IPCCW": 1, "N_RADIAL": 12}, 1e-6),
        ({"BTCCW": 1, "N_RADIAL": 12}, 1e-6),
        ({"N_RADIAL": 16} | SINGLE, 1e-4),
        # The finer sums are nearer to the integrals.
        ({"N_XI": 14, "N_ENERGY": 8}, 0.01),
        ({"N_THETA": 24}, 0.02),
    ],
    ids=str,
)
def test_a_finer_grid_keeps_the_flux(solve, resolved, change, tolerance):
    found = energy_fluxes(glance(solve, RESOLVED | change, resolved))
    np.testing.assert_allclose(found, energy_fluxes(resolved), rtol=tolerance)


@pytest.mark.parametrize("change", [{"IPCCW": 1}, {"BTCCW": 1}, {"IPCCW": 1, "BTCCW": 1}], ids=str)
@pytest.mark.parametrize("geometry", [{}, S_ALPHA], ids=["miller", "s-alpha"])
def test_the_same_turbulence_in_other_coordinates_goes_on_alike(solve, geometry, change):
    """A wrong sign, or a wrong phase of twist and shift, would not show in the first flux."""
    deck = COARSE | geometry | {"N_RADIAL": 33, "MAX_TIME": 0.2}
    other = solve(deck)
    # The ends of the radial grid are not mirror images, so the turbulence is kept away from them.
    replace_state(other, state(other) * (np.abs(other.grids.radial_numbers) < 3)[:, None])
    expected = solve(deck, "--from", other.directory)
    found = solve(deck | change, "--from", other.directory)
    np.testing.assert_allclose(energy_fluxes(found), energy_fluxes(expected), rtol=1e-8)


@pytest.mark.parametrize("shear", [0.9, -0.9])
def test_theta_is_interpolated_across_twist_and_shift(solve, shear):
    deck = COARSE | S_ALPHA | {"S": shear}
    other = solve(deck | {"MAX_TIME": 0.1})

    def wave(n_theta):
        """Smooth along the field lines of n = 1, and odd in xi, so that it has no potential."""
        turn = np.sign(shear) * np.arange(-4, 4)[:, None] / deck["BOX_SIZE"]
        angle = np.linspace(-np.pi, np.pi, n_theta, endpoint=False) + 2 * np.pi * turn
        along = np.exp(-((angle / 3) ** 2) + 2j * np.pi * deck["Q"] * turn)
        return other.grids.xi[:, None, None] * along

    h = np.zeros_like(state(other))
    h[1] = wave(8)
    h[2] = state(other)[2]
    replace_state(other, h)
    found = state(carry(solve, deck | {"N_THETA": 20}, other))[1, 0, 0]
    assert distance(found, wave(20)) < 1e-3


def test_a_smaller_box_keeps_the_intensity(solve):
    deck = COARSE | {"BOX_SIZE": 4, "N_RADIAL": 16, "MAX_TIME": 2}
    other = solve(deck)
    found = glance(solve, deck | {"BOX_SIZE": 2, "N_RADIAL": 8}, other)
    np.testing.assert_allclose(energy_fluxes(found), energy_fluxes(other), rtol=0.15)


@pytest.mark.parametrize(
    ("before", "after", "tolerance"),
    [
        ({}, CARBON, 0.1),
        (CARBON, {}, 0.1),
        (ADIABATIC, {"N_FIELD": 1, "BETAE_UNIT": None}, 0.01),
        ({}, {"N_XI": 4, "N_ENERGY": 3}, 0.1),
        ({}, {"E_MAX": 12}, 0.1),
        ({}, {"TEMP_1": 2.0}, 0.1),
    ],
    ids=["added", "removed", "electrons", "truncated", "faster", "hotter"],
)
def test_the_potential_stays_as_it_was(solve, before, after, tolerance):
    """In this large box, an error in the charge would be multiplied by up to 5,000."""
    large = COARSE | {"KY": 0.02, "BOX_SIZE": 8, "MAX_TIME": 2}
    other = solve(large | before)
    found = glance(solve, large | after, other).field()[-1]
    for n in range(3):
        assert distance(found[n], other.field()[-1, n]) < tolerance


def test_species_are_known_by_charge_and_mass(solve):
    other = solve(COARSE)
    swapped = COARSE | {
        f"{key}_{s}": COARSE[f"{key}_{3 - s}"] for key in ["Z", "MASS", "DLNTDR"] for s in (1, 2)
    }
    assert distance(state(carry(solve, swapped, other))[:, ::-1], state(other)) < 1e-12


def test_new_waves_get_a_small_seed(solve, resolved):
    h = state(carry(solve, RESOLVED | {"N_TOROIDAL": 5}, resolved))
    assert np.abs(h[3:]).max(axis=(1, 2, 3, 5)).min() > 0
    assert np.linalg.norm(h[3:]) < 0.05 * np.linalg.norm(h[:3])


@pytest.mark.parametrize("grid", ["3x1", "2x2"])
def test_any_ranks_carry_the_same_state(solve, resolved, grid):
    deck = COARSE | CARBON | {"N_TOROIDAL": 4, "N_RADIAL": 12, "N_THETA": 10}
    ranks = int(grid[0]) * int(grid[2])
    found = carry(solve.on(ranks), deck, resolved, "--grid", grid)
    assert distance(state(found), state(carry(solve, deck, resolved))) < 1e-12
