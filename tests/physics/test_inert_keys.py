"""The solver calls a key inert if, and only if, changing it leaves the solution as it was."""

import json
import os
import random

import pytest

from physics.decks import ADIABATIC, EXPERIMENTAL, KINETIC, LANDAU, TURBULENT
from physics.measures import ROUNDING, difference
from physics.profiles import input_gacode

# Each key's usual value and another. Together they switch no other key's term on or off.
CHANGES = {
    "NU_EE": (0.3, 0.6),
    "NU_EE_SCALE": (2, 4),
    "MASS_AE": (0.01, 0.04),
    "COLLISION_MODEL": (4, 2),
    "COLLISION_MOM_RESTORE": (1, 0),
    "COLLISION_ENE_RESTORE": (1, 0),
    "COLLISION_ENE_DIFFUSION": (1, 0),
    "COLLISION_KPERP": (1, 0),
    "COLLISION_ION_MODEL": (0, 1),
    "COLLISION_FIELD_MODEL": (1, 0),
    "COLLISION_TEST_MAX_L": (-2, 1),
    "LANDAU_CORRECTION_FLAG": (1, 0),
    "Z_EFF": (2, 3),
    "Z_EFF_METHOD": (1, 2),
    "BETAE_UNIT": (0.004, 0.008),
    "BETA_STAR_SCALE": (1, 2),
    "DLNNDR_AE": (1, 2),
    "DLNTDR_AE": (1, 2),
    "DLNTDR_1": (3, 4),
    "ROTATION_MODEL": (1, 2),
    "GAMMA_P": (0, 0.4),
    "MACH_SCALE": (1, 2),
    "GAMMA_P_SCALE": (1, 2),
    "GAMMA_E_SCALE": (1, 2),
    "SHEAR_METHOD": (2, 1),
    "N_WAVE": (2, 1),
    "NU_GLOBAL": (15, 5),
    "GLOBAL_FLAG": (0, 1),
    "SBETA_CONST_FLAG": (0, 1),
    "SBETA_H": (0, 0.5),
    "AMP": (0.1, 0.2),
    "UP_RADIAL": (1, 2),
    "NUP_RADIAL": (3, 2),
    "UP_ALPHA": (0, 2),
    "NUP_ALPHA": (3, 2),
    "RES_WEIGHT_POWER": (1, 0.5),
    "E_FIX": (2, 1),
    "SCALE_INDEX": (1, 2),
    "UDSYMMETRY_FLAG": (0, 1),
    "CONSTANT_STREAM_FLAG": (1, 0),
    "ZMAG": (0, 0.1),
    "ZF_SCALE": (1, 0.5),
}
USUAL = {key: usual for key, (usual, _) in CHANGES.items()}

IONS = ADIABATIC | {"DELTA_T": 0.1, "MAX_TIME": 0.6}
ONE_FIELD = {"N_FIELD": 1}
FLAT = {"BETAE_UNIT": 0, **ONE_FIELD}
PLASMAS = {
    "kinetic": KINETIC,
    "collisionless": KINETIC | {"NU_EE": 0, "EXPLICIT_TRAP_FLAG": 1, "UP_THETA": 0},
    "lorentz ions": IONS | FLAT | {"COLLISION_MODEL": 1, "UP_RADIAL": 0},
    "lorentz electrons": KINETIC | ONE_FIELD | {"COLLISION_MODEL": 1, "BETA_STAR_SCALE": 0},
    "spared ions": IONS | {"COLLISION_ION_MODEL": 1, "EQUILIBRIUM_MODEL": 1},
    "no diffusion": IONS | {"COLLISION_ENE_DIFFUSION": 0, "SHAPE_COS1": 0.05, "UP_ALPHA": 1},
    "sonic": IONS | FLAT | {"ROTATION_MODEL": 2, "MACH": 0.4, "SCALE_DRIFT": 0.5},
    "landau": IONS | LANDAU,
    "zonal": IONS | FLAT | {"ZF_TEST_MODE": 1},
    "turbulent": KINETIC | TURBULENT,
    "sheared": KINETIC | TURBULENT | {"GAMMA_E": 0.3},
    "global": KINETIC | TURBULENT | {"GLOBAL_FLAG": 1, "SBETA": 0.1},
    "sheared mode": KINETIC | {"NONLINEAR_FLAG": 1, "GAMMA_E": 0.3},
    "measured": EXPERIMENTAL | TURBULENT,
    "measured at rest": EXPERIMENTAL | TURBULENT,
}

# A wider net: LARMOR_EVERY_KEY=1 tries each key in each plasma, which takes minutes.
KEYS_PER_PLASMA = len(CHANGES) if os.environ.get("LARMOR_EVERY_KEY") else 8


def prepare(solve, deck, name=""):
    directory = solve.prepare(deck)
    profiles = input_gacode()
    (directory / "input.gacode").write_text(
        profiles.replace("# w0", "# vpol") if "at rest" in name else profiles
    )
    return directory


def check(solve, deck, name=""):
    return json.loads(solve.again(prepare(solve, deck, name), "--check", "--json").stdout)


@pytest.mark.parametrize("name", PLASMAS)
def test_inert_keys_are_those_that_change_nothing(solve, name):
    deck = USUAL | PLASMAS[name]
    inert = check(solve, deck, name)["inertKeys"]
    base = solve.again(prepare(solve, deck, name))
    mistakes = {}
    for key in random.Random(name).sample(sorted(CHANGES), KEYS_PER_PLASMA):
        value = next(value for value in reversed(CHANGES[key]) if value != deck[key])
        changed = solve.again(prepare(solve, deck | {key: value}, name), check=False)
        if changed.returncode == 2:
            continue
        moved = difference(base.field(), changed.field())
        # The centrifugal models integrate the pressure gradient over these few θ.
        allowed = 1e-3 if key == "ROTATION_MODEL" else ROUNDING
        if moved > allowed if key in inert else moved < ROUNDING:
            mistakes[key] = moved
    assert not mistakes, mistakes


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"COLLISION_MODEL": 1, "NU_EE": 0.3}, "NU_EE has no effect with adiabatic electrons"),
        ({"COLLISION_MODEL": 5, "NU_EE": 0.1}, "NU_EE has no effect with adiabatic electrons"),
        ({"COLLISION_MODEL": 5, "NU_EE": 0}, None),
        ({"COLLISION_MODEL": 2, "NU_EE": 0.3}, None),
        ({"NU_EE": 0, "COLLISION_KPERP": 0}, "COLLISION_KPERP has no effect with a collision"),
        ({"NU_EE": 0, "COLLISION_KPERP": 1}, None),
        ({"ROTATION_MODEL": 3, "DLNNDR_AE": 0.9}, "ROTATION_MODEL has no effect in a plasma that"),
        ({"ROTATION_MODEL": 3, "DLNNDR_AE": 2}, None),
    ],
)
def test_a_run_warns_of_an_inert_key_that_asks_for_something(solve, changes, warning):
    said = solve(ADIABATIC | changes).stderr
    assert warning in said if warning else "no effect" not in said
