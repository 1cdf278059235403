"""Where the ranks are, and the refusal of a world that is not the one asked for."""

import json
import socket

import pytest
from parallel_support import ODD, benchmark, errors_of

from support.solver import MPIRUN, execute

# The launcher's own variables reach the process, but nothing that would let it join the others.
STRANGER = (
    'exec env -i PATH="$PATH" LD_LIBRARY_PATH="$LD_LIBRARY_PATH" LSAN_OPTIONS="$LSAN_OPTIONS" '
    "OMPI_COMM_WORLD_SIZE=$OMPI_COMM_WORLD_SIZE OMPI_COMM_WORLD_RANK=$OMPI_COMM_WORLD_RANK "
    'OMPI_MCA_ess_singleton_isolated=1 "$@"'
)


def assert_refused(run, *causes):
    assert run.returncode == 4
    assert [list(event)[-1] for event in run.events] == ["finished"]
    assert run.finished["outcome"] == "OUTCOME_NO_RESOURCES"
    for cause in causes:
        assert cause in errors_of(run)[0]
        assert cause in run.finished["message"]
    assert list(run.directory.glob("*.cgyro.*")) == []


@pytest.mark.parametrize("ranks", [1, 2])
def test_one_node_has_no_network(solve, ranks):
    run = solve.on(ranks)(ODD, "--expect-ranks", ranks, "--expect-nodes", 1)
    (started,) = run.events_of("started")
    assert (started["hosts"], started["ranksPerHost"]) == ([socket.gethostname()], [ranks])
    assert started["network"] == ""
    assert "TCP" not in run.stderr


def test_made_up_nodes_share_no_folder_of_open_mpi(solve, tmp_path):
    launcher = solve.on_nodes(1, 1).launcher
    run = execute([*launcher, "printenv", "OMPI_MCA_orte_top_session_dir"], tmp_path)
    assert (run.returncode, len(set(run.stdout.splitlines()))) == (0, 2)


def test_nodes_that_talk_over_tcp_get_a_warning(solve):
    run = solve.on_nodes(2, 1)(ODD, "--expect-ranks", 3, "--expect-nodes", 2)
    (started,) = run.events_of("started")
    assert (started["nodes"], started["ranksPerHost"], started["network"]) == (2, [2, 1], "tcp")
    assert started["hosts"] == [socket.gethostname()] * 2
    (notice,) = (each for each in run.events_of("notice") if "plain TCP" in each["message"])
    assert notice["warning"]
    assert run.stderr.count("plain TCP") == 1


def test_the_benchmark_names_the_network(solve, tmp_path):
    flags = ["--megabytes", "0.01", "--json", "--expect-nodes", "2"]
    run = benchmark(solve.on_nodes(1, 1), tmp_path, *flags)
    answer = json.loads(run.stdout)
    assert (answer["ranksPerHost"], answer["network"]) == ([1, 1], "tcp")
    assert {sample["offNodeShare"] for sample in answer["samples"]} == {1}
    assert "plain TCP" in run.stderr


def test_ranks_that_all_land_on_one_node_are_refused(solve):
    run = solve.on(2)(ODD, "--expect-ranks", 2, "--expect-nodes", 2, check=False)
    assert_refused(run, f"2 on {socket.gethostname()}", "host file")
    assert len(errors_of(run)) == 1


@pytest.mark.parametrize(("ranks", "cause"), [(1, "use mpirun"), (2, "-n")])
def test_too_few_ranks_are_refused(solve, ranks, cause):
    run = solve.on(ranks)(ODD, "--expect-ranks", 3, check=False)
    assert_refused(run, f"finds {ranks} rank", cause)


@pytest.mark.parametrize("flags", [[], ["--expect-ranks", 2]], ids=["unasked", "asked"])
def test_ranks_that_each_find_themselves_alone_are_refused(solve, flags):
    directory = solve.prepare(ODD)
    command = [*MPIRUN, "-n", "2", "sh", "-c", STRANGER, "sh", *solve.command(directory, *flags)]
    run = execute(command, directory)
    assert run.returncode == 4
    assert "started 2 processes" in errors_of(run)[0]
    assert list(directory.glob("*.cgyro.*")) == []


def test_tasks_of_one_launcher_can_be_separate_runs(solve):
    task = {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
    assert_refused(solve(ODD, env=task, check=False), "SLURM_STEP_NUM_TASKS", "--expect-ranks 1")
    assert solve(ODD, "--expect-ranks", 1, env=task).finished["exitStatus"] == 0


def test_only_the_first_of_the_lone_processes_writes_an_event(solve):
    run = solve(ODD, env={"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "1"}, check=False)
    assert run.returncode == 4
    assert [path.name for path in run.directory.iterdir()] == ["input.cgyro"]


def test_a_refusal_leaves_the_log_of_a_running_solver_alone(solve):
    directory = solve.prepare(ODD)
    command = [
        "flock",
        str(directory / "larmor.lock"),
        *solve.command(directory, "--expect-ranks", 2),
    ]
    run = execute(command, directory)
    assert run.returncode == 4
    assert "--expect-ranks is 2" in run.stderr
    assert not (directory / "events.jsonl").exists()


@pytest.mark.parametrize("flag", ["--expect-ranks", "--expect-nodes"])
def test_the_benchmark_refuses_the_wrong_world(solve, tmp_path, flag):
    run = benchmark(solve.on(2), tmp_path, flag, "3")
    assert (run.returncode, run.stdout) == (4, "")
    (error,) = errors_of(run)
    assert f"{flag} is 3" in error
