"""Scans in the cluster, whose small points share a pod."""

import json
from pathlib import Path
from typing import Any

import pytest
from cluster_support import (
    ENDLESS,
    RUNS,
    Service,
    assert_resumed_where_signalled,
    kubectl,
    objects,
    pods_of,
    steps_taken,
    wait_for_steps,
    wait_until,
)

from support import LINEAR, Run
from support.solver import Solver

# With FREQ_TOL=0 it never ends. It has ENDLESS's checkpoints.
PACED = LINEAR | {key: ENDLESS[key] for key in ("PRINT_STEP", "RESTART_STEP", "MAX_TIME")}
PACED |= {"DELTA_T": 0.0001, "DLNTDR_1": 0.5, "DLNTDR_2": 0.5}


def points(larmor: Service, scan_id: str) -> list[dict[str, Any]]:
    return list(json.loads(larmor("get", scan_id, "--json"))["points"])


def jobs_of(larmor: Service, scan_id: str) -> list[str]:
    return [point["job"].removeprefix("jobs/") for point in points(larmor, scan_id)]


def hosts_of(job_id: str) -> list[str]:
    return [started["hosts"][0] for started in Run(RUNS / job_id).events_of("started")]


def test_ten_points_share_one_pod_and_one_that_fails_spoils_nothing(
    larmor: Service, solve: Solver, tmp_path: Path
) -> None:
    axes = ["--vary", "KY=0.1:1:10", "--with", "DELTA_T=0.02,0.02,1" + ",0.02" * 7]
    deck = LINEAR | {"PRINT_STEP": 2, "RESTART_STEP": 0, "MAX_TIME": 4}
    scan_id = larmor.submit(solve.prepare(deck), "--backend=cpu", *axes)
    assert "9 unconverged, 1 failed" in larmor("watch", scan_id, status=3)

    hosts = {host for job_id in jobs_of(larmor, scan_id) for host in hosts_of(job_id)}
    assert len(hosts) == 1
    assert hosts.pop().startswith("larmor-pack-")
    wait_until(lambda: objects("mpijobs") == [])

    larmor("download", scan_id, tmp_path)
    last = json.loads((tmp_path / "table.json").read_text())["rows"][-1]
    (alone,) = solve(deck | {"KY": 1}).summary["eigenvalues"]
    assert last["frequency"] == pytest.approx(alone["frequency"], rel=1e-5)


def test_a_point_is_cancelled_alone_and_a_deleted_pod_loses_no_step(
    larmor: Service, solve: Solver
) -> None:
    axes = ["--vary", "KY=0.1:0.5:5", "--with", "FREQ_TOL=1e9,0,0,0,1e9"]
    scan_id = larmor.submit(solve.prepare(PACED), "--backend=cpu", *axes)
    done, stopped, withdrawn, evicted, last = jobs_of(larmor, scan_id)
    wait_for_steps(stopped)
    larmor.wait_for_message(withdrawn, "waiting for its turn")
    larmor("cancel", withdrawn)
    larmor("cancel", stopped)
    assert Run(RUNS / stopped).events_of("finished")[0]["outcome"] == "OUTCOME_STOPPED"

    step = wait_for_steps(evicted)
    assert hosts_of(done) == hosts_of(stopped) == hosts_of(evicted)
    (mpijob,) = objects("mpijobs")
    kubectl("delete", "pod", "--wait=false", *pods_of(mpijob["metadata"]["name"]))
    wait_for_steps(evicted, attempts=2)
    assert_resumed_where_signalled(evicted, 1, step)

    kubectl("delete", "pod", "--selector=app.kubernetes.io/name=larmor")
    larmor.wait_until_it_answers()
    larmor("cancel", evicted)
    assert larmor.wait_for(last, "SUCCEEDED")["restarts"] == 0
    assert [len(steps_taken(job)) for job in (done, withdrawn, evicted, last)] == [1, 0, 2, 1]

    larmor("resume", scan_id)
    wait_for_steps(stopped, attempts=2)
    larmor("delete", "--force", scan_id)
    assert not any((RUNS / job).exists() for job in (done, stopped, withdrawn, evicted, last))
    wait_until(lambda: objects("mpijobs") == [])
