"""The service on a real disk that fills up."""

import contextlib
import errno
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from service_support import ENDLESS, Service, state_of, wait_until

from support import LINEAR


class SmallDisk:
    """A tmpfs that is at `path` only for commands run `under` it, and at `root` for the test."""

    def __init__(self, path: Path, holder: int) -> None:
        user = () if os.geteuid() == 0 else ("--user", "--preserve-credentials")
        self.path, self.under = path, ("nsenter", f"--target={holder}", "--mount", *user)
        self.root = Path(f"/proc/{holder}/root{path}")

    def fill(self) -> None:
        with (self.root / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(4096))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self) -> None:
        (self.root / "filler").unlink()


@contextlib.contextmanager
def small_disk(path: Path) -> Iterator[SmallDisk]:
    path.mkdir(parents=True)
    user = () if os.geteuid() == 0 else ("--map-root-user",)
    script = 'mount -t tmpfs -o size=8m tmpfs "$0" && echo mounted && exec cat'
    command = ["unshare", "--mount", *user, "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield SmallDisk(path, holder.pid)


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as mounted:
        yield mounted


@pytest.fixture
def service(larmor, disk):
    with Service(larmor, disk.path / "data", "--cores", 1, under=disk.under) as started:
        yield started


def assert_full(service: Service, folder: str = "the data folder") -> None:
    status, text = service.fetch("/readyz")
    assert (status, f"the disk of {folder} is full" in text) == (503, True), text


def start_scan(service: Service, points: int) -> str:
    deck = (service.program.solve.prepare(LINEAR) / "input.cgyro").read_text()
    axes = [{"key": "KY", "values": [0.1 + point / 100 for point in range(points)]}]
    return service.call("ScanService/CreateScan", deck={"inputCgyro": deck}, axes=axes)["id"]


@pytest.mark.parametrize("restart", [None, Service.stop, Service.kill])
def test_jobs_and_scans_can_be_cancelled_and_deleted(service, disk, restart):
    kept, done = service.submit(LINEAR, "--wait"), service.submit(LINEAR, "--wait")
    running = service.submit(ENDLESS)
    service.wait(running, "running")
    waiting, scan = service.submit(LINEAR), start_scan(service, 12)
    if restart:
        restart(service)
    disk.fill()
    if restart:
        service.start()
    assert_full(service)

    # Whatever filled the disk takes each bit of room that appears.
    for words in [("cancel", waiting), ("cancel", scan), ("delete", running, "--force")]:
        disk.fill()
        service.larmor(*words)
    assert state_of(service.get(waiting)) == "cancelled"
    for doomed in (done, waiting, scan):
        disk.fill()
        service.larmor("delete", doomed)

    service.kill()
    disk.fill()
    service.start()
    assert [job["id"] for job in service.call("JobService/ListJobs")["jobs"]] == [kept]
    assert service.call("ScanService/ListScans") == {}
    assert {path.name for path in (disk.root / "data/runs").iterdir()} == {kept, ".staging"}


def test_it_takes_and_starts_nothing_until_there_is_room(service, disk, solve):
    running = service.submit(ENDLESS)
    service.wait(running, "running")
    waiting = service.submit(LINEAR)
    disk.fill()
    assert_full(service)
    assert "larmor_ready 0\n" in service.fetch("/metrics")[1]
    assert "is full" in service.larmor("list").stderr
    refused = service.larmor("submit", solve.prepare(LINEAR), check=False)
    assert (refused.returncode, "is full" in refused.stderr) == (4, True), refused.stderr

    service.larmor("cancel", running, check=False)
    service.wait(running)
    wait_until(lambda: not service.processes(running))
    disk.fill()
    assert state_of(service.get(waiting)) == "queued"

    disk.make_room()
    assert not service.wait(waiting, "succeeded").get("restarts")
    assert service.fetch("/readyz") == (200, "ok\n")
    assert "is full" in service.logged("ERROR")[0]["reason"]


def test_a_token_can_be_revoked(service, disk, larmor):
    data = ("--data", service.data)
    made = larmor("token", "create", "ada", "--json", *data, under=disk.under)
    service.stop()
    disk.fill()
    larmor("token", "revoke", json.loads(made.stdout)["id"], *data, under=disk.under)
    assert "ada" not in larmor("token", "list", *data, under=disk.under).stdout


def test_the_runs_may_have_a_disk_of_their_own(larmor, tmp_path):
    data = tmp_path / "data"
    with small_disk(data / "runs") as disk, Service(larmor, data, under=disk.under) as service:
        done = service.submit(LINEAR, "--wait")
        disk.fill()
        assert_full(service, "the folder of runs")
        service.larmor("delete", done)
        disk.make_room()
        assert service.fetch("/readyz")[0] == 200
