"""`larmor download` leaves one job's files in a directory, and loses no other run."""

import fcntl
import io
import json
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from scan_support import contents, rows, sign_as_cgyro
from service_support import HTTP, Larmor, Service

from support import LINEAR


@pytest.fixture(scope="module")
def service(larmor: Larmor, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Service]:
    with Service(larmor, tmp_path_factory.mktemp("service") / "data", "--cores", 2) as started:
        yield started


def split(folder: Path) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files that are not in replaced-001, and those that are."""
    files, prefix = contents(folder), "replaced-001/"
    return (
        {name: data for name, data in files.items() if not name.startswith(prefix)},
        {
            name.removeprefix(prefix): data
            for name, data in files.items()
            if name.startswith(prefix)
        },
    )


def test_another_job_moves_aside_whole_and_the_users_files_stay(
    service: Service, larmor: Larmor, tmp_path: Path
) -> None:
    first = service.submit(LINEAR | {"MOMENT_PRINT_FLAG": 1}, "--wait")
    second = service.submit(LINEAR | {"KY": 0.5, "RESTART_STEP": 0}, "--wait")
    service.larmor("download", first, tmp_path)
    larmor("report", tmp_path)
    of_first = contents(tmp_path)
    del of_first["larmor.lock"]
    own = {"notes.txt": b"mine", "out.cgyro.time.bak": b"1"}
    for name, data in own.items():
        (tmp_path / name).write_bytes(data)

    before = contents(tmp_path)
    assert service.larmor("download", second, tmp_path, check=False).returncode == 2
    assert contents(tmp_path) == before
    assert "replaced-001" in service.larmor("download", second, tmp_path, "--force").stderr
    assert split(tmp_path) == (contents(service.directory(second)) | own, of_first)


@pytest.mark.parametrize("by", ["larmor", "cgyro"])
def test_rows_that_were_made_by_hand_outlast_a_refresh(
    service: Service, larmor: Larmor, tmp_path: Path, by: str
) -> None:
    job_id = service.submit(LINEAR, "--wait")
    service.larmor("download", job_id, tmp_path)
    if by == "larmor":
        larmor("run", tmp_path, "--set", "Q=2")
    else:
        sign_as_cgyro(tmp_path)
    by_hand = contents(tmp_path)
    del by_hand["larmor.lock"]
    service.larmor("resume", job_id, "--until", 6, "--wait")
    service.larmor("download", job_id, tmp_path, "--force")
    assert split(tmp_path) == (contents(service.directory(job_id)), by_hand)


def test_a_refresh_leaves_only_what_the_job_has_now(service: Service, tmp_path: Path) -> None:
    job_id = service.submit(LINEAR, "--wait")
    service.larmor("download", job_id, tmp_path)
    service.larmor("resume", job_id, "--until", 4, "--wait")
    (service.directory(job_id) / "summary.json").unlink()
    # As a download that was killed leaves it.
    (tmp_path / ".download").mkdir()
    (tmp_path / ".download/bin.cgyro.kxky_n").write_text("half")
    (tmp_path / "input.cgyro").unlink()
    service.larmor("download", job_id, tmp_path, "--force")
    assert contents(tmp_path) == contents(service.directory(job_id))


def test_nothing_is_replaced_under_a_running_solver(service: Service, tmp_path: Path) -> None:
    job_id = service.submit(LINEAR, "--wait")
    with (tmp_path / "larmor.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        refused = service.larmor("download", job_id, tmp_path, "--force", check=False)
    assert (refused.returncode, "a solver is running" in refused.stderr) == (4, True)
    assert list(contents(tmp_path)) == ["larmor.lock"]


def test_earlier_results_come_too(service: Service, tmp_path: Path) -> None:
    # With no checkpoint, a later end starts the run again.
    job_id = service.submit(LINEAR | {"RESTART_STEP": 0}, "--wait")
    first_rows = service.run(job_id).text("out.cgyro.prec").encode()
    service.larmor("resume", job_id, "--until", 4, "--wait")
    whole = contents(service.directory(job_id))
    assert whole["earlier-001/out.cgyro.prec"] == first_rows
    (service.directory(job_id) / "earlier-002").symlink_to(service.data)

    listing = json.loads(service.larmor("download", job_id, tmp_path, "--json").stdout)
    assert contents(tmp_path) == whole
    listed = listing["files"] + listing["earlierFiles"]
    assert sum(int(file["sizeBytes"]) for file in listed) == sum(map(len, whole.values()))
    with HTTP.open(f"{service.url}/download/jobs/{job_id}.zip") as response:
        archive = zipfile.ZipFile(io.BytesIO(response.read()))
    assert {name.partition("/")[2]: archive.read(name) for name in archive.namelist()} == whole
    with HTTP.open(f"{service.url}/download/jobs/{job_id}/earlier-001/out.cgyro.prec") as response:
        assert response.read() == first_rows
    service.larmor("delete", job_id)
    assert not service.directory(job_id).exists()


@pytest.mark.parametrize(("kept", "cause"), [(None, "is missing"), ("input.cgyro", "removed")])
def test_nothing_to_download_is_an_error(
    service: Service, tmp_path: Path, kept: str | None, cause: str
) -> None:
    job_id = service.submit(LINEAR, "--wait")
    moved = shutil.move(service.directory(job_id), tmp_path / "moved")
    if kept:
        service.directory(job_id).mkdir()
        shutil.copy(Path(moved, kept), service.directory(job_id))
    refused = service.larmor("download", job_id, tmp_path / "out", check=False)
    assert (refused.returncode, cause in refused.stderr) == (66, True)
    assert not (tmp_path / "out").exists()


def test_another_scan_moves_aside_whole(service: Service, tmp_path: Path) -> None:
    first = service.submit(LINEAR, "--vary", "KY=0.3,0.4", "--wait")
    second = service.submit(LINEAR | {"Q": 2}, "--vary", "KY=0.4,0.5", "--wait")
    service.larmor("download", first, tmp_path)
    of_first = contents(tmp_path)
    del of_first[".lock"]
    assert service.larmor("download", second, tmp_path, check=False).returncode == 2
    for _ in range(2):
        service.larmor("download", second, tmp_path, "--force")
    assert contents(tmp_path / "replaced-001") == of_first
    assert sorted(path.name for path in (tmp_path / "points").iterdir()) == ["KY=0.4", "KY=0.5"]
    assert [path.name for path in tmp_path.rglob("replaced-*")] == ["replaced-001"]
    assert rows(tmp_path)[0] != rows(tmp_path / "replaced-001")[1]
    refused = service.larmor("download", service.submit(LINEAR), tmp_path, "--force", check=False)
    assert (refused.returncode, "holds a scan" in refused.stderr) == (2, True)


def test_a_scans_lost_point_is_an_error_and_the_others_come(
    service: Service, tmp_path: Path
) -> None:
    scan_id = service.submit(LINEAR, "--vary", "KY=0.3,0.4", "--wait")
    lost = json.loads(service.larmor("get", scan_id, "--json").stdout)["points"][0]["job"]
    shutil.rmtree(service.directory(lost.removeprefix("jobs/")))
    refused = service.larmor("download", scan_id, tmp_path, check=False)
    assert (refused.returncode, "KY=0.3: there is nothing" in refused.stderr) == (66, True)
    assert [path.name for path in (tmp_path / "points").iterdir()] == ["KY=0.4"]
