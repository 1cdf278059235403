"""`larmor scan`, by itself and through a service."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
import xarray as xr
from scan_support import (
    PACED,
    QUICK,
    TWO_QUICK_AND_THREE_ENDLESS,
    all_starts,
    is_stepping,
    rows,
    scanning,
    starts,
    statuses,
    with_ends_converged,
)
from service_support import Larmor, Service, wait_until

from support import LINEAR, NONLINEAR, SATURATING, Run, deck_text
from support.solver import TIMEOUT_SECONDS, Solver


def test_each_row_is_the_answer_of_a_separate_run(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(QUICK | {"S": 0.1})
    flags = ["--vary", "ky=0.3:0.4:2", "--vary", "Q=1.7,2", "--set", "S=0.9"]
    printed = json.loads(larmor("scan", directory, *flags, "--json").stdout)
    assert printed["state"] == "SCAN_STATE_SUCCEEDED"

    folder = directory / "scan"
    as_json = json.loads((folder / "table.json").read_text())["rows"]
    assert [(row["KY"], row["Q"]) for row in as_json] == [
        (0.3, 1.7),
        (0.4, 1.7),
        (0.3, 2),
        (0.4, 2),
    ]
    for row, text in zip(as_json, rows(folder), strict=True):
        mode = solve(QUICK | {"KY": row["KY"], "Q": row["Q"]}).events_of("report")[-1]["eigenvalue"]
        assert row["status"] == "converged"
        for column, field in (("growth_rate", "growthRate"), ("frequency", "frequency")):
            assert float(text[column]) == row[column] == pytest.approx(mode[field], rel=1e-5)
    assert "KY=0.4,Q=2" in (folder / "plot.html").read_text()


def test_a_spectrum_is_cgyros(larmor: Larmor, solve: Solver) -> None:
    # The last rows of out.cgyro.freq from ten runs of CGYRO on this deck. It crosses two branches.
    frequencies = [-0.11620, -0.19114, -0.28081, -0.37651, -0.47577]
    frequencies += [-0.57597, -0.67026, -0.74866, -1.1057, -1.2490]
    growth_rates = [0.16299, 0.24900, 0.31143, 0.34368, 0.34567]
    growth_rates += [0.32278, 0.26256, 0.15763, 0.11221, 0.12891]
    directory = solve.prepare(QUICK | {"FREQ_TOL": 0.002})
    larmor("scan", directory, "--vary", "KY=0.15:0.6:10")
    found = rows(directory / "scan")
    assert [float(row["frequency"]) for row in found] == pytest.approx(frequencies, rel=1e-4)
    assert [float(row["growth_rate"]) for row in found] == pytest.approx(growth_rates, rel=1e-4)


def test_a_nonlinear_table_has_each_summarys_fluxes(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(NONLINEAR)
    larmor("scan", directory, "--vary", "DLNTDR_1=2,3", "-n", 2, "--threads", 1, "--cores", 2)
    first, second = rows(directory / "scan")
    point = directory / "scan/points/DLNTDR_1=3"
    fluxes = json.loads((point / "summary.json").read_text())["fluxes"]
    assert float(second["energy_flux_2"]) == fluxes["species"][1]["energy"]["mean"]
    assert first["energy_flux"] != second["energy_flux"]
    assert (second["status"], second["energy_flux_error"]) == ("unconverged", "")


def test_saturated_points_have_error_bars(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(SATURATING)
    larmor("scan", directory, "--vary", "DLNTDR_1=3,3.5")
    assert statuses(directory / "scan") == ["converged"] * 2
    for row in rows(directory / "scan"):
        summary = directory / f"scan/points/DLNTDR_1={row['DLNTDR_1']}/summary.json"
        total = json.loads(summary.read_text())["fluxes"]["totalEnergy"]
        assert float(row["energy_flux"]) == total["mean"]
        assert float(row["energy_flux_error"]) == total["standardError"] > 0

    fluxes = json.loads(summary.read_text())["fluxes"]
    with xr.open_dataset(larmor("export", directory / "scan").stdout.strip()) as scan:
        last = scan.isel(point=-1)
        assert (last.DLNTDR_1, last.total_energy_flux) == (3.5, total["mean"])
        for means in fluxes["species"]:
            exported = last.sel(species=means["label"])
            assert exported.particle_flux == means["particle"]["mean"]
            assert exported.energy_flux_error == means["energy"]["standardError"]
        assert scan.energy_flux_error.units == "Q_GB"


def test_running_again_does_only_what_is_missing(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(QUICK)
    folder = directory / "scan"
    larmor("scan", directory, "--vary", "KY=0.3:0.4:2", "--until", 2)
    assert statuses(folder) == ["unconverged"] * 2
    larmor("scan", directory, "--vary", "KY=0.3:0.4:2", "--until", 2)
    assert all_starts(folder) == {"KY=0.3": 1, "KY=0.4": 1}

    larmor("scan", directory, "--vary", "KY=0.3:0.4:2")
    assert Run(folder / "points/KY=0.3").events_of("started")[-1]["startTime"] == pytest.approx(2)
    converged = rows(folder)

    retyped = "# Now with a comment\r\n" + deck_text(QUICK | {"MAX_TIME": 300}).lower()
    (directory / "input.cgyro").write_text(retyped)
    larmor("scan", directory, "--vary", "KY=0.3:0.5:5")
    assert statuses(folder) == ["converged"] * 5
    assert rows(folder)[:3:2] == converged
    assert all_starts(folder) == {"KY=0.3": 2, "KY=0.35": 1, "KY=0.4": 2, "KY=0.45": 1, "KY=0.5": 1}


def test_a_changed_deck_is_never_mixed_in(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(LINEAR)
    folder = directory / "scan"
    larmor("scan", directory, "--vary", "KY=0.3,0.4")
    before = rows(folder)
    (directory / "input.cgyro").write_text(deck_text(LINEAR | {"Q": 2}))
    refused = larmor("scan", directory, "--vary", "KY=0.5", check=False)
    assert refused.returncode == 2
    assert "Q was 1.7 and is 2" in refused.stderr
    mistyped = larmor("scan", directory, "--vary", "KYY=0.3", "--overwrite", check=False)
    assert "did you mean KY?" in mistyped.stderr
    assert (rows(folder), all_starts(folder)) == (before, {"KY=0.3": 1, "KY=0.4": 1})

    larmor("scan", directory, "--vary", "KY=0.3", "--overwrite")
    assert all_starts(folder) == {"KY=0.3": 1}
    assert rows(folder)[0]["frequency"] != before[0]["frequency"]


def test_folders_that_are_no_points_are_left_alone(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(LINEAR)
    points = directory / "scan/points"
    larmor("scan", directory, "--vary", "KY=0.3")
    copy = shutil.copytree(points / "KY=0.3", points / "KY=0.3.old")
    notes = points / "KY=0.3 figures"
    notes.mkdir()
    larmor("scan", directory, "--vary", "KY=0.3")
    larmor("scan", directory, "--vary", "KY=0.3", "--set", "Q=2", "--overwrite")
    assert (starts(copy), notes.is_dir()) == (1, True)


def test_a_failed_point_gives_way_to_a_new_deck_unless_it_has_a_checkpoint(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(LINEAR | {"RESTART_STEP": 1})
    scan = ["scan", directory, "--vary", "KY=0.3"]
    assert larmor(*scan, "--set", "DELTA_T=1", "--until", 200, check=False).returncode == 3
    larmor(*scan)

    point = directory / "scan/points/KY=0.3"
    checkpoint = (point / "bin.cgyro.restart").read_bytes()
    assert larmor("run", point, "--set", "DELTA_T=1", "--until", 200, check=False).returncode == 3
    assert larmor(*scan, "--set", "Q=2", check=False).returncode == 2
    assert (point / "bin.cgyro.restart").read_bytes() == checkpoint


def test_a_failed_point_spoils_nothing(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(QUICK | {"PRINT_STEP": 5})
    done = larmor("scan", directory, "--vary", "DELTA_T=1,-1,0.02", check=False)
    assert done.returncode == 3
    unstable, refused, good = rows(directory / "scan")
    assert [row["status"] for row in (unstable, refused, good)] == ["failed", "failed", "converged"]
    assert "integration error" in unstable["message"]
    assert "DELTA_T=-1 must be" in refused["message"]


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--vary", "KY"], 2, "KEY=VALUES"),
        (["--vary", "KY=0.1:1:0.1"], 2, "not a step"),
        (["--vary", "N_XI=3,5"], 2, "must be even"),
        (["--vary", "KY=1", "--set", "ky=2"], 2, "both set and varied"),
        (["--vary", "KY=1", "--output", "{deck}"], 2, "not a scan's directory"),
        (["--vary", "KY=1", "-n", "3", "--cores", "2"], 4, "takes 3 cores"),
    ],
)
def test_a_refused_scan_writes_nothing(
    larmor: Larmor, solve: Solver, flags: list[str], status: int, cause: str
) -> None:
    directory = solve.prepare(LINEAR)
    done = larmor("scan", directory, *(flag.format(deck=directory) for flag in flags), check=False)
    assert (done.returncode, cause in done.stderr) == (status, True), done.stderr
    assert [file.name for file in directory.iterdir()] == ["input.cgyro"]


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGKILL", "SIGKILL to its solvers too"])
def test_an_interrupted_scan_repeats_no_finished_point(
    larmor: Larmor, solve: Solver, how: str
) -> None:
    directory = solve.prepare(PACED)
    folder = directory / "scan"
    points = [folder / f"points/FREQ_TOL={10**9 * (i in (1, 5))},KY=0.{i}" for i in range(1, 6)]
    with scanning(larmor, directory, *TWO_QUICK_AND_THREE_ENDLESS) as process:
        wait_until(lambda: is_stepping(points[1]) and is_stepping(points[3]))
        if how == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(TIMEOUT_SECONDS) == 75
            assert statuses(folder) == with_ends_converged("stopped")
        elif how != "SIGKILL":
            process.send_signal(signal.SIGSTOP)
            for children in Path(f"/proc/{process.pid}/task").glob("*/children"):
                for pid in children.read_text().split():
                    os.kill(int(pid), signal.SIGKILL)

    # At once, while the solvers of a scan that was killed may still be stopping.
    larmor("scan", directory, *TWO_QUICK_AND_THREE_ENDLESS, "--until", 0.01)
    assert statuses(folder) == with_ends_converged("unconverged")
    assert [starts(point) for point in points] == [1, 2, 1, 2, 1]
    if "solvers" not in how:
        assert Run(points[1]).events_of("finished")[0]["outcome"] == "OUTCOME_STOPPED"


def test_a_service_makes_the_same_scan_and_only_what_is_missing(
    service: Service, larmor: Larmor, solve: Solver, tmp_path: Path
) -> None:
    directory = solve.prepare(QUICK)

    def through_service(*flags: object) -> dict[str, object]:
        done = larmor("scan", directory, *flags, "--server", service.url, "--json")
        return dict(json.loads(done.stdout))

    first = through_service("--vary", "KY=0.3,0.4", "--until", 2)
    assert through_service("--vary", "KY=0.3,0.4")["id"] == first["id"]
    assert through_service("--vary", "KY=0.3:0.5:3", "--until", 300)["id"] == first["id"]
    assert through_service("--vary", "KY=0.3", "--set", "Q=2")["id"] != first["id"]
    assert "3 converged" in service.larmor("list", "--scans").stdout

    service.larmor("download", first["id"], tmp_path)
    table = (tmp_path / "table.csv").read_text()
    assert service.larmor("get", first["id"], "--table", "csv").stdout == table
    larmor("scan", directory, "--vary", "KY=0.3:0.5:3")
    assert (directory / "scan/table.csv").read_text() == table
    larmor("scan", directory, "--vary", "KY=0.3:0.6:4", "--output", tmp_path)
    assert all_starts(tmp_path) == {"KY=0.3": 2, "KY=0.4": 2, "KY=0.5": 1, "KY=0.6": 1}


def test_a_scan_outlives_its_service_and_is_cancelled_resumed_and_deleted(
    service: Service, solve: Solver
) -> None:
    scan_id = service.submit(PACED, *TWO_QUICK_AND_THREE_ENDLESS)

    def points(field: str) -> list[str]:
        found = json.loads(service.larmor("get", scan_id, "--json").stdout)["points"]
        return [point[field].split("_")[-1].split("/")[-1].lower() for point in found]

    jobs = points("job")
    service.kill()
    service.start()
    wait_until(lambda: points("state") == with_ends_converged("running"))
    assert "converged" in service.larmor("get", jobs[0]).stdout.partition("answer")[2]
    assert service.larmor("delete", scan_id, check=False).returncode == 2
    service.larmor("cancel", scan_id)
    assert service.larmor("watch", scan_id, check=False).returncode == 75
    wait_until(lambda: service.processes() == [])

    service.larmor("resume", scan_id)
    wait_until(lambda: points("state") == with_ends_converged("running"))
    assert [starts(service.directory(job)) for job in jobs] == [1, 2, 2, 2, 1]
    service.larmor(
        "resume", scan_id, "--vary", "KY=0.1,0.5", "--with", "FREQ_TOL=1e9,1e9", "--wait"
    )
    service.wait(jobs[3], "cancelled")

    service.larmor("delete", scan_id, "--force")
    assert not any(service.directory(job).exists() for job in jobs)
    assert service.larmor("get", scan_id, check=False).returncode == 66
