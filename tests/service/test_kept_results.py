"""Resuming, extending and retrying a job lose no finished row, and give the right answer."""

import json
import os
import signal
from pathlib import Path
from typing import Any

import pytest
from service_support import ENDLESS, Service, wait_until

from support import LINEAR

# Five rows, long before it would converge.
SHORT = LINEAR | {"MAX_TIME": 1, "PRINT_STEP": 10, "FREQ_TOL": 0}
ROWS = ("out.cgyro.time", "out.cgyro.prec", "bin.cgyro.kxky_phi", "bin.cgyro.ky_flux")


def rows_in(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in ROWS}


def results_in(folder: Path) -> dict[str, bytes]:
    logs = ("events.jsonl", "solver.log", "larmor.lock")
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name not in logs}


def extend(service: Service, job_id: str, until: float) -> dict[str, Any]:
    service.larmor("resume", job_id, "--until", until, "--wait")
    return service.wait(job_id, "succeeded")


def growth_rate(summary: dict[str, Any]) -> float:
    return summary["eigenvalues"][0]["growthRate"]


def test_a_job_without_checkpoints_starts_again_and_says_so(service, solve):
    job_id = service.submit(SHORT | {"RESTART_STEP": 0}, "--wait")
    directory = service.directory(job_id)
    before = rows_in(directory)
    assert "starts again from t = 0" in service.larmor("resume", job_id, "--until", 2).stdout
    answer = service.wait(job_id, "succeeded")["answer"]
    assert rows_in(directory / "earlier-001") == before
    assert growth_rate(answer) == pytest.approx(growth_rate(solve(SHORT, "--until", 2).summary))


@pytest.mark.parametrize(("restart_step", "kept_in"), [(0, "earlier-001"), (1000, "")])
def test_an_extension_that_is_killed_keeps_the_finished_rows(service, restart_step, kept_in):
    job_id = service.submit(ENDLESS | {"RESTART_STEP": restart_step}, "--until", 0.01, "--wait")
    directory = service.directory(job_id)
    before, answer = rows_in(directory), service.get(job_id)["answer"]
    service.larmor("resume", job_id, "--until", 10_000)
    wait_until(lambda: len(service.run(job_id).events_of("started")) == 2)
    os.kill(*service.processes(job_id, "larmor-solve"), signal.SIGKILL)
    wait_until(lambda: len(service.run(job_id).events_of("started")) == 3)
    service.larmor("cancel", job_id)
    for name, now in rows_in(directory / kept_in).items():
        assert now.startswith(before[name]), name
    assert service.get(job_id)["lastAnswer"] == answer
    assert len(list(directory.glob("earlier-*"))) == bool(kept_in)


def test_an_attempt_with_no_step_to_take_keeps_the_answer(service):
    job_id = service.submit(SHORT, "--wait")
    before, files = service.get(job_id), results_in(service.directory(job_id))
    after = extend(service, job_id, 1.001)
    assert len(service.run(job_id).events_of("started")) == 1
    assert results_in(service.directory(job_id)) == files
    assert (after["outcome"], after["answer"]) == (before["outcome"], before["answer"])
    assert after["progress"]["summary"] == before["progress"]["summary"]
    assert "restarts" not in after


def test_a_solver_killed_after_its_last_checkpoint_has_finished(service, larmor):
    job_id = service.submit(SHORT, "--wait")
    directory = service.directory(job_id)
    larmor("run", directory, "--until", 2)
    summary = json.loads((directory / "summary.json").read_text())
    (directory / "summary.json").unlink()
    events = (directory / "events.jsonl").read_text().splitlines(keepends=True)
    (directory / "events.jsonl").write_text("".join(events[:-1]))

    job = extend(service, job_id, 2)
    assert len(service.run(job_id).events_of("started")) == 2
    assert job["outcome"] == job["answer"]["outcome"] == "OUTCOME_COMPLETED"
    assert growth_rate(job["answer"]) == pytest.approx(growth_rate(summary))
    assert job["progress"]["simulatedTime"] == pytest.approx(2)


def test_a_deck_edited_in_the_run_directory_gets_no_other_plasmas_answer(service):
    job_id = service.submit(SHORT, "--wait")
    with (service.directory(job_id) / "input.cgyro").open("a") as deck:
        deck.write("DLNTDR_1=4\n")
    refused = service.larmor("resume", job_id, "--until", 1.001, "--wait", check=False)
    assert (refused.returncode, "DLNTDR_1" in refused.stderr) == (2, True)
    assert "answer" not in service.get(job_id)

    extend(service, job_id, 2)
    (listed,) = service.call("JobService/ListJobs")["jobs"]
    last = listed["answer"]["stretches"][-1]
    assert (last["startTime"], last["changes"][0]["key"]) == (pytest.approx(1), "DLNTDR_1")
