"""A scan's table has only answers that its points' parameters made, whatever else was run there."""

import json
import os
import shutil
import signal
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

import pytest
import xarray as xr
from scan_support import (
    QUICK,
    all_starts,
    contents,
    reported_points,
    rows,
    sign_as_cgyro,
    starts,
    statuses,
)
from service_support import Larmor, Service, wait_until

from physics.profiles import input_gacode
from support import LINEAR, Run, deck_text
from support.solver import TIMEOUT_SECONDS, Solver

VARY = ["--vary", "KY=0.3,0.4", "--cores", 1]
POINT = "scan/points/KY=0.3"
Meddling = Callable[[Larmor, Path], object]


def edit(file: Path, old: str, new: str) -> None:
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def run_with_edited_deck(larmor: Larmor, point: Path) -> None:
    edit(point / "input.cgyro", "DLNTDR_1=3.0", "DLNTDR_1=5.0")
    larmor("run", point)


def run_with_deck_put_back(larmor: Larmor, point: Path) -> None:
    run_with_edited_deck(larmor, point)
    edit(point / "input.cgyro", "DLNTDR_1=5.0", "DLNTDR_1=3.0")


MEDDLINGS: dict[str, Meddling] = {
    "--set": lambda larmor, point: larmor("run", point, "--set", "DLNTDR_1=5"),
    "--set of a default": lambda larmor, point: larmor("run", point, "--set", "SHIFT=-0.3"),
    "no checkpoint since": lambda larmor, point: larmor(
        "run", point, "--set", "DLNTDR_1=5", "--set", "RESTART_STEP=0"
    ),
    "another grid": lambda larmor, point: larmor("run", point, "--set", "N_XI=4", "--start-again"),
    "a loose tolerance": lambda larmor, point: larmor(
        "run", point, "--set", "FREQ_TOL=0.5", "--start-again"
    ),
    "an edited deck": run_with_edited_deck,
    "a deck put back": run_with_deck_put_back,
    "CGYRO": lambda _, point: sign_as_cgyro(point),
    "output removed": lambda _, point: [file.unlink() for file in point.glob("*.cgyro.*")],
}


@pytest.fixture(scope="module")
def scanned(larmor: Larmor, solve: Solver) -> Path:
    directory: Path = solve.prepare(QUICK)
    larmor("scan", directory, *VARY)
    return directory


@pytest.fixture
def directory(scanned: Path, tmp_path: Path) -> Path:
    return Path(shutil.copytree(scanned, tmp_path / "case"))


def as_if_killed(folder: Path) -> None:
    """Leaves scan.json as it was while the points ran."""
    scan = json.loads((folder / "scan.json").read_text())
    scan["state"] = "SCAN_STATE_RUNNING"
    for point in scan["points"]:
        point["state"] = "POINT_STATE_RUNNING"
        point.pop("answer", None)
    (folder / "scan.json").write_text(json.dumps(scan))


@pytest.mark.parametrize("meddle", MEDDLINGS.values(), ids=MEDDLINGS.keys())
def test_another_run_in_a_point_is_set_aside_and_never_tabulated(
    larmor: Larmor, directory: Path, meddle: Meddling
) -> None:
    folder, point = directory / "scan", directory / POINT
    right = rows(folder)
    meddle(larmor, point)
    by_hand = {name: data for name, data in contents(point).items() if "/" not in name}
    del by_hand["larmor.lock"]

    as_if_killed(folder)
    meddled, untouched = reported_points(larmor, folder)
    assert "gamma" not in meddled
    assert f"gamma = {float(right[1]['growth_rate']):.5f}" in untouched

    assert "KY=0.3 starts again, because" in larmor("scan", directory, *VARY).stderr
    assert rows(folder) == right
    assert contents(max(point.glob("earlier-*"))) == by_hand
    assert "2 done already" in larmor("scan", directory, *VARY).stderr
    assert all_starts(folder) == {"KY=0.3": 1, "KY=0.4": 1}


def test_a_point_taken_further_with_its_own_physics_is_not_repeated(
    larmor: Larmor, directory: Path
) -> None:
    point = directory / POINT
    larmor("run", point, "--set", "MOMENT_PRINT_FLAG=1", "--until", 300)
    for checkpoint in (directory / "scan/points/KY=0.4").glob("*.restart*"):
        checkpoint.unlink()
    assert "2 done already" in larmor("scan", directory, *VARY).stderr
    assert float(rows(directory / "scan")[0]["end_time"]) == Run(point).summary["simulatedTime"]


@pytest.mark.parametrize("is_put_back", [False, True])
def test_a_points_other_profile_is_never_tabulated(
    larmor: Larmor, solve: Solver, is_put_back: bool
) -> None:
    directory = solve.prepare(LINEAR | {"PROFILE_MODEL": 2, "DELTA_T": 0.002, "MAX_TIME": 0.08})
    (directory / "input.gacode").write_text(input_gacode(1))
    larmor("scan", directory, *VARY)
    right, profiles = rows(directory / "scan"), directory / POINT / "input.gacode"
    edit(profiles, "radian\n 4.5000000E-01", "radian\n 2.0000000E-01")
    larmor("run", directory / POINT)
    if is_put_back:
        profiles.write_text(input_gacode(1))
    assert "input.gacode" in larmor("scan", directory, *VARY).stderr
    assert rows(directory / "scan") == right

    (directory / "input.gacode").write_text(input_gacode(2))
    refused = larmor("scan", directory, *VARY, check=False)
    assert (refused.returncode, "input.gacode differs" in refused.stderr) == (2, True)


def test_a_point_that_ends_before_its_first_row_is_not_repeated(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(LINEAR | {"MAX_TIME": 0.1})
    larmor("scan", directory, *VARY)
    assert "2 done already" in larmor("scan", directory, *VARY).stderr
    assert rows(directory / "scan")[0]["message"] == "it ended before its first row of output"


def test_the_rows_of_a_failed_point_outlast_a_mended_deck(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(LINEAR | {"RESTART_STEP": 0})
    larmor("scan", directory, *VARY[:1], "KY=0.3")
    point = directory / POINT
    finished = (point / "out.cgyro.prec").read_text()
    assert larmor("run", point, "--set", "DELTA_T=1", "--until", 200, check=False).returncode == 3
    larmor("scan", directory, *VARY[:1], "KY=0.3", "--set", "Q=2")
    assert (point / "earlier-001/out.cgyro.prec").read_text() == finished


def test_a_service_does_not_go_on_with_a_job_of_other_parameters(
    larmor: Larmor, service: Service, directory: Path
) -> None:
    def jobs() -> list[str]:
        done = larmor("scan", directory, *VARY[:2], "--server", service.url, "--json")
        return [point["job"].removeprefix("jobs/") for point in json.loads(done.stdout)["points"]]

    first = jobs()
    larmor("run", service.directory(first[0]), "--set", "DLNTDR_1=5")
    second = jobs()
    assert (second[0] == first[0], second[1] == first[1]) == (False, True)
    [mode] = service.run(second[0]).summary["eigenvalues"]
    assert mode["growthRate"] == pytest.approx(growth_rates(directory / "scan")[0])
    assert service.run(first[0]).summary["parameters"]["DLNTDR_1"] == 5


def test_keys_that_a_run_has_kept_are_named_and_not_taken(
    larmor: Larmor, service: Service, directory: Path
) -> None:
    right = rows(directory / "scan")
    larmor("run", directory, "--set", "Q=2", "--set", "KY=0.5", "--until", 1)
    assert "also has --set Q=2, which" in larmor("scan", directory, *VARY).stderr
    assert rows(directory / "scan") == right
    submitted = service.larmor("submit", directory, "--until", 1, "--wait")
    assert "also has --set KY=0.5 --set Q=2, which" in submitted.stderr
    assert service.run(submitted.stdout.strip()).summary["parameters"]["Q"] == 1.7


def test_a_hangup_with_no_reader_keeps_the_last_answer(larmor: Larmor, solve: Solver) -> None:
    calm = LINEAR | {"DLNTDR_1": 0.5, "DLNTDR_2": 0.5, "DELTA_T": 0.0001, "FREQ_TOL": 0}
    directory = solve.prepare(calm)
    scan = ["scan", directory, "--vary", "KY=0.3", "--until"]
    larmor(*scan, 0.01)
    [before] = rows(directory / "scan")
    for attempt in (2, 3):
        with without_readers(larmor, *scan, 10_000) as process:
            wait_until(lambda: starts(directory / POINT) == attempt)  # noqa: B023
            process.send_signal(signal.SIGHUP)
            assert process.wait(TIMEOUT_SECONDS) == 75
        [after] = rows(directory / "scan")
        assert (after["status"], after["growth_rate"]) == ("stopped", before["growth_rate"])
        assert Run(directory / POINT).finished["outcome"] == "OUTCOME_STOPPED"


def without_readers(larmor: Larmor, *args: object) -> subprocess.Popen[bytes]:
    """Both of its outputs are a pipe whose reader has gone."""
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        command = ["env", "--default-signal", *larmor.command(*args)]
        return subprocess.Popen(command, env=larmor.env, stdout=pipe, stderr=pipe)


def test_a_closed_pipe_stops_nothing(
    larmor: Larmor, service: Service, directory: Path, tmp_path: Path
) -> None:
    def status(*args: object) -> int:
        return without_readers(larmor, *args).wait(TIMEOUT_SECONDS)

    assert status("scan", directory, *VARY, "--output", tmp_path / "again") == 0
    assert rows(tmp_path / "again") == rows(directory / "scan")

    server = ["--server", service.url]
    assert status("submit", directory, "--wait", *server) == 0
    assert status("scan", directory, *VARY[:2], *server) == 0
    [scan] = json.loads(service.larmor("list", "--scans", "--json").stdout)["scans"]
    assert status("download", scan["id"], tmp_path / "fetched", "--json", *server) == 0
    assert statuses(tmp_path / "fetched") == ["converged"] * 2


@pytest.fixture
def stored(tmp_path: Path) -> Path:
    """A deck, and the scan of KY=0.2,0.3 that Larmor 0.1.0 left when it was stopped in the second.

    Only its plot has been removed, and its host's name replaced.
    """
    with tarfile.open(Path(__file__).with_name("stored") / "scan-0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "case"


# What that version finds if it is not stopped.
STORED_GROWTH_RATES = [0.0917523, 0.135264]
STORED_VARY = ["--vary", "KY=0.2,0.3"]


def growth_rates(folder: Path) -> list[float]:
    return [float(row["growth_rate"]) for row in rows(folder)]


@pytest.mark.parametrize("was_killed", [False, True])
def test_a_scan_of_the_first_release_opens_and_goes_on(
    larmor: Larmor, stored: Path, was_killed: bool
) -> None:
    folder, finished = stored / "scan", stored / "scan/points/KY=0.2"
    before = contents(finished)
    if was_killed:
        as_if_killed(folder)
    done, stopped = reported_points(larmor, folder)
    assert "gamma = 0.09175" in done
    assert "gamma" not in stopped

    assert "1 done already, 1 to run" in larmor("scan", stored, *STORED_VARY).stderr
    assert statuses(folder) == ["converged"] * 2
    assert growth_rates(folder) == pytest.approx(STORED_GROWTH_RATES, rel=1e-5)
    assert contents(finished) == before
    resumed = Run(stored / POINT).events_of("started")[-1]
    assert resumed["startTime"] == pytest.approx(8.53)

    assert larmor("export", finished).stderr == ""
    with xr.open_dataset(finished / "larmor.nc") as dataset:
        assert list(dataset.stretch) == [0] * 17
        [mode] = json.loads(dataset.summary_json)["eigenvalues"]
    assert mode["growthRate"] == pytest.approx(STORED_GROWTH_RATES[0])
    with xr.open_dataset(larmor("export", folder).stdout.strip()) as dataset:
        assert list(dataset.growth_rate.isel(mode=0)) == growth_rates(folder)


def test_an_answer_of_the_first_release_with_other_keys_is_not_taken(
    larmor: Larmor, stored: Path
) -> None:
    # As if --set had been given, or the key's default had been another.
    events = stored / "scan/points/KY=0.2/events.jsonl"
    edit(events, '"BETA_STAR_SCALE":1.0', '"BETA_STAR_SCALE":0.0')
    doubted, _ = reported_points(larmor, stored / "scan")
    assert doubted == "its rows had other parameters: BETA_STAR_SCALE was 0 and is 1"
    assert "KY=0.2 starts again" in larmor("scan", stored, *STORED_VARY).stderr
    assert growth_rates(stored / "scan") == pytest.approx(STORED_GROWTH_RATES, rel=1e-5)
    assert len(Run(events.with_name("earlier-001")).table("time")) == 17


def test_a_landau_point_of_the_first_release_is_run_with_todays_operator(
    larmor: Larmor, stored: Path
) -> None:
    point = stored / "scan/points/KY=0.2"
    for deck in stored.rglob("input.cgyro"):
        edit(deck, "COLLISION_MODEL=1", "COLLISION_MODEL=6")
    landau = '"COLLISION_MODEL":6.0,"LANDAU_CORRECTION_FLAG":0.0'
    edit(point / "events.jsonl", '"COLLISION_MODEL":1.0', landau)
    done = larmor("scan", stored, "--vary", "KY=0.2", "--until", 4)
    assert "LANDAU_CORRECTION_FLAG was 0 and is 1" in done.stderr
    assert Run(point).summary["parameters"]["LANDAU_CORRECTION_FLAG"] == 1
    assert len(Run(point / "earlier-001").table("time")) == 17


def test_an_edit_of_the_first_releases_deck_is_refused(larmor: Larmor, stored: Path) -> None:
    before = contents(stored / "scan")
    (stored / "input.cgyro").write_text(deck_text(QUICK))
    assert larmor("scan", stored, *STORED_VARY, check=False).returncode == 2
    assert contents(stored / "scan") == before
