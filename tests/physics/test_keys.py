"""No key that the parameter table calls physics is ignored, and no other changes the answer."""

import functools
import json
import subprocess

import pytest

from physics.decks import ADIABATIC, KINETIC, TURBULENT
from physics.key_changes import BASES, CHANGES, MAX_SPECIES
from physics.measures import ROUNDING, SIGNIFICANT, run_difference

CASES = {key: (base, value) for base, keys in CHANGES.items() for key, value in keys.items()}

# AE_FLAG cannot change without the species, ZMAG is a symmetry, and EIGEN_MODES chooses another
# solver. Each has a test of its own.
SPECIAL_CASES = {"AE_FLAG", "EIGEN_MODES", "ZMAG"}


@pytest.fixture(scope="module")
def defaults_of(solve):
    """The keys of one kind, with their defaults."""
    schema = json.loads(subprocess.check_output([solve.program, "--schema", "json"]))
    return lambda kind: {p["key"]: p["default"] for p in schema["parameters"] if p["kind"] == kind}


@pytest.fixture(scope="module")
def run_base(simulate):
    return functools.cache(lambda base: simulate(BASES[base], n_ions=MAX_SPECIES - 1))


def test_every_physics_key_has_a_case(defaults_of):
    assert defaults_of("physics").keys() == CASES.keys() | SPECIAL_CASES


@pytest.mark.parametrize("key", CASES)
def test_physics_key_changes_the_solution(simulate, run_base, key):
    base, value = CASES[key]
    changed = simulate(BASES[base] | {key: value}, n_ions=MAX_SPECIES - 1)
    assert run_difference(run_base(base), changed) > SIGNIFICANT


def test_ae_flag_stands_in_for_kinetic_electrons(solve):
    assert solve(ADIABATIC).grids.n_species == 2
    refused = solve(ADIABATIC | {"AE_FLAG": 0}, check=False)
    assert refused.returncode == 2
    assert "electrons" in refused.stderr


def test_zmag_moves_the_surface_and_not_the_solution(solve):
    level, raised = solve(KINETIC), solve(KINETIC | {"ZMAG": 0.25})
    assert 0.25 in raised.table("equilibrium") - level.table("equilibrium")
    assert run_difference(level, raised) < ROUNDING


def test_layout_and_precision_keys_change_nothing(solve, defaults_of):
    deck = KINETIC | TURBULENT
    plain = solve(deck)
    keys = defaults_of("no_effect")
    assert keys
    for key, default in keys.items():
        assert run_difference(plain, solve(deck | {key: default + 1})) < ROUNDING, key


def test_output_keys_leave_the_solution_alone(solve):
    deck = KINETIC | TURBULENT
    flags = ["FIELD_PRINT_FLAG", "MOMENT_PRINT_FLAG", "GFLUX_PRINT_FLAG"]
    verbose = solve(deck | dict.fromkeys(flags, 1) | {"N_GLOBAL": 2})
    assert run_difference(solve(deck), verbose) < ROUNDING
