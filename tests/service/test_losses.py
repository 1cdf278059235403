"""The service, when its database or a job's files are taken from it."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from service_support import ENDLESS, Service, state_of, wait_until

from support import LINEAR

# It ends at t = 1, long before it would converge.
SHORT = LINEAR | {"MAX_TIME": 1, "PRINT_STEP": 10, "FREQ_TOL": 0}


def listed(service: Service) -> set[str]:
    return {job["id"] for job in service.call("JobService/ListJobs").get("jobs", [])}


def assert_takes_nothing(service: Service, cause: str) -> None:
    refused = service.larmor("submit", service.program.solve.prepare(SHORT), check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert cause in refused.stderr
    status, text = service.fetch("/readyz")
    assert (status, cause in text) == (503, True)
    assert [cause in entry["msg"] for entry in service.logged("ERROR")] == [True]


@pytest.mark.parametrize("removed", ["larmor.db*", "larmor.db"])
def test_a_removed_database_is_rescued_and_its_runs_are_named(service, removed):
    done, running = service.submit(SHORT, "--wait"), service.submit(ENDLESS)
    service.wait(running, "running")
    for file in service.data.glob(removed):
        file.unlink()
    # Nobody has to call for that.
    (rescued,) = wait_until(lambda: list(service.data.glob("rescued-*.db")))
    assert_takes_nothing(service, "larmor.db was removed")
    assert listed(service) == {done, running}
    assert rescued.stat().st_mode & 0o077 == 0

    service.stop()
    service.start()
    assert listed(service) == set()
    assert service.fetch("/readyz")[0] == 200
    assert service.logged("WARN")[-1]["folders"] == sorted([done, running])
    assert service.call("ServerService/GetServer")["unrecordedRuns"] == sorted([done, running])
    assert "larmor_unrecorded_runs 2\n" in service.fetch("/metrics")[1]
    warning = service.larmor("list").stderr
    assert all(name in warning for name in (done, running, rescued.name))

    service.stop()
    rescued.rename(service.data / "larmor.db")
    service.start()
    assert service.larmor("list").stderr == ""
    assert state_of(service.get(done)) == "succeeded"
    service.larmor("cancel", running)
    assert "restarts" not in service.wait(running, "cancelled")


def test_jobs_that_were_only_in_a_removed_log_survive_a_kill(service):
    done = service.submit(SHORT, "--wait")
    (service.data / "larmor.db-wal").unlink()
    assert_takes_nothing(service, "larmor.db-wal was removed")
    service.kill()
    service.start()
    assert listed(service) == {done}


@pytest.mark.parametrize(
    ("put_back", "cause"), [(os.replace, "was replaced"), (shutil.copyfile, "was overwritten")]
)
def test_a_backup_put_under_a_live_service_is_noticed_and_not_damaged(
    service, tmp_path, put_back, cause
):
    database, backup = service.data / "larmor.db", tmp_path / "backup"
    first = service.submit(SHORT, "--wait")
    service.stop()
    shutil.copyfile(database, backup)
    service.start()
    later = [service.submit(SHORT, "--wait") for _ in range(4)]
    service.stop()
    service.start()
    service.larmor("delete", later.pop())

    put_back(backup, database)
    assert_takes_nothing(service, cause)
    service.stop()
    with closing(sqlite3.connect(database)) as opened:
        assert opened.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    service.start()
    assert listed(service) == {first}
    assert service.call("ServerService/GetServer")["unrecordedRuns"] == sorted(later)


def test_other_programs_may_use_the_database(service, larmor):
    service.submit(SHORT, "--wait")
    larmor("token", "create", "ada", "--data", service.data)
    with closing(sqlite3.connect(service.data / "larmor.db")) as opened:
        opened.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert service.fetch("/readyz")[0] == 200
    (service.data / "larmor.db").touch()
    service.submit(SHORT, "--wait")


def test_a_folder_that_is_no_jobs_is_named_until_it_is_removed(service):
    service.stop()
    stray = service.directory("by hand")
    stray.mkdir()
    service.start()
    assert "by hand" in service.larmor("list", "--scans").stderr
    stray.rmdir()
    assert service.larmor("list").stderr == ""


@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        ("", "the run directory of job"),
        ("input.cgyro", "the input.cgyro of job"),
        (
            "bin.cgyro.restart",
            "cannot go on from t = 1, because its checkpoint's bin.cgyro.restart",
        ),
        ("out.cgyro.tag", "cannot go on from t = 1, because its checkpoint's out.cgyro.tag"),
    ],
)
def test_a_job_is_not_resumed_without_its_files(service, tmp_path, lost, cause):
    job_id = service.submit(SHORT, "--wait")
    before, path = service.get(job_id), service.directory(job_id) / lost
    path.rename(tmp_path / "away")
    refused = service.larmor("resume", job_id, "--until", 2, check=False)
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert "is gone" in refused.stderr
    assert service.get(job_id) == before

    (tmp_path / "away").rename(path)
    service.larmor("resume", job_id, "--until", 2, "--wait")
    assert service.get(job_id)["progress"]["started"]["startTime"] == pytest.approx(1)


def test_a_scans_point_is_not_extended_without_its_files(service, solve):
    service.larmor("scan", solve.prepare(SHORT), "--vary=KY=0.2,0.3", "--server", service.url)
    scan = service.call("ScanService/ListScans")["scans"][0]["id"]
    lost = min(listed(service))
    shutil.rmtree(service.directory(lost))
    refused = service.larmor("resume", scan, "--until", 2, check=False)
    assert (refused.returncode, f"run directory of job {lost}" in refused.stderr) == (2, True)

    service.larmor("delete", lost)
    service.larmor("resume", scan, "--until", 2, "--wait")
    assert [service.get(job_id)["until"] for job_id in listed(service)] == [2, 2]


def tree(folder: Path) -> set[Path]:
    return set(folder.rglob("*"))


@pytest.mark.parametrize("words", ["create ada", "list", "revoke abcdefgh"])
def test_token_commands_make_no_data_folder_from_a_typo(larmor, tmp_path, words):
    (tmp_path / "other/things").mkdir(parents=True)
    before = tree(tmp_path)
    for flags, env in [
        (("--data", tmp_path / "dtaa"), {}),
        (("--data", tmp_path / "other"), {}),
        ((), {"LARMOR_DATA": str(tmp_path / "dtaa")}),
    ]:
        done = larmor("token", *words.split(), *flags, env=env, check=False)
        assert (done.returncode, done.stdout) == (2, "")
        assert "is not a data folder" in done.stderr
    assert tree(tmp_path) == before


def test_a_token_can_be_made_before_the_first_start(larmor, tmp_path):
    default = {"XDG_DATA_HOME": str(tmp_path)}
    assert larmor("token", "create", "Ada!", env=default, check=False).returncode == 2
    assert tree(tmp_path) == set()
    (tmp_path / "empty").mkdir()
    for folder, flags in [("larmor", ()), ("empty", ("--data", tmp_path / "empty"))]:
        token = larmor("token", "create", "ada", *flags, env=default).stdout
        with Service(larmor, tmp_path / folder, "--auth") as service:
            service.larmor("list", env={"LARMOR_TOKEN": token})
