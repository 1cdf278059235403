"""Decks and measures for the runs that start from another's state."""

import struct
from pathlib import Path

import numpy as np
from restart_support import RESTART, TAG

from support import NONLINEAR, Run, Solver
from support.decks import Deck
from support.run import Array

COARSE = NONLINEAR | {"HIPREC_FLAG": 1, "AMP0": 0.05, "N_RADIAL": 8, "N_TOROIDAL": 3}

# One row, so soon that it shows the state that the run began with.
GLANCE = {"DELTA_T": 1e-9, "PRINT_STEP": 1, "MAX_TIME": 1e-9}

CARBON = {
    "N_SPECIES": 3,
    "DENS_1": 0.88,
    "Z_3": 6,
    "MASS_3": 6.0,
    "DENS_3": 0.02,
    "TEMP_3": 1.0,
    "DLNNDR_3": 0.9,
    "DLNTDR_3": 3.0,
}
ADIABATIC = {"N_SPECIES": 1, "AE_FLAG": 1, "N_FIELD": 1} | dict.fromkeys(
    ["BETAE_UNIT", "Z_2", "MASS_2", "DENS_2", "TEMP_2", "DLNNDR_2", "DLNTDR_2"]
)


def carry(solve: Solver, deck: Deck, other: Run | Path, *args: object) -> Run:
    """A run that takes no step, and so saves the state as it was carried."""
    directory = other.directory if isinstance(other, Run) else other
    return solve(deck, "--from", directory, "--until", 0, *args)


def glance(solve: Solver, deck: Deck, other: Run) -> Run:
    return solve({**deck, **GLANCE}, "--from", other.directory)


def state(run: Run) -> Array:
    """h in a checkpoint of Larmor's, as [n, species, energy, xi, p, theta]."""
    data = (run.directory / RESTART).read_bytes()
    theta, radial, species, xi, energy, toroidal = struct.unpack_from("<6i", data, 8)
    shape = (toroidal, species, energy, xi, radial, theta)
    return np.frombuffer(data, np.complex128, offset=16384).reshape(shape)


def replace_state(run: Run, h: Array) -> None:
    """With no tag, nothing checks it against a checksum."""
    restart = run.directory / RESTART
    restart.write_bytes(restart.read_bytes()[:16384] + h.tobytes())
    (run.directory / TAG).unlink()


def distance(found: Array, expected: Array) -> float:
    return float(np.linalg.norm(found - expected) / np.linalg.norm(expected))


def energy_fluxes(run: Run) -> Array:
    """Of each species, in the last row."""
    fluxes: Array = run.fluxes[-1, :, :, 1, :].sum(axis=(0, 1))
    return fluxes
