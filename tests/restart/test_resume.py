"""Runs that are ended and taken up again."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from restart_support import (
    DECKS,
    PLAIN,
    RESTART,
    SHEARED,
    SIDECAR,
    TAG,
    as_if_from_cgyro,
    assert_same_results,
    contents,
    results,
)

from support import FAST_WAVES, LINEAR


@pytest.mark.parametrize("name", DECKS)
def test_resumed_run_equals_uninterrupted_one(solve, name):
    directory = solve.prepare(DECKS[name])
    # Before any step, on a print step, and one and two steps before the next.
    for end in (0, 0.1, 0.14, 0.23, 0.4):
        run = solve.again(directory, "--until", end)
    starts = [started["startTime"] for started in run.events_of("started")]
    assert starts == pytest.approx([0, 0, 0.1, 0.14, 0.23])
    assert_same_results(run, solve(DECKS[name]))


@pytest.mark.parametrize("name", ["exchange", "hammett", "single-precision", "linear"])
def test_resumed_run_with_automatic_steps_equals_uninterrupted_one(solve, name):
    deck = DECKS[name] | {"AUTO_STEP_FLAG": 1, "MASS_2": 0.0003, "PRINT_STEP": 60, "MAX_TIME": 1.8}
    directory = solve.prepare(deck)
    # Within a stride, on a row, and among the single steps before one, which go on to it.
    for end in (0.1, 0.6, 1.14, 1.8):
        run = solve.again(directory, "--until", end)
    assert run.times == pytest.approx([0.6, 1.2, 1.8])
    assert_same_results(run, solve(deck))


def test_resumed_run_remembers_the_waves_that_shortened_its_automatic_steps(solve):
    directory = solve.prepare(FAST_WAVES)
    for end in (36.4, 36.8, 37, 37.3, 37.6, 38):
        run = solve.again(directory, "--until", end)
    assert_same_results(run, solve(FAST_WAVES))


def test_adaptive_deck_takes_substeps(solve):
    deck = DECKS["adaptive-shear"]
    assert solve(deck, "--until", 0.1).table("time")[-1, 3] < deck["DELTA_T"]


def test_max_time_counts_from_the_end_of_a_finished_run(solve):
    twice = solve.again(solve(PLAIN | {"MAX_TIME": 0.2}).directory)
    assert_same_results(twice, solve(PLAIN))


@pytest.mark.parametrize("end", [0.2, 0.1])
def test_until_is_safe_to_repeat(solve, end):
    directory = solve(PLAIN, "--until", 0.2).directory
    before = results(directory)
    assert solve.again(directory, "--until", end).finished["outcome"] == "OUTCOME_COMPLETED"
    assert results(directory) == before


def test_converged_run_goes_on_only_with_a_new_tolerance(solve):
    first = solve(LINEAR | {"FREQ_TOL": 0.5}, "--until", 100)
    before = results(first.directory)
    rows = len(first.times)
    assert solve.again(first.directory, "--until", 100).finished["outcome"] == "OUTCOME_CONVERGED"
    assert results(first.directory) == before
    assert len(solve.again(first.directory, "--until", 100, "--set", "FREQ_TOL=0.05").times) > rows


@pytest.mark.parametrize("end", ["-1", "nan", "inf", "1e300", "soon"])
def test_impossible_until_is_refused(solve, end):
    assert solve(PLAIN, f"--until={end}", check=False).returncode == 2


def test_checkpoints_are_periodic_and_the_last_is_in_no_step(solve):
    run = solve(PLAIN)
    assert [saved["step"] for saved in run.events_of("checkpoint")] == [10, 20, 30, 40]
    only_last = solve(PLAIN | {"RESTART_STEP": 8})
    assert [saved["step"] for saved in only_last.events_of("checkpoint")] == [40]
    phases = [phase for steps in only_last.events_of("steps") for phase in steps["phases"]]
    assert "linear" in {phase["phase"] for phase in phases}
    assert "checkpoint" not in {phase["phase"] for phase in phases}


def test_run_with_no_checkpoints_starts_afresh(solve):
    run = solve(PLAIN | {"RESTART_STEP": 0})
    before = results(run.directory)
    assert not {RESTART, SIDECAR, TAG} & contents(run.directory).keys()
    assert results(solve.again(run.directory).directory) == before


@pytest.mark.parametrize(("mode", "keeps"), [(1, False), (2, False), (3, True), (4, True)])
def test_preservation_mode_decides_whether_the_previous_is_kept(solve, mode, keeps):
    files = contents(solve(PLAIN | {"RESTART_PRESERVATION_MODE": mode}).directory)
    assert {RESTART, SIDECAR, TAG} <= files.keys()
    assert [f"{name}.old" in files for name in (RESTART, SIDECAR, TAG)] == [keeps] * 3


def test_restart_file_with_no_tag_is_a_warm_start(solve):
    whole = solve(PLAIN)
    directory = solve(PLAIN, "--until", 0.2).directory
    (directory / TAG).unlink()
    warm = solve.again(directory, "--until", 0.2)
    assert warm.times == pytest.approx(whole.times[:4])
    assert warm.checksums == pytest.approx(whole.checksums[4:], rel=1e-11)


def test_sidecar_is_stale_once_cgyro_has_gone_on(solve):
    directory = solve(SHEARED, "--until", 0.1).directory
    sidecar = (directory / SIDECAR).read_bytes()
    solve.again(directory, "--until", 0.3)
    as_if_from_cgyro(directory)
    (directory / SIDECAR).write_bytes(sidecar)

    run = solve.again(directory, "--set", "MAX_TIME=0.1")
    assert "warning" not in run.stderr
    assert run.events_of("started")[-1]["startTime"] == pytest.approx(0.3)
    # The source's lag is lost, which is far less than the source's average would be.
    assert run.checksums == pytest.approx(solve(SHEARED).checksums, rel=1e-6)


def test_checkpoint_copied_without_its_output_goes_on(solve):
    whole = solve(PLAIN)
    source = solve(PLAIN, "--until", 0.2).directory
    directory = solve.prepare(PLAIN)
    for name in (RESTART, TAG):
        shutil.copy(source / name, directory)
    run = solve.again(directory, "--until", 0.4)
    assert "only 0 of the checkpoint's 4 rows" in run.stderr
    assert run.times == pytest.approx(whole.times[4:])
    assert run.checksums == pytest.approx(whole.checksums[4:], rel=1e-11)


@pytest.mark.parametrize(
    ("change", "times"),
    [
        ("DELTA_T=0.005", [0.05, 0.1, 0.145, 0.17, 0.195]),
        ("PRINT_STEP=4", [0.05, 0.1, 0.14, 0.18]),
        ("PRINT_STEP=1", [0.05, 0.1, *np.linspace(0.13, 0.2, 8)]),
    ],
)
def test_new_step_or_print_interval(solve, change, times):
    run = solve.again(solve(PLAIN, "--until", 0.12).directory, "--until", 0.2, "--set", change)
    assert run.times == pytest.approx(times)
    dense = solve(PLAIN | {"DELTA_T": 0.005, "PRINT_STEP": 1}, "--until", 0.2)
    assert run.checksums == pytest.approx(np.interp(times, dense.times, dense.checksums), rel=0.02)


@pytest.mark.parametrize(("before", "after"), [(0.4, 0), (0, 0.4)])
def test_shear_turned_off_or_on(solve, before, after):
    directory = solve(PLAIN | {"GAMMA_E": before}, "--until", 0.2).directory
    run = solve.again(directory, "--until", 0.4, "--set", f"GAMMA_E={after}")
    assert len(run.times) == 8
    state = np.fromfile(directory / RESTART, complex)[1024:]
    spare_mode = state.reshape(4, -1, 12, 8)[0, :, 6]
    assert spare_mode.any() == (after != 0)


def test_file_turned_on_later_keeps_its_rows_aligned(solve):
    directory = solve(PLAIN, "--until", 0.2).directory
    run = solve.again(directory, "--until", 0.4, "--set", "MOMENT_PRINT_FLAG=1")
    assert "bin.cgyro.kxky_n lacked 4" in run.stderr
    assert not run.moment("n")[:4].any()
    assert np.array_equal(run.moment("n")[4:], solve(DECKS["rk4"]).moment("n")[4:])


@pytest.mark.parametrize("from_cgyro", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("N_XI=8", "N_XI is 6 there and 8 in the deck"),
        ("N_FIELD=1", "N_FIELD was 2"),
        ("HIPREC_FLAG=0", "HIPREC_FLAG was 1"),
        ("THETA_PLOT=2", "THETA_PLOT was 1"),
        ("EXCH_FLAG=1", "EXCH_FLAG was 0"),
    ],
)
def test_change_that_cannot_be_continued_is_refused(solve, change, message, from_cgyro):
    directory = solve(PLAIN, "--until", 0.1).directory
    if from_cgyro:
        as_if_from_cgyro(directory)
    before = contents(directory)
    run = solve.again(directory, "--set", change, check=False)
    assert run.returncode == 2
    assert message in run.stderr
    assert contents(directory) == before


@pytest.mark.parametrize(
    ("version", "order", "modes", "velocities"),
    [(3, 1, 2, 12), (3, 2, 4, 16), (2, 1, 1, 48), (2, 2, 2, 24)],
)
def test_cgyro_layouts_are_read(solve, version, order, modes, velocities):
    directories = [solve(SHEARED, "--until", 0.1).directory for _ in range(2)]
    for directory in directories:
        as_if_from_cgyro(directory)
    path = directories[0] / RESTART
    header = np.fromfile(path, np.int32, 4096)
    state = np.fromfile(path, complex)[1024:].reshape(4, 2, 4 * 6, -1)
    if order == 1:
        state = state.swapaxes(1, 2)
    blocks = state.reshape(4 // modes, modes, 48 // velocities, velocities, -1).swapaxes(1, 2)
    if version == 3:
        header[8:11] = order, modes, velocities
    else:
        header[:2] = (140906808, 140916753)[order - 1], 2
        header[8:] = 0
    path.write_bytes(header.tobytes() + blocks.tobytes())
    assert_same_results(*(solve.again(directory, "--until", 0.2) for directory in directories))


def test_version_1_directory_opens(solve):
    """Never regenerate version-1/: it stands for the runs that users already have."""
    directory = solve.new_directory()
    shutil.copytree(Path(__file__).parent / "version-1", directory, dirs_exist_ok=True)
    run = solve.again(directory)
    warnings = [line for line in run.stderr.splitlines() if line.startswith("warning")]
    assert all(line.startswith("warning: input.cgyro:") for line in warnings)
    assert "has changed" not in run.stderr
    started = run.events_of("started")[-1]
    assert 0 < started["startTime"] < started["endTime"]
    whole = solve(run.text("input.cgyro"))
    assert run.times == pytest.approx(whole.times)
    assert run.fluxes == pytest.approx(whole.fluxes, rel=1e-8, abs=1e-12)
