"""What --describe says of a run directory is true of its files."""

import json
import math
from pathlib import Path
from typing import Any

import pytest

from support import LINEAR, NONLINEAR
from support.solver import Solver

EVERY_FILE = {"MOMENT_PRINT_FLAG": 1, "FIELD_PRINT_FLAG": 1, "GFLUX_PRINT_FLAG": 1}
DECKS = {
    "linear": LINEAR | EVERY_FILE | {"H_PRINT_FLAG": 1, "HIPREC_FLAG": 1},
    "zonal": LINEAR | {"ZF_TEST_MODE": 1, "N_RADIAL": 1},
    "nonlinear": NONLINEAR | EVERY_FILE | {"EXCH_FLAG": 1, "THETA_PLOT": 2, "HIPREC_FLAG": 0},
}


def describe(solve: Solver, directory: Path) -> dict[str, Any]:
    layout: dict[str, Any] = json.loads(solve.again(directory, "--describe").stdout)
    return layout


def fluxes_in(layout: dict[str, Any]) -> list[str]:
    (names,) = (s["quantities"] for s in layout["series"] if s["file"] == "bin.cgyro.ky_flux")
    return list(names)


@pytest.mark.parametrize("kind", DECKS)
def test_each_binary_series_has_one_record_for_each_row(solve: Solver, kind: str) -> None:
    run = solve(DECKS[kind])
    layout, rows = describe(solve, run.directory), run.summary["rows"]
    expected = {
        s["file"]: rows * s["realBytes"] * math.prod(axis["length"] for axis in s["axes"])
        for s in layout["series"]
    }
    found = {path.name: path.stat().st_size for path in run.directory.glob("bin.cgyro.*")}
    for name in ("bin.cgyro.restart", "bin.cgyro.restart.old", layout["geometry"]["file"]):
        found.pop(name, None)
    assert len(found) >= 4
    assert found == {name: expected[name] for name in found}
    assert [s["label"] for s in layout["species"]] == [s["label"] for s in run.summary["species"]]
    assert layout["zonalTest"] == (kind == "zonal")


@pytest.mark.parametrize("exchange", [0, 1])
def test_an_edited_deck_does_not_change_the_kinds_of_flux(solve: Solver, exchange: int) -> None:
    directory = solve(NONLINEAR | {"EXCH_FLAG": exchange}).directory
    with (directory / "input.cgyro").open("a") as deck:
        deck.write(f"EXCH_FLAG={1 - exchange}\n")
    assert len(fluxes_in(describe(solve, directory))) == 3 + exchange

    # CGYRO leaves no such record, so only the file's length can tell.
    (directory / "stretches.json").unlink()
    assert len(fluxes_in(describe(solve, directory))) == 3 + exchange


def test_a_directory_with_no_run_is_described_by_what_it_lacks(
    solve: Solver, tmp_path: Path
) -> None:
    assert describe(solve, tmp_path) == {"damage": "out.cgyro.grids is absent"}
