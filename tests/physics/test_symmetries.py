"""Decks that describe the same plasma in different ways give the same answer."""

import pytest

from physics.decks import (
    CARBON,
    DEUTERIUM,
    ELECTRONS,
    FLOWS,
    KINETIC,
    LANDAU,
    MANY_MODES,
    TURBULENT,
    plasma,
)
from physics.measures import ROUNDING, difference

# Otherwise the twist's phase exp(2πi·n·q) makes the initial conditions differ.
WHOLE_Q = {"Q": 2}

COLLISIONS = {
    "lorentz": {"COLLISION_MODEL": 1},
    "connor": {"COLLISION_MODEL": 2},
    "sugama": {"COLLISION_MODEL": 4},
    "sugama, sonic": {"COLLISION_MODEL": 4, "ROTATION_MODEL": 2},
    "simple": {"COLLISION_MODEL": 5},
    "landau": LANDAU,
    "galerkin sugama": LANDAU | {"COLLISION_MODEL": 7},
}


@pytest.mark.parametrize(("current", "field"), [(1, 1), (1, -1), (-1, 1)])
@pytest.mark.parametrize("collisions", ["sugama", "landau"])
def test_transport_ignores_the_directions_of_current_and_field(solve, collisions, current, field):
    deck = KINETIC | MANY_MODES | WHOLE_Q | {"UP_ALPHA": 1} | COLLISIONS[collisions]
    usual, flipped = solve(deck), solve(deck | {"IPCCW": current, "BTCCW": field})
    # Particles and energy: the momentum flux has a direction.
    assert difference(usual.fluxes[..., :2, :], flipped.fluxes[..., :2, :]) < ROUNDING


@pytest.mark.parametrize("collisions", COLLISIONS)
def test_order_of_species_does_not_matter(solve, collisions):
    deck = KINETIC | TURBULENT | FLOWS | COLLISIONS[collisions]
    usual, reordered = solve(deck), solve(deck | plasma(ELECTRONS, DEUTERIUM, CARBON))
    assert difference(usual.field(), reordered.field()) < ROUNDING
    assert difference(usual.fluxes, reordered.fluxes[..., [1, 2, 0]]) < ROUNDING


@pytest.mark.parametrize("collisions", COLLISIONS)
def test_species_split_in_two_shares_its_flux(solve, collisions):
    deck = KINETIC | TURBULENT | FLOWS | COLLISIONS[collisions]
    quarter, rest = (DEUTERIUM._replace(dens=share * DEUTERIUM.dens) for share in (0.25, 0.75))
    whole, split = solve(deck), solve(deck | plasma(quarter, CARBON, ELECTRONS, rest))
    assert difference(whole.field(), split.field()) < ROUNDING
    assert difference(whole.fluxes[..., [0, 1, 2, 0]] * [0.25, 1, 1, 0.75], split.fluxes) < ROUNDING


def test_frequency_scales_with_the_unit_of_length(solve):
    deck = KINETIC | FLOWS | {"NU_EE": 0.3, "ROTATION_MODEL": 2}
    lengths_and_times = ["RMIN", "RMAJ", "DELTA_T", "MAX_TIME"]
    rates = ["NU_EE", "GAMMA_P", *(key for key in deck if key.startswith("DLN"))]
    doubled = {key: 2 * deck[key] for key in lengths_and_times} | {k: deck[k] / 2 for k in rates}
    assert 2 * solve(deck | doubled).eigenvalue == pytest.approx(solve(deck).eigenvalue, ROUNDING)


def test_linear_mode_does_not_depend_on_the_box_that_holds_it(solve):
    # The second mode of one box and the first of another have the same kx, ky and twist.
    deck = KINETIC | MANY_MODES | WHOLE_Q
    second = solve(deck | {"KY": 0.15, "BOX_SIZE": 1})
    first = solve(deck | {"KY": 0.3, "BOX_SIZE": 2})
    assert difference(first.frequencies[:, 1], second.frequencies[:, 2]) < ROUNDING
