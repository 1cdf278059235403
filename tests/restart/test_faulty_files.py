"""A file system that loses writes or remembers names, with no error. tests/nfs has a real one."""

import os
import subprocess
from pathlib import Path

import pytest
from restart_support import RESTART, SHEARED, SIDECAR, TAG, assert_same_results, contents

from support import assert_same_to_rounding
from support.solver import MPIRUN, execute

CHECKPOINT = (RESTART, SIDECAR, TAG)
FAULTS = {
    "lost record": "it fails its checksum",
    "flipped bit": "it fails its checksum",
    "lost header": "its header is not the one that was written",
    "cut short": "bytes",
}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """Gives the words before a command that meets a fault."""
    library = tmp_path_factory.mktemp("faulty") / "faulty_files.so"
    source = Path(__file__).with_name("faulty_files.cpp")
    compiler = os.environ.get("CXX", "g++")
    subprocess.run([compiler, "-std=c++17", "-shared", "-fPIC", source, "-o", library], check=True)
    sanitizer = f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0"

    def words(fault, name, formerly=""):
        settings = [f"FAULT={fault}", f"FAULTY={name}", f"FORMERLY={formerly}"]
        return ["env", f"LD_PRELOAD={library}", sanitizer, *settings]

    return words


@pytest.fixture(scope="module")
def whole(solve):
    return solve(SHEARED, "--until", 0.3)


def on_two_ranks(solve, directory, second_rank, *args):
    command = solve.command(directory, "--until", 0.3, *args)
    words = [*MPIRUN, "-n", "1", *command, ":", "-n", "1", *second_rank, *command]
    return execute(words, directory, {"OMP_NUM_THREADS": "1"})


def assert_refused(run, name, fault):
    assert run.returncode == 4
    assert f"did not keep what was written to {run.directory / name}.part" in run.stderr
    assert FAULTS[fault] in run.finished["message"]
    assert list(run.directory.glob("*.part")) == []


@pytest.mark.parametrize("name", [RESTART, SIDECAR])
@pytest.mark.parametrize("fault", FAULTS)
def test_checkpoint_that_is_not_whole_is_not_committed(solve, faulty, whole, fault, name):
    directory = solve(SHEARED, "--until", 0.2).directory
    before = contents(directory)
    command = [*faulty(fault, f"{name}.part"), *solve.command(directory, "--until", 0.3)]
    assert_refused(execute(command, directory), name, fault)
    assert all(contents(directory)[kept] == before[kept] for kept in CHECKPOINT)

    run = solve.again(directory, "--until", 0.3)
    assert run.events_of("started")[-1]["startTime"] == pytest.approx(0.2)
    assert_same_results(run, whole)


@pytest.mark.parametrize(("mode", "suffixes"), [(1, []), (2, [""]), (3, [""]), (4, ["", ".old"])])
def test_each_mode_keeps_what_it_promises_while_writing(solve, faulty, mode, suffixes):
    directory = solve(SHEARED | {"RESTART_PRESERVATION_MODE": mode}, "--until", 0.2).directory
    before = contents(directory)
    command = [*faulty("lost record", f"{RESTART}.part"), *solve.command(directory, "--until", 0.3)]
    assert_refused(execute(command, directory), RESTART, "lost record")
    kept = {name: data for name, data in contents(directory).items() if ".restart" in name}
    names = [name + suffix for name in (RESTART, SIDECAR) for suffix in suffixes]
    assert kept == {name: before[name] for name in names}


@pytest.mark.parametrize("grid", ["2x1", "1x2"])
def test_record_that_another_rank_loses_is_noticed(solve, faulty, grid):
    directory = solve(SHEARED, "--until", 0.2).directory
    before = contents(directory)
    run = on_two_ranks(solve, directory, faulty("lost record", f"{RESTART}.part"), "--grid", grid)
    assert_refused(run, RESTART, "lost record")
    assert all(contents(directory)[kept] == before[kept] for kept in CHECKPOINT)


@pytest.mark.parametrize(
    ("name", "formerly"),
    [
        (f"{RESTART}.part", RESTART),
        (f"{SIDECAR}.part", SIDECAR),
        (f"{RESTART}.part", "nothing"),
        (RESTART, f"{RESTART}.old"),
        (SIDECAR, f"{SIDECAR}.old"),
        (RESTART, "nothing"),
    ],
)
def test_rank_with_a_stale_name_waits_for_the_right_file(solve, faulty, whole, name, formerly):
    directory = solve(SHEARED, "--until", 0.2).directory
    before = contents(directory)
    run = on_two_ranks(solve, directory, faulty("stale name", name, formerly), "--grid", "1x2")
    assert (run.returncode, run.stdout.count("fault\n")) == (0, 3)
    assert "warning" not in run.stderr
    assert run.events_of("started")[-1]["startTime"] == pytest.approx(0.2)
    assert all(contents(directory)[f"{kept}.old"] == before[kept] for kept in CHECKPOINT)
    assert_same_to_rounding(run, whole)


@pytest.mark.parametrize("grid", ["4x1", "2x2"])
def test_nodes_that_take_turns_write_one_checkpoint(solve, grid):
    deck = SHEARED | {"EXCH_FLAG": 1}
    directory = solve.on_nodes(1, 2, 1)(deck, "--until", 0.2, "--grid", grid).directory
    run = solve.again(directory, "--until", 0.3)
    assert "warning" not in run.stderr
    assert_same_to_rounding(run, solve(deck, "--until", 0.3))
