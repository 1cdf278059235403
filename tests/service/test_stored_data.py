"""A data folder that Larmor 0.1.0 left opens whole.

The archive has the folder, a token of its user, and what that version printed for `list --json` and
for `get --json` of its scan. Each job is named for how it stood. The running one was then killed.
"""

import contextlib
import json
import sqlite3
import tarfile
from pathlib import Path
from typing import Any

import pytest
from service_support import Service, wait_until

from support import Run

ARCHIVE = Path(__file__).with_name("stored") / "data-0.1.0.tar.xz"


class Stored:
    """Today's service on that folder, used with that token."""

    def __init__(self, service: Service) -> None:
        self.service, folder = service, service.data.parent
        self.token = (folder / "token").read_text()
        listed = json.loads((folder / "jobs.json").read_text())["jobs"]
        self.jobs = {job["displayName"]: job for job in listed}
        self.scan = json.loads((folder / "scan.json").read_text())

    def larmor(self, *args: object) -> str:
        return self.service.larmor(*args, env={"LARMOR_TOKEN": self.token}).stdout

    def get(self, name: str) -> dict[str, Any]:
        return json.loads(self.larmor("get", self.jobs[name]["id"], "--json"))


@pytest.fixture
def stored(larmor, tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    with Service(larmor, tmp_path / "data", "--auth", "--cores", 2) as service:
        yield Stored(service)


def assert_includes(now: Any, then: Any, where: str = "") -> None:
    """Today's answers may have more fields."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_includes(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        for new, old in zip(now, then, strict=True):
            assert_includes(new, old, where)
    else:
        assert now == then, where


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def schema_and_versions(data: Path) -> tuple[dict[str, list[str]], list[tuple[int, int]]]:
    with contextlib.closing(sqlite3.connect(data / "larmor.db")) as database:
        entries = database.execute("SELECT name, coalesce(sql, '') FROM sqlite_schema")
        versions = database.execute("SELECT version_id, is_applied FROM goose_db_version")
        return {name: statement.split() for name, statement in entries}, list(versions)


def test_a_new_database_has_its_schema_and_version_and_opening_changes_neither(larmor, tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    old, new = tmp_path / "data", tmp_path / "new"
    released, before = schema_and_versions(old), (old / "larmor.db").read_bytes()
    assert {"jobs", "scans", "tokens"} <= released[0].keys()
    larmor("token", "list", "--data", old)
    assert (old / "larmor.db").read_bytes() == before
    new.mkdir()
    larmor("token", "create", "ada", "--data", new)
    assert schema_and_versions(new) == released


def test_its_jobs_and_its_scan_are_listed_shown_and_downloaded(stored, tmp_path):
    listed = json.loads(stored.larmor("list", "--json"))["jobs"]
    assert [job["displayName"] for job in listed] == list(stored.jobs)
    for job in listed:
        if job["displayName"] not in ("running", "queued"):
            assert_includes(job, stored.jobs[job["displayName"]])
            assert job["id"] in stored.larmor("get", job["id"])
            stored.larmor("download", job["id"], tmp_path / job["id"])
            assert contents(tmp_path / job["id"]) == contents(stored.service.directory(job["id"]))
    assert "ω = -0.0941, γ = 0.0894" in stored.larmor("list")
    assert_includes(json.loads(stored.larmor("get", stored.scan["id"], "--json")), stored.scan)
    assert len(stored.larmor("get", stored.scan["id"], "--table=csv").splitlines()) == 3
    assert stored.service.logged("WARN") == stored.service.logged("ERROR") == []


def test_its_jobs_go_on_from_where_they_stood(stored):
    stored.larmor("watch", stored.jobs["queued"]["id"])
    wait_until(lambda: stored.get("running")["restarts"] == 1)
    stored.larmor("delete", stored.jobs["running"]["id"], "--force")
    for name, until in [
        ("succeeded", 2),
        ("nonlinear", 2),
        ("converged", 201),
        ("suspended", 0.3),
        ("cancelled", 1),
    ]:
        job, directory = stored.jobs[name], stored.service.directory(stored.jobs[name]["id"])
        times = directory / "out.cgyro.time"
        rows = times.read_bytes() if times.exists() else b""
        stored.larmor("resume", job["id"], "--until", until, "--wait")
        began = stored.get(name)["progress"]["started"]["startTime"]
        assert began == pytest.approx((job.get("progress") or {}).get("simulatedTime", 0)), name
        assert times.read_bytes().startswith(rows), name

    stored.larmor("resume", stored.jobs["queued"]["id"], "--until", 2, "--wait")
    extended, fresh = (
        Run(stored.service.directory(stored.jobs[name]["id"])) for name in ("succeeded", "queued")
    )
    assert len(extended.checksums) == 8
    assert extended.checksums == pytest.approx(fresh.checksums, rel=1e-9)


def test_its_scan_is_extended(stored):
    words = ("--vary=KY=0.2,0.3,0.4", "--until", 2, "--wait", "--json")
    points = json.loads(stored.larmor("resume", stored.scan["id"], *words))["points"]
    assert [point["answer"]["simulatedTime"] for point in points] == pytest.approx([2, 2, 2])
    assert [point["job"] for point in points[::2]] == [old["job"] for old in stored.scan["points"]]
