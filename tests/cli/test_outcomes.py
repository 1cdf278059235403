"""The exit status, the last event and the console tell the same story."""

import re
import resource
import subprocess

import numpy as np
import pytest

from support import LINEAR, NONLINEAR, Run, deck_text


def assert_failure(run, status, outcome):
    assert run.returncode == status
    assert run.finished["exitStatus"] == status
    assert run.finished["outcome"] == outcome
    assert run.finished["message"] in run.stderr


def cgyro_files(run):
    return {path.name for path in run.directory.glob("*.cgyro.*")}


@pytest.mark.parametrize(
    ("deck", "outcome", "exit_line"),
    [
        (NONLINEAR, "OUTCOME_COMPLETED", "Normal"),
        (LINEAR, "OUTCOME_COMPLETED", "Linear terminated at max time"),
        (LINEAR | {"MAX_TIME": 100, "FREQ_TOL": 0.05}, "OUTCOME_CONVERGED", "Linear converged"),
    ],
    ids=["nonlinear", "unconverged", "converged"],
)
def test_a_finished_run_exits_0(solve, deck, outcome, exit_line):
    run = solve(deck)
    assert run.finished["exitStatus"] == 0
    assert run.finished["outcome"] == outcome
    assert run.finished["message"] in run.stdout
    assert run.text("out.cgyro.info").endswith(f"EXIT: (CGYRO) {exit_line}\n")
    assert (run.times[-1] < deck["MAX_TIME"]) == (outcome == "OUTCOME_CONVERGED")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("N_RADAIL=8", "N_RADIAL"),
        ("DELTA_T=fast", "DELTA_T"),
        ("DELTA_T=-0.01", "DELTA_T"),
        ("N_XI=7", "N_XI"),
        ("COLLISION_MODEL=3", "COLLISION_MODEL"),
        ("COLLISION_TEST_MODE=1", "COLLISION_TEST_MODE"),
        ("PROFILE_MODEL=2", "input.gacode"),
    ],
)
def test_a_bad_deck_exits_2_and_names_the_cause(solve, line, named):
    run = solve(deck_text(LINEAR) + line + "\n", check=False)
    assert_failure(run, 2, "OUTCOME_BAD_INPUT")
    assert named in run.stderr
    assert cgyro_files(run) == set()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_deck_saved_on_windows_gives_the_same_answer(solve, encoding):
    directory = solve.prepare("")
    text = "\ufeff" + deck_text(LINEAR) + "# θ 🙂\n"
    (directory / "input.cgyro").write_text(text, encoding=encoding, newline="\r\n")
    assert solve.again(directory).summary == solve(LINEAR).summary


def test_a_directory_without_a_deck_exits_2(solve, tmp_path):
    run = solve.again(tmp_path, check=False)
    assert_failure(run, 2, "OUTCOME_BAD_INPUT")
    assert "input.cgyro" in run.stderr


def test_a_bad_deck_leaves_earlier_results_alone(solve):
    first = solve(LINEAR)
    before = {path: path.read_bytes() for path in first.directory.glob("*.cgyro.*")}
    assert solve.again(first.directory, "--set", "N_XI=0", check=False).returncode == 2
    assert {path: path.read_bytes() for path in first.directory.glob("*.cgyro.*")} == before


@pytest.mark.parametrize("deck", [LINEAR, NONLINEAR], ids=["linear", "nonlinear"])
def test_a_blow_up_exits_3_and_its_advice_works(solve, deck):
    run = solve(deck | {"DELTA_T": 1.0, "MAX_TIME": 200, "PRINT_STEP": 1}, check=False)
    assert_failure(run, 3, "OUTCOME_NUMERICAL_FAILURE")
    assert "ERROR: (CGYRO)" in run.text("out.cgyro.info")
    assert np.isfinite(run.checksums).all()

    limit = float(re.search(r"DELTA_T=1 is above .* about ([\d.]+)", run.stderr)[1])
    assert solve(deck | {"DELTA_T": limit / 4, "MAX_TIME": 10 * limit}).returncode == 0


def test_a_blow_up_between_outputs_is_caught(solve):
    run = solve(LINEAR | {"DELTA_T": 1.0, "MAX_TIME": 50, "PRINT_STEP": 1000}, check=False)
    assert_failure(run, 3, "OUTCOME_NUMERICAL_FAILURE")


def test_a_deck_too_large_for_memory_is_refused_before_set_up(solve):
    # One copy of this state is 2 TiB.
    huge = {"N_RADIAL": 4096, "N_TOROIDAL": 256, "N_THETA": 64, "N_ENERGY": 16, "N_XI": 64}
    run = solve(NONLINEAR | huge, check=False)
    assert_failure(run, 4, "OUTCOME_NO_RESOURCES")
    assert re.search(r"needs [\d.]+ [GT]iB of memory.* has [\d.]+ [MGT]iB", run.stderr)
    assert cgyro_files(run) == set()


def test_output_that_outgrows_its_space_exits_4_and_keeps_whole_rows(solve):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16000, 16000))

    # A row of each moment is 6144 bytes, so the third does not fit.
    directory = solve.prepare(NONLINEAR | {"MOMENT_PRINT_FLAG": 1, "THETA_PLOT": 8})
    done = subprocess.run(
        solve.command(directory), preexec_fn=limit_files, capture_output=True, text=True
    )
    run = Run(directory, done.returncode, done.stdout, done.stderr)
    assert_failure(run, 4, "OUTCOME_NO_RESOURCES")
    assert "bin.cgyro.kxky_n: File too large" in run.stderr
    assert len(run.times) == len(run.fluxes) == len(run.moment("n")) == 2


def test_a_full_disk_under_the_event_log_exits_4(solve):
    directory = solve.prepare(LINEAR)
    (directory / "events.jsonl").symlink_to("/dev/full")
    run = solve.again(directory, check=False)
    assert run.returncode == 4
    assert "events.jsonl: No space left on device" in run.stderr


def test_an_unwritable_file_exits_4(solve):
    # Permissions would not stop root, but a directory in the file's place does.
    directory = solve.prepare(LINEAR)
    (directory / "out.cgyro.prec").mkdir()
    run = solve.again(directory, check=False)
    assert_failure(run, 4, "OUTCOME_NO_RESOURCES")
    assert "out.cgyro.prec" in run.stderr


def test_silent_flag_writes_only_the_events_and_the_checkpoint(solve):
    silent = solve(NONLINEAR | {"SILENT_FLAG": 1})
    assert cgyro_files(silent) == {"bin.cgyro.restart", "out.cgyro.tag"}
    checksums = [report["checksum"] for report in silent.events_of("report")]
    np.testing.assert_allclose(checksums, solve(NONLINEAR).checksums, rtol=1e-10)
