"""The last column of a scan's printed table, and what explains it."""

from scan_support import IONS, QUICK, rows
from service_support import Larmor

from support import Run
from support.discharge import ONE_MODE, prepare
from support.solver import Solver


def test_rows_name_their_warnings_and_the_advice_is_given_once(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(IONS | {"EIGEN_MODES": 1})
    command = ["scan", directory, "--vary", "N_ENERGY=4,5,16"]
    done = larmor(*command)
    assert [line.split()[-1] for line in done.stdout.splitlines()] == [
        "NOTES",
        "energy",
        "energy",
        "#1",
    ]
    [warning] = Run(directory / "scan/points/N_ENERGY=4").summary["warnings"]
    advice = f"warning: energy, at 2 of 3 points, such as N_ENERGY=4:\n  {warning['message']}\n"
    assert (advice in done.stderr, done.stderr.count("raise N_ENERGY")) == (True, 1)
    assert rows(directory / "scan")[0]["message"] == warning["message"]
    assert "warning" not in larmor(*command, "--json").stderr


def test_a_message_that_fits_stays_in_its_row(larmor: Larmor, solve: Solver) -> None:
    done = larmor("scan", solve.prepare(QUICK), "--vary", "KY=0.3", "--until", 0.8)
    assert done.stdout.endswith("  the frequency had not met FREQ_TOL by t = 0.8\n")


def test_a_message_that_does_not_fit_is_numbered_and_given_once(
    larmor: Larmor, solve: Solver
) -> None:
    directory = prepare(solve, ONE_MODE | {"EIGEN_MODES": 0, "FREQ_TOL": 1e-9})
    done = larmor("scan", directory, "--vary", "RMIN=0.4,0.6,7", "--until", 1, check=False)
    lines = done.stdout.splitlines()
    assert [line.split()[-1] for line in lines] == ["NOTES", "[1]", "[1]", "[2]"]
    assert max(map(len, lines)) <= 120
    unconverged, _, failed = (row["message"] for row in rows(directory / "scan"))
    assert f"\n[1] {unconverged}\n[2] {failed}\n" in done.stderr
