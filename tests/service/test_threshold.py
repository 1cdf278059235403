"""`larmor threshold`, and sensitivities in scans and exports."""

import json
from collections import Counter

import numpy as np
import pytest
import xarray as xr
from scan_support import all_starts, rows
from service_support import Larmor, Service

from support import LINEAR, Run
from support.solver import Solver

TINY = LINEAR | {"N_RADIAL": 3, "N_THETA": 8, "N_XI": 6}
IONS = TINY | {"N_SPECIES": 1, "BETAE_UNIT": 0, "N_FIELD": 1}
SEARCH = IONS | {"EIGEN_MODES": 1}


def growth_rate(solve: Solver, deck: dict[str, float]) -> float:
    modes = solve(deck | {"EIGEN_MODES": 1}).summary["eigenvalues"]
    return modes[0]["growthRate"] if modes else 0


def test_a_level_is_found_and_found_again_with_no_solve(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(TINY)
    level = growth_rate(solve, TINY | {"DLNTDR_1": 4.2, "DLNTDR_2": 4.2})
    command = ["threshold", directory, "--vary", "dlntdr_1", "--with", "DLNTDR_2", "--level", level]
    found = json.loads(larmor(*command, "--json").stdout)["threshold"]
    assert abs(found["value"] - 4.2) <= found["uncertainty"] < 0.01
    assert found["growsAbove"]

    starts = all_starts(directory / "threshold")
    assert f"DLNTDR_1 = DLNTDR_2 = {found['value']:.4f} ± " in larmor(*command).stdout
    assert all_starts(directory / "threshold") == starts
    assert len(rows(directory / "threshold")) == len(starts) <= 6


def test_the_lowest_threshold_over_ky_parts_growth_from_none(larmor: Larmor, solve: Solver) -> None:
    command = ["threshold", solve.prepare(IONS), "--vary", "DLNTDR_1", "--over", "KY=0.2,0.4"]
    found = json.loads(larmor(*command, "--json").stdout)["threshold"]
    value = found["value"]
    assert found["uncertainty"] < 0.05 * value

    def fastest(gradient: float) -> float:
        return max(growth_rate(solve, IONS | {"DLNTDR_1": gradient, "KY": ky}) for ky in (0.2, 0.4))

    assert fastest(0.95 * value) == 0 < fastest(1.1 * value)


def test_each_kind_of_warning_is_given_once_and_puts_the_answer_in_doubt(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(IONS)
    command = ["threshold", directory, "--vary", "DLNTDR_1", "--level", 0.05]
    done = larmor(*command)
    report = json.loads(larmor(*command, "--json").stdout)
    points = directory / "threshold/points"
    codes = Counter(
        warning["code"] for point in points.iterdir() for warning in Run(point).summary["warnings"]
    )
    assert codes["energy_resolution"] > 1
    assert {kind["code"]: kind["count"] for kind in report["warnings"]} == codes
    assert done.stdout.splitlines()[1].startswith("in doubt: its solves have warnings (")
    assert done.stderr.count("raise N_ENERGY") == 1
    nearest = Run(points / report["threshold"]["point"]).summary["warnings"]
    assert nearest
    assert all(warning["message"] in done.stderr for warning in nearest)


def test_solves_with_no_warnings_raise_no_doubt(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(IONS | {"N_ENERGY": 12, "N_XI": 12, "N_THETA": 16})
    done = larmor("threshold", directory, "--vary", "DLNTDR_1=2.5:4", "--level", 0.15, "--json")
    assert json.loads(done.stdout)["warnings"] == []
    assert ("in doubt" in done.stdout, ": raise N_" in done.stderr) == (False, False)


def test_a_range_with_no_crossing_is_said_to_have_none(larmor: Larmor, solve: Solver) -> None:
    done = larmor("threshold", solve.prepare(IONS), "--vary", "Q=1.8:2.2", check=False)
    assert done.returncode == 1
    assert "no threshold: gamma is above 0 cs/a at every value tried" in done.stdout


def test_a_value_that_the_deck_refuses_asks_for_a_range(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(IONS | {"RMAJ": 3, "RMIN": 0.5})
    done = larmor("threshold", directory, "--vary", "RMAJ=0.1:3", "--level", 50, check=False)
    assert (done.returncode, "Give a range that the deck allows" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary DLNTRD_1", "did you mean DLNTDR_1?"),
        ("--vary N_XI", "does not take real values"),
        ("--vary MACH", "give a range"),
        ("--vary Q=1:3:5", "LOW:HIGH"),
        ("--vary Q --vary S", "--with"),
        ("--vary Q --with Q", "twice"),
        ("--vary Q --level -1", "--level"),
        ("--vary Q --set Q=2", "both set and varied"),
    ],
)
def test_bad_usage_writes_nothing(larmor: Larmor, solve: Solver, flags: str, cause: str) -> None:
    directory = solve.prepare(TINY)
    done = larmor("threshold", directory, *flags.split(), check=False)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (directory / "threshold").exists()


@pytest.mark.parametrize("flags", [[], ["--no-folders"]])
def test_a_scan_adds_sensitivities_to_those_that_it_has(
    larmor: Larmor, solve: Solver, flags: list[str]
) -> None:
    directory = solve.prepare(SEARCH)
    command = ["scan", directory, "--vary", "KY=0.3,0.31", *flags, "--sensitivities"]
    larmor(*command, "KY")
    assert "GROWTH PER Q" in larmor(*command, "Q").stdout
    assert "2 done already" in larmor(*command, "ky,q").stderr

    table = rows(directory / "scan")
    rise = float(table[1]["growth_rate"]) - float(table[0]["growth_rate"])
    slopes = [float(row["growth_rate_per_KY"]) for row in table]
    assert np.mean(slopes) == pytest.approx(rise / 0.01, rel=0.01)
    with xr.open_dataset(larmor("export", directory / "scan").stdout.strip()) as scan:
        assert list(scan.growth_rate_sensitivity.sel(key="KY")[:, 0]) == slopes


def test_a_run_and_a_job_give_the_same(service: Service, larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(SEARCH)
    flags = ["--sensitivities", "KY", "--sensitivities", "S"]
    job = json.loads(service.larmor("submit", directory, *flags, "--wait", "--json").stdout)
    larmor("run", directory, *flags)
    [mode] = Run(directory).summary["eigenvalues"]
    expected = [each["frequency"] for each in mode["sensitivities"]]
    of_job = job["answer"]["eigenvalues"][0]["sensitivities"]
    assert [each["frequency"] for each in of_job] == pytest.approx(expected, rel=1e-4)
    with xr.open_dataset(larmor("export", directory).stdout.strip()) as run:
        assert list(run.frequency_sensitivity.sel(key=["KY", "S"])[0]) == expected
