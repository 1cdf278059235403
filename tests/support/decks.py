"""Small decks that run in a fraction of a second. Vary them with `LINEAR | {"KEY": value}`."""

from collections.abc import Mapping

Deck = Mapping[str, float | str | None]

# Ions and heavy electrons, which allow a long step, on a shaped surface.
_PLASMA: dict[str, float] = {
    "EQUILIBRIUM_MODEL": 2,
    "RMIN": 0.55,
    "RMAJ": 2.9,
    "Q": 1.7,
    "S": 0.9,
    "KAPPA": 1.2,
    "DELTA": 0.1,
    "N_FIELD": 2,
    "BETAE_UNIT": 0.002,
    "COLLISION_MODEL": 4,
    "NU_EE": 0.1,
    "N_SPECIES": 2,
    "Z_1": 1,
    "MASS_1": 1.0,
    "DENS_1": 1.0,
    "TEMP_1": 1.0,
    "DLNNDR_1": 0.9,
    "DLNTDR_1": 3.0,
    "Z_2": -1,
    "MASS_2": 0.01,
    "DENS_2": 1.0,
    "TEMP_2": 1.0,
    "DLNNDR_2": 0.9,
    "DLNTDR_2": 2.5,
}

# One toroidal mode: 100 steps and 5 rows of output, too few to converge.
LINEAR = _PLASMA | {
    "KY": 0.3,
    "N_RADIAL": 4,
    "N_THETA": 12,
    "N_ENERGY": 4,
    "N_XI": 8,
    "DELTA_T": 0.02,
    "PRINT_STEP": 20,
    "MAX_TIME": 2.0,
}

# A search in the Cyclone base case, with real electrons, on a coarse grid.
CYCLONE: dict[str, float] = {
    "EIGEN_MODES": 1,
    "KY": 0.3,
    "RMIN": 0.5,
    "RMAJ": 2.78,
    "Q": 1.4,
    "S": 0.8,
    "N_FIELD": 2,
    "BETAE_UNIT": 0.0005,
    "BETA_STAR_SCALE": 0,
    "COLLISION_MODEL": 1,
    "NU_EE": 0.01,
    "N_SPECIES": 2,
    "DENS_1": 1,
    "DLNNDR_1": 0.8,
    "DLNTDR_1": 2.49,
    "Z_2": -1,
    "MASS_2": 0.0002724,
    "DENS_2": 1,
    "DLNNDR_2": 0.8,
    "DLNTDR_2": 2.49,
    "N_RADIAL": 6,
    "N_THETA": 12,
    "N_ENERGY": 4,
    "N_XI": 8,
}

# 40 steps and 4 rows of output, from an amplitude at which the bracket matters.
NONLINEAR = _PLASMA | {
    "NONLINEAR_FLAG": 1,
    "AMP": 0.1,
    "KY": 0.15,
    "N_TOROIDAL": 4,
    "N_RADIAL": 12,
    "BOX_SIZE": 2,
    "N_THETA": 8,
    "N_ENERGY": 4,
    "N_XI": 6,
    "DELTA_T": 0.01,
    "PRINT_STEP": 10,
    "MAX_TIME": 0.4,
}

# Turbulence on far too coarse a grid, which is steady for long enough to have an error.
SATURATING: dict[str, float] = {
    "NONLINEAR_FLAG": 1,
    "AMP": 0.1,
    "RMIN": 0.5,
    "RMAJ": 3.0,
    "COLLISION_MODEL": 4,
    "NU_EE": 0.1,
    "DENS_1": 1.0,
    "DLNNDR_1": 1.0,
    "DLNTDR_1": 3.0,
    "KY": 0.15,
    "N_TOROIDAL": 4,
    "N_RADIAL": 8,
    "BOX_SIZE": 2,
    "N_THETA": 8,
    "N_ENERGY": 2,
    "N_XI": 4,
    "DELTA_T": 0.1,
    "PRINT_STEP": 20,
    "RESTART_STEP": 100,
    "MAX_TIME": 1500,
}

_KINETIC = SATURATING | {
    "AUTO_STEP_FLAG": 1,
    "DELTA_T": 1,
    "PRINT_STEP": 1,
    "HIPREC_FLAG": 1,
    "S": 1,
    "N_FIELD": 2,
    "N_ENERGY": 3,
    "N_SPECIES": 2,
    "Z_2": -1,
    "MASS_2": 0.0002724,
    "DENS_2": 1.0,
    "DLNNDR_2": 1.0,
    "DLNTDR_2": 3.0,
}

# Turbulence in which the flow is as fast as the electrons, so that automatic steps cannot split.
MULTISCALE = _KINETIC | {
    "BETAE_UNIT": 0.0005,
    "KY": 1.5,
    "N_TOROIDAL": 8,
    "N_RADIAL": 16,
    "COLLISION_MODEL": 5,
    "MAX_TIME": 6,
}

# From t = 36, its first burst carries waves that are a fifth faster than the flow.
FAST_WAVES = _KINETIC | {
    "BETAE_UNIT": 0.001,
    "AMP": 0.01,
    "Q": 3,
    "N_TOROIDAL": 6,
    "N_RADIAL": 24,
    "UP_THETA": 0,
    "UP_ALPHA": 1,
    "TEMP_1": 2,
    "DLNTDR_1": 4,
    "MAX_TIME": 38,
}

SINGLE = {"SINGLE_PRECISION_FLAG": 1}


def deck_text(deck: Deck) -> str:
    """The text of input.cgyro. A key whose value is None is left out."""
    return "".join(f"{key}={value}\n" for key, value in deck.items() if value is not None)
