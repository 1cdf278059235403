"""Runs larmor-solve and reads what it writes.

run = solve(LINEAR | {"KY": 0.4})               # fails the test unless the exit status is 0
run.eigenvalue, run.checksums, run.fluxes       # see Run for the rest
solve.again(run.directory, "--set", "KY=0.5")   # once more in the same directory
solve.on(6)(NONLINEAR, "--grid", "3x2")         # under mpirun
solve("N_XI=0", check=False).returncode
"""

from pathlib import Path

from support.attempt import NEVER, Attempt
from support.comparison import OF_THE_ATTEMPT, assert_same_to_rounding, differences
from support.decks import (
    CYCLONE,
    FAST_WAVES,
    LINEAR,
    MULTISCALE,
    NONLINEAR,
    SATURATING,
    SINGLE,
    deck_text,
)
from support.run import Run
from support.solver import Solver

REPOSITORY = Path(__file__).resolve().parents[2]

__all__ = [
    "CYCLONE",
    "FAST_WAVES",
    "LINEAR",
    "MULTISCALE",
    "NEVER",
    "NONLINEAR",
    "OF_THE_ATTEMPT",
    "REPOSITORY",
    "SATURATING",
    "SINGLE",
    "Attempt",
    "Run",
    "Solver",
    "assert_same_to_rounding",
    "deck_text",
    "differences",
]
