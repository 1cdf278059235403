"""NONLINEAR_FLAG=1 with one toroidal mode, which has nothing to couple to but feels the shear."""

import numpy as np
import pytest

from physics.decks import ADIABATIC, KINETIC
from physics.measures import ROUNDING, difference

FLAG = {"NONLINEAR_FLAG": 1}


def test_it_is_the_linear_mode_with_fluxes_in_gyrobohm_units(solve):
    deck = KINETIC | {"THETA_PLOT": 6, "EQUILIBRIUM_MODEL": 1, "BETA_STAR_SCALE": 0}
    linear, flagged = solve(deck), solve(deck | FLAG)
    assert "so this is a linear run" in flagged.stderr
    assert difference(linear.field(), flagged.field()) < ROUNDING

    # Quasilinear fluxes are divided by 2<|phi|^2>, and those in gyroBohm units by rho^2/ky.
    metric, field = flagged.reals("geo").reshape(13, -1)[1:3]
    weight = metric / field / np.sum(metric / field)
    intensity = np.sum(np.abs(flagged.field()[-1, 0]) ** 2 * weight[:, None])
    rho = deck["KY"] * deck["RMIN"] / deck["Q"]
    expected = linear.fluxes[-1] * 2 * intensity * deck["KY"] / rho**2
    assert difference(expected, flagged.fluxes[-1]) < 1e-9

    summary = flagged.summary
    assert not summary["nonlinear"]
    assert len(summary["eigenvalues"]) == 1


@pytest.mark.parametrize("shear", [{"GAMMA_E": 0.05}, {"GLOBAL_FLAG": 1, "SDLNTDR_1": 1}])
def test_shear_acts_as_on_the_lowest_mode_of_faint_turbulence(solve, shear):
    deck = ADIABATIC | FLAG | {"DELTA_T": 0.1, "PRINT_STEP": 1000, "MAX_TIME": 300}
    alone = solve(deck | shear).frequencies[-1, 0]
    among_others = solve(
        deck | shear | {"N_TOROIDAL": 2, "AMP": 1e-10, "NU_GLOBAL": 0, "ZF_SCALE": 0}
    )
    assert alone == pytest.approx(among_others.frequencies[-1, 1], rel=1e-6)
    assert alone != pytest.approx(solve(deck).frequencies[-1, 0], rel=1e-4)
