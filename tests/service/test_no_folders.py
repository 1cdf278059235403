"""`larmor scan --no-folders`."""

import json
import subprocess
from pathlib import Path

import xarray as xr
from scan_support import rows, statuses
from service_support import Larmor, Service

from support import LINEAR
from support.solver import Solver

TINY = LINEAR | {"N_RADIAL": 2, "N_THETA": 8, "N_ENERGY": 2, "N_XI": 4, "MAX_TIME": 0.8}


def stored(folder: Path) -> list[str]:
    """The label of each whole line."""
    path = folder / "answers.jsonl"
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line)["label"] for line in lines if line.endswith("}\n")]


def folders(folder: Path) -> list[str]:
    return sorted(path.name for path in (folder / "points").iterdir())


def test_only_answers_are_kept_and_the_scan_goes_on_from_them(
    larmor: Larmor, solve: Solver
) -> None:
    directory = solve.prepare(TINY)
    folder, usual = directory / "scan", directory / "usual"
    larmor("scan", directory, "--vary", "KY=0.2,0.3", "--no-folders")
    with (folder / "answers.jsonl").open("a") as answers:
        answers.write('{"version":1,"label":"KY=0.4","answ')
    said = larmor("scan", directory, "--vary", "KY=0.2,0.3,0.4", "--no-folders").stderr
    assert "2 done already, 1 to run" in said
    assert (folders(folder), sorted(stored(folder))) == ([], ["KY=0.2", "KY=0.3", "KY=0.4"])
    assert json.loads((folder / "scan.json").read_text())["version"] == 3

    larmor("scan", directory, "--vary", "KY=0.2,0.3,0.4", "--output", usual)
    assert rows(folder) == [row | {"folder": ""} for row in rows(usual)]
    with xr.open_dataset(larmor("export", folder).stdout.strip()) as scan:
        expected = [float(row["growth_rate"]) for row in rows(usual)]
        assert list(scan.growth_rate[:, 0]) == expected

    larmor("scan", directory, "--vary", "KY=0.2", "--until", 1.6, "--no-folders")
    assert [row["end_time"] for row in rows(folder)] == ["1.6"]

    changed = ["scan", directory, "--vary", "KY=0.2", "--set", "Q=3"]
    refused = larmor(*changed, check=False)
    assert (refused.returncode, "Q was" in refused.stderr) == (2, True), refused.stderr
    assert len(stored(folder)) == 4
    larmor(*changed, "--overwrite", "--no-folders")
    assert stored(folder) == ["KY=0.2"]


def test_nothing_finished_is_lost_or_redone_after_a_kill(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(TINY)
    folder = directory / "scan"
    command = ["scan", directory, "--vary", "KY=0.1:0.8:24", "--no-folders", "--cores", 1]
    with subprocess.Popen(
        larmor.command(*command), env=larmor.env, stderr=subprocess.PIPE, text=True
    ) as process:
        for line in process.stderr:
            if line.startswith("[3/"):
                process.kill()
                break
    finished = stored(folder)
    assert len(finished) >= 3

    assert "done already" in larmor(*command).stderr
    assert stored(folder)[: len(finished)] == finished
    assert (len(set(stored(folder))), folders(folder)) == (24, [])
    assert statuses(folder) == ["unconverged"] * 24


def test_a_killed_scan_exports_its_stored_answers(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(TINY)
    folder = directory / "scan"
    larmor("scan", directory, "--vary", "KY=0.2,0.3", "--no-folders")
    expected = [float(row["frequency"]) for row in rows(folder)]
    saved = json.loads((folder / "scan.json").read_text()) | {"state": "SCAN_STATE_RUNNING"}
    saved["points"] = [
        {"label": point["label"], "values": point["values"], "state": "POINT_STATE_WAITING"}
        for point in saved["points"]
    ]
    (folder / "scan.json").write_text(json.dumps(saved))
    with xr.open_dataset(larmor("export", folder).stdout.strip()) as scan:
        assert list(scan.frequency[:, 0]) == expected


def test_failed_points_and_the_users_own_keep_their_folders(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(TINY | {"MAX_TIME": 100})
    folder = directory / "scan"
    larmor("scan", directory, "--vary", "DELTA_T=0.02")
    notes = folder / "points" / "DELTA_T=0.025" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    done = larmor(
        "scan", directory, "--vary", "DELTA_T=0.02,0.025,0.03,5", "--no-folders", check=False
    )
    assert (done.returncode, statuses(folder)[-1]) == (3, "failed"), done.stderr
    assert folders(folder) == ["DELTA_T=0.02", "DELTA_T=0.025", "DELTA_T=5"]
    assert [row["folder"] for row in rows(folder)] == [
        *("DELTA_T=0.02", "DELTA_T=0.025", "", "DELTA_T=5")
    ]
    assert notes.read_text() == "mine"


def test_a_service_is_refused(service: Service, solve: Solver) -> None:
    command = ["scan", solve.prepare(TINY), "--vary", "KY=0.2", "--no-folders"]
    done = service.larmor(*command, "--server", service.url, check=False)
    assert (done.returncode, "keeps each point as a job" in done.stderr) == (2, True)
