"""`larmor converge`."""

import json
import signal
import subprocess

import pytest
from scan_support import IONS, all_starts, contents, rows
from service_support import Larmor

from support import SATURATING, Run
from support.solver import Solver


def test_too_few_energies_are_named_and_the_deck_that_is_written_has_enough(
    larmor: Larmor, solve: Solver
) -> None:
    run = solve(IONS | {"KY": 0.1}, "--set", "KY=0.3")
    assert [warning["keys"] for warning in run.summary["warnings"]] == [["N_ENERGY"]]
    before = contents(run.directory)
    report = json.loads(larmor("converge", run.directory, "--json").stdout)
    assert (report["outcome"], report["underResolved"]) == ("refined", ["N_ENERGY"])
    assert report["result"]["growthRate"] == pytest.approx(run.eigenvalue.imag, rel=0.01)
    assert before.items() <= contents(run.directory).items()

    folder = run.directory / "converge"
    cheapest = solve.again(folder / "deck")
    finest = solve(IONS | {"N_ENERGY": 16, "N_THETA": 32, "N_XI": 12, "EIGEN_MODES": 1})
    assert cheapest.eigenvalue.imag == pytest.approx(finest.eigenvalue.imag, rel=0.05)
    assert run.eigenvalue.imag != pytest.approx(finest.eigenvalue.imag, rel=0.1)

    starts, results = all_starts(folder), contents(folder / "deck")
    again = larmor("converge", run.directory)
    assert "under-resolved in N_ENERGY" in again.stdout
    assert f"`larmor report {folder}` plots" in again.stderr
    assert (all_starts(folder), len(rows(folder))) == (starts, len(starts))
    assert "deck-2" in larmor("converge", run.directory, "--tolerance", 0.5).stdout
    assert contents(folder / "deck") == results

    edited = larmor("converge", run.directory, "--set", "Q=2", check=False)
    assert (edited.returncode, "Q was 1.7 and is 2" in edited.stderr) == (2, True)


def test_neither_a_run_nor_a_study_complains_of_a_resolved_deck(
    larmor: Larmor, solve: Solver
) -> None:
    run = solve(IONS | {"N_ENERGY": 8, "KY": 0.2, "EIGEN_MODES": 1})
    report = json.loads(larmor("converge", run.directory, "--json").stdout)
    assert (run.summary["warnings"], report["outcome"]) == ([], "resolved")
    assert {grid["verdict"] for grid in report["grids"]} == {"resolved"}
    assert report["deck"]["size"] < 1


def test_a_grid_that_has_not_converged_within_the_limit_gives_no_deck(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(IONS | {"N_ENERGY": 3})
    done = larmor("converge", directory, "--refinements", 1, check=False)
    assert (done.returncode, "on the way to N_ENERGY=4" in done.stdout) == (1, True)
    assert not (directory / "converge/deck").exists()


def test_a_deck_whose_own_grids_fail_has_the_status_of_its_run(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(IONS | {"N_TOROIDAL": 2, "DELTA_T": 5, "MAX_TIME": 5000})
    done = larmor("converge", directory, check=False)
    assert (done.returncode, "the deck's own grids give no answer" in done.stderr) == (3, True)


def test_a_stable_deck_is_resolved(larmor: Larmor, solve: Solver) -> None:
    deck = IONS | {"DLNTDR_1": 0.5, "N_THETA": 8, "N_XI": 4, "EIGEN_MODES": 1}
    report = json.loads(larmor("converge", solve.prepare(deck), "--json").stdout)
    assert (report["outcome"], report["result"]) == ("resolved", {"stable": True})


def test_turbulence_starts_saturated_goes_on_after_a_stop_and_admits_wide_errors(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve(SATURATING | {"MAX_TIME": 60}).directory
    command = ["converge", directory, "--until", 10, "--cores", 1]
    words = ["env", "--default-signal", *larmor.command(*command)]
    with subprocess.Popen(words, env=larmor.env, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Q/Q_GB" in line)
        process.send_signal(signal.SIGINT)
        assert "run it again to go on" in process.stderr.read()
    assert process.returncode == 75

    done = larmor(*command, check=False)
    assert (done.returncode, "the error bars are too wide" in done.stdout) == (3, True)
    assert "the deck's grids" not in done.stderr
    points = [Run(point).summary for point in (directory / "converge/points").iterdir()]
    assert [point["origin"]["simulatedTime"] for point in points] == pytest.approx([60] * 8)
    assert {point["parameters"]["KY"] for point in points} == {0.15, 0.1}


@pytest.mark.parametrize(
    ("deck", "flags", "cause"),
    [
        (IONS, "--tolerance 5", "such as 0.05 for 5%"),
        (IONS, "--tolerance 0", "from 0.01% to below 100%"),
        (IONS, "--tolerance nan", "--tolerance"),
        (IONS, "--refinements 0", "--refinements"),
        (IONS, "--set N_XI=7", "must be even"),
        (IONS, "--set ZF_TEST_MODE=1", "zonal-flow test"),
        (SATURATING, "", "run it first"),
    ],
)
def test_bad_usage_writes_nothing(
    larmor: Larmor, solve: Solver, deck: dict[str, float], flags: str, cause: str
) -> None:
    directory = solve.prepare(deck)
    done = larmor("converge", directory, *flags.split(), check=False)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (directory / "converge").exists()
