"""Scans of a table of points, large scans, and their export."""

import json
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from scan_support import all_starts, rows, statuses
from service_support import Larmor, Service

from support import LINEAR, Run
from support.solver import Solver

TINY = LINEAR | {"N_RADIAL": 2, "N_THETA": 8, "N_ENERGY": 2, "N_XI": 4, "MAX_TIME": 0.8}
SHAPE = ["SHIFT", "S_KAPPA", "DELTA", "S_DELTA", "ZETA", "S_ZETA", "DZMAG"] + [
    f"SHAPE_{shear}COS{m}" for shear in ("", "S_") for m in range(6)
]


def write_table(directory: Path, text: str) -> Path:
    """As Excel saves "CSV UTF-8"."""
    table = directory / "points.csv"
    table.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return table


def wide_table(directory: Path, *kys: float) -> Path:
    """Its 20 keys and values are too long for a folder's name."""
    lines = [["KY", *SHAPE], *([str(ky)] + ["0.00123456789"] * len(SHAPE) for ky in kys)]
    return write_table(directory, "".join(",".join(line) + "\n" for line in lines))


def test_an_edited_table_runs_only_its_new_rows(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(TINY)
    folder = directory / "scan"
    larmor("scan", directory, "--points", write_table(directory, "KY,Q\n0.3,2\n0.2,1.5\n"))
    edited = write_table(directory, "Q;KY\n3;0.4\n1.5;0.2\n2;0.3\n1.50;0.2\n")
    said = larmor("scan", directory, "--points", edited).stderr
    assert "line 5 repeats line 3" in said
    assert "2 done already, 1 to run" in said
    assert all_starts(folder) == {"KY=0.3,Q=2": 1, "KY=0.2,Q=1.5": 1, "KY=0.4,Q=3": 1}

    [alone] = solve(TINY | {"KY": 0.4, "Q": 3}).summary["eigenvalues"]
    with xr.open_dataset(larmor("export", folder).stdout.strip()) as scan:
        assert (list(scan.coords["KY"]), list(scan.coords["Q"])) == ([0.4, 0.2, 0.3], [3, 1.5, 2])
        assert list(scan.status) == statuses(folder) == ["unconverged"] * 3
        assert scan.growth_rate[0, 0] == pytest.approx(alone["growthRate"])
        assert list(scan.frequency[:, 0]) == [float(row["frequency"]) for row in rows(folder)]
        assert (scan.KY.units, scan.frequency.units) == ("1/rho_s", "c_s/a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("KY;Q\n0,3;2\n", 'line 2: KY is "0,3"'),
        ("KYY,Q\n" + "".join(f"0.3,{q}\n" for q in range(1, 500)), "did you mean KY?"),
        ("KY,AMP0\n0.2,1\n0.3,2\n", "leave that key out"),
    ],
    ids=["decimal commas", "an unknown key", "a key with no effect"],
)
def test_a_refused_table_writes_nothing(
    larmor: Larmor, solve: Solver, text: str, cause: str
) -> None:
    directory = solve.prepare(TINY)
    done = larmor("scan", directory, "--points", write_table(directory, text), check=False)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (directory / "scan").exists()


def test_a_wide_table_goes_from_a_service_to_a_directory(
    service: Service, larmor: Larmor, solve: Solver, tmp_path: Path
) -> None:
    directory = solve.prepare(TINY)
    submitted = service.larmor(
        "submit", directory, "--points", wide_table(directory, 0.2), "--wait"
    )
    scan = submitted.stdout.strip()
    service.larmor("resume", scan, "--points", wide_table(directory, 0.2, 0.3), "--wait")
    service.larmor("download", scan, tmp_path)
    assert json.loads((tmp_path / "scan.json").read_text())["version"] == 2

    again = ["--points", wide_table(directory, 0.2, 0.3, 0.4), "--output", tmp_path]
    assert "2 done already, 1 to run" in larmor("scan", directory, *again).stderr
    for row in rows(tmp_path):
        used = Run(tmp_path / "points" / row["folder"]).summary["parameters"]
        assert (used["KY"], used["SHAPE_S_COS5"]) == (float(row["KY"]), 0.00123456789)
    changed = larmor("scan", directory, *again, "--set", "Q=3", check=False)
    assert (changed.returncode, "the deck has changed" in changed.stderr) == (2, True)


def test_a_large_scan_starts_no_solver_for_a_finished_point(
    larmor: Larmor, solve: Solver, tmp_path: Path
) -> None:
    directory, calls, logging = solve.prepare(TINY), tmp_path / "calls", tmp_path / "solver"
    logging.write_text(f'#!/bin/sh\necho "$@" >>"{calls}"\nexec "{solve.program}" "$@"\n')
    logging.chmod(0o755)
    # More than are checked at once. All but three are refused, as an odd N_XI is, and so are quick.
    sizes = [4, *range(5, 105, 2), 6, *range(105, 205, 2), 8]
    table = write_table(directory, "N_XI\n" + "\n".join(map(str, sizes)))
    done = larmor("scan", directory, "--points", table, check=False)
    folder = directory / "scan"
    assert statuses(folder) == ["failed" if size % 2 else "unconverged" for size in sizes]
    assert (done.returncode, done.stderr.count("] N_XI=")) == (2, len(sizes))
    assert "[103/103]" in done.stderr
    with xr.open_dataset(larmor("export", folder).stdout.strip()) as scan:
        assert list(scan.N_XI[np.isfinite(scan.growth_rate[:, 0])]) == [4, 6, 8]

    mistaken = ["--points", table, "--set", "N_THETA=-1", "--overwrite"]
    assert "no point can run" in larmor("scan", directory, *mistaken, check=False).stderr

    larmor("scan", directory, "--vary", "N_XI=4,6", "--solver", logging)
    assert statuses(folder) == ["unconverged"] * 2
    assert "--schema" in calls.read_text()
    assert "points/" not in calls.read_text()


def test_a_search_gives_each_point_its_modes_or_calls_it_stable(
    service: Service, larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(
        LINEAR | {"N_SPECIES": 1, "AE_FLAG": 1, "N_FIELD": 1, "EIGEN_MODES": 2}
    )
    folder = directory / "scan"
    points = ["--points", write_table(directory, "DLNTDR_1,DLNNDR_1\n3,1\n0,0\n")]
    done = larmor("scan", directory, *points)
    assert "DLNTDR_1=0 stable: no mode" in done.stderr
    assert "2 done already" in larmor("scan", directory, *points, "--until", 500).stderr
    assert set(all_starts(folder).values()) == {1}

    unstable, stable = rows(folder)
    modes = Run(folder / "points/DLNNDR_1=1,DLNTDR_1=3").summary["eigenvalues"]
    floor = Run(folder / "points/DLNNDR_1=0,DLNTDR_1=0").summary["modeSearch"]["growthFloor"]
    assert float(unstable["frequency_2"]) == modes[1]["frequency"]
    assert f"{modes[1]['growthRate']:.5f}" in done.stdout
    assert (stable["status"], stable["growth_rate"]) == ("stable", "")
    with xr.open_dataset(larmor("export", folder).stdout.strip()) as scan:
        expected = [[mode["growthRate"] for mode in modes], [np.nan] * 2]
        np.testing.assert_array_equal(scan.growth_rate, expected)
        assert scan.growth_floor[1] == float(stable["growth_floor"]) == floor

    remote = ["scan", directory, *points, "--server", service.url, "--json"]
    served = json.loads(larmor(*remote).stdout)
    table = service.larmor("get", served["id"], "--table", "csv").stdout
    assert table == (folder / "table.csv").read_text()
    assert json.loads(larmor(*remote, "--until", 500).stdout) == served
