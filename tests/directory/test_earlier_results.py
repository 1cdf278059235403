"""No finished row is lost, unless --overwrite asks for that."""

import pytest
from directory_support import (
    CHECKPOINT,
    MODE,
    foresee,
    remove_checkpoint,
    snapshot,
    summarize,
)

from support import NEVER, Attempt, Run


def output(directory):
    files = (path for path in directory.glob("*.cgyro.*") if "restart" not in path.name)
    return {path.name: path.read_bytes() for path in files if ".tag" not in path.name}


@pytest.mark.parametrize(
    "lose", [remove_checkpoint, lambda directory: (directory / "out.cgyro.tag").unlink()]
)
def test_a_new_start_moves_the_results_whole(solve, lose):
    first = solve(MODE, "--set", "KY=0.4")
    directory, summary, files = first.directory, first.summary, output(first.directory)
    lose(directory)
    (directory / "out.cgyro.time.mine").write_text("a user's own")
    course = foresee(solve, directory, "--until", 4)[0]["course"]
    assert (course["beginning"], course["earlierFolder"]) == (
        "BEGINNING_START_AGAIN",
        "earlier-001",
    )

    run = solve.again(directory, "--until", 4, "--set", "KY=0.5")
    assert "earlier-001" in run.stderr
    assert list(run.times) == [2, 4]
    assert run.text("out.cgyro.time.mine") == "a user's own"
    earlier = Run(directory / "earlier-001")
    assert output(earlier.directory) == files
    assert earlier.summary == summary
    assert summarize(solve, earlier.directory)["answer"] == summary["answer"]
    assert solve(earlier.text("input.cgyro")).summary["answer"] == summary["answer"]


def test_a_loop_over_a_key_with_no_checkpoints_keeps_every_answer(solve):
    directory = solve.prepare(MODE | {"RESTART_STEP": 0})
    for ky in (0.2, 0.3, 0.4):
        run = solve.again(directory, "--until", 40, "--set", f"KY={ky}")
    runs = [Run(directory / "earlier-001"), Run(directory / "earlier-002"), run]
    assert [run.summary["parameters"]["KY"] for run in runs] == [0.2, 0.3, 0.4]
    rates = [run.summary["eigenvalues"][0]["growthRate"] for run in runs]
    assert rates == pytest.approx([0.0677, 0.0967, 0.1067], rel=0.01)


def test_a_test_of_the_deck_leaves_results_that_have_no_checkpoint(solve):
    directory = solve(MODE, "--until", 10).directory
    remove_checkpoint(directory)
    before = snapshot(directory)
    solve.again(directory, "--set", "MAX_TIME=0")
    assert snapshot(directory) == before


def test_finished_rows_beyond_the_checkpoint_are_copied_before_they_are_cut(solve):
    directory = solve(MODE, "--until", 10).directory
    files = output(solve.again(directory, "--until", 20, "--set", "RESTART_STEP=0").directory)
    assert output(solve.again(directory, "--until", 16).directory) == files
    assert solve.again(directory, "--set", "MAX_TIME=4").times[-1] == 14
    assert output(directory / "earlier-001") == files


@pytest.mark.parametrize("restart_step", [2, 10**6])
def test_a_killed_runs_last_rows_are_simply_computed_again(solve, restart_step):
    directory = solve.prepare(MODE | {"FREQ_TOL": 0, "RESTART_STEP": restart_step})
    with Attempt(solve.command(directory, "--until", NEVER), directory) as attempt:
        attempt.wait_for("report", 3)
    solve.again(directory, "--until", Run(directory).times[-1] + 4)
    assert list(directory.glob("earlier-*")) == []


def test_start_again_keeps_the_old_run_and_lets_it_go_on(solve):
    directory = solve(MODE, "--until", 10, "--set", "KY=0.4").directory
    run = solve.again(directory, "--until", 4, "--start-again", "--set", "N_THETA=8")
    assert (len(run.times), run.summary["keptSettings"]) == (2, {"N_THETA": 8})
    assert all((directory / "earlier-001" / name).exists() for name in CHECKPOINT)
    resumed = solve.again(directory / "earlier-001", "--until", 20)
    assert resumed.checksums.tolist() == solve(MODE | {"KY": 0.4}, "--until", 20).checksums.tolist()


def test_overwrite_deletes_the_results_and_nothing_else(solve):
    directory = solve(MODE | {"MOMENT_PRINT_FLAG": 0}, "--set", "MOMENT_PRINT_FLAG=1").directory
    (directory / "notes.txt").write_text("mine")
    run = solve.again(directory, "--until", 4, "--overwrite")
    fresh = solve(MODE, "--until", 4)
    assert run.summary == fresh.summary
    names = [{path.name for path in folder.iterdir()} for folder in (directory, fresh.directory)]
    assert names[0] == names[1] | {"notes.txt"}


@pytest.mark.parametrize("flag", ["--overwrite", "--start-again"])
def test_a_refused_deck_loses_nothing_to_a_new_start(solve, flag):
    directory = solve(MODE, "--until", 4).directory
    before = snapshot(directory)
    assert solve.again(directory, flag, "--set", "N_XI=7", check=False).returncode == 2
    assert snapshot(directory) == before


def test_a_move_that_was_cut_off_is_completed(solve):
    directory = solve(MODE | {"RESTART_STEP": 0}, "--until", 10).directory
    files = output(directory)
    (directory / ".larmor.moving").mkdir()
    for name in ["out.cgyro.time", "bin.cgyro.phib"]:
        (directory / name).rename(directory / ".larmor.moving" / name)
    assert list(solve.again(directory, "--until", 4).times) == [2, 4]
    assert output(directory / "earlier-001") == files


def test_check_foresees_a_start_and_a_run_that_is_over(solve):
    directory = solve.prepare(MODE)
    assert foresee(solve, directory)[0]["course"]["beginning"] == "BEGINNING_START"
    solve.again(directory, "--until", 4)
    before = snapshot(directory)
    assert foresee(solve, directory, "--until", 4)[0]["course"]["beginning"] == "BEGINNING_NO_STEP"
    assert "goes on from t = 4 to 304" in solve.again(directory, "--check").stdout
    assert foresee(solve, directory, "--set", "N_XI=4")[1] == 2
    assert foresee(solve, directory, "--set", "N_XI=4", "--start-again")[1] == 0
    assert snapshot(directory) == before


@pytest.mark.parametrize(
    ("change", "key"),
    [({"MAX_TIME": 1}, "MAX_TIME"), ({"DELTA_T_METHOD": 0, "DELTA_T": 2}, "DELTA_T")],
)
def test_check_warns_of_a_run_that_can_give_no_row(solve, change, key):
    def warned(deck):
        findings = foresee(solve, solve.prepare(deck))[0]["findings"]
        return [found["key"] for found in findings if found["severity"] == "SEVERITY_WARNING"]

    assert (warned(MODE), warned(MODE | change)) == ([], [key])
