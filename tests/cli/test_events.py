"""What events.jsonl promises its readers. test_schemas.py checks the format."""

import json

import pytest

from support import LINEAR, NONLINEAR

# 2003 steps: enough for several batches on most machines, and ending between two outputs.
LONG = LINEAR | {"MAX_TIME": 40.06, "PRINT_STEP": 250, "FREQ_TOL": 0}


@pytest.fixture(scope="module")
def long_run(solve):
    return solve(LONG)


def steps_of(run):
    return [
        step
        for batch in run.events_of("steps")
        for step in range(batch["firstStep"], batch["firstStep"] + batch["count"])
    ]


def assert_numbered_in_order(events):
    assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))


def test_a_run_is_framed_by_started_and_finished(solve):
    run = solve(NONLINEAR)
    events = [event for event in run.events if "notice" not in event]
    started = events[0]["started"]
    assert started["grid"] == {
        "radial": 12,
        "toroidal": 4,
        "theta": 8,
        "energy": 4,
        "xi": 6,
        "species": 2,
        "fields": 2,
    }
    assert (started["startTime"], started["endTime"]) == pytest.approx((0, 0.4))
    assert started["nonlinear"]
    assert run.events_of("finished") == [events[-1]["finished"]]
    assert {(event["version"], event["attempt"]) for event in events} == {(1, 1)}
    assert_numbered_in_order(run.events)


def test_each_step_is_in_exactly_one_steps_event(long_run):
    assert steps_of(long_run) == list(range(1, 2004))


def test_a_run_that_converges_early_accounts_for_its_steps(solve):
    run = solve(LINEAR | {"MAX_TIME": 100, "FREQ_TOL": 0.05})
    assert run.finished["outcome"] == "OUTCOME_CONVERGED"
    assert steps_of(run) == list(range(1, run.events_of("report")[-1]["step"] + 1))


def test_phases_sum_to_the_total(solve, long_run):
    batches = long_run.events_of("steps") + solve(NONLINEAR).events_of("steps")
    assert len(batches) >= 2
    for batch in batches:
        seconds = [phase["seconds"] for phase in batch["phases"]]
        assert min(seconds) >= 0
        # Each is rounded to a microsecond.
        assert sum(seconds) == pytest.approx(batch["seconds"], abs=1e-6 * len(seconds))
        assert batch["slowestSeconds"] <= batch["seconds"]
        assert batch["peakMemoryBytes"] > 0


def test_substeps_are_counted(solve, long_run):
    assert all(batch["substeps"] == batch["count"] for batch in long_run.events_of("steps"))
    strict = solve(NONLINEAR | {"DELTA_T_METHOD": 1, "ERROR_TOL": 1e-12}).events_of("steps")
    assert all(batch["substeps"] > batch["count"] for batch in strict)
    assert strict


def test_a_run_without_step_events_has_the_same_rows(solve):
    timed, untimed = solve(NONLINEAR), solve(NONLINEAR, "--no-step-events")
    assert untimed.events_of("steps") == []
    assert untimed.events_of("report") == timed.events_of("report") != []


def test_progress_follows_the_steps(long_run):
    batches = long_run.events_of("steps")
    for batch in batches:
        last = batch["firstStep"] + batch["count"] - 1
        assert batch["simulatedTime"] == pytest.approx(last * LONG["DELTA_T"])
        assert batch["progress"] == pytest.approx(last / 2003)
    assert batches[-1]["remainingSeconds"] == 0


def test_reports_hold_the_rows_of_the_output_files(solve):
    run = solve(NONLINEAR)
    reports = run.events_of("report")
    assert [report["step"] for report in reports] == [10, 20, 30, 40]
    assert [report["simulatedTime"] for report in reports] == pytest.approx(run.times)
    assert [report["checksum"] for report in reports] == pytest.approx(run.checksums, rel=1e-11)
    for kind, name in enumerate(["particle", "energy", "momentum"]):
        fluxes = [species[name] for species in reports[-1]["fluxes"]]
        assert fluxes == pytest.approx(run.fluxes[-1, :, :, kind].sum(axis=(0, 1)), rel=1e-4)


def test_a_remark_on_the_deck_is_a_notice(solve):
    run = solve(LINEAR | {"TOROIDALS_PER_PROC": 4})
    (notice,) = [n for n in run.events_of("notice") if "TOROIDALS_PER_PROC" in n["message"]]
    assert notice["message"] in run.stderr


def test_attempts_and_sequence_numbers_go_on_across_runs(solve):
    run = solve(LINEAR)
    first = run.text("events.jsonl")
    solve.again(run.directory, "--set", "N_XI=0", check=False)
    solve.again(run.directory)

    assert run.text("events.jsonl").startswith(first)
    assert_numbered_in_order(run.events)
    attempts = [event["attempt"] for event in run.events]
    assert attempts == sorted(attempts)
    assert [
        (event["attempt"], event["finished"]["exitStatus"])
        for event in run.events
        if "finished" in event
    ] == [(1, 0), (2, 2), (3, 0)]


@pytest.mark.parametrize("lost_bytes", [1, 20], ids=["only-the-newline", "mid-line"])
def test_a_torn_last_line_is_kept_and_costs_no_other_line(solve, lost_bytes):
    run = solve(LINEAR)
    torn = run.text("events.jsonl")[:-lost_bytes]
    (run.directory / "events.jsonl").write_text(torn)
    solve.again(run.directory)

    text = run.text("events.jsonl")
    assert text.startswith(torn + "\n")
    added = [json.loads(line) for line in text[len(torn) + 1 :].splitlines()]
    assert {event["attempt"] for event in added} == {2}
    assert "finished" in added[-1]
    assert_numbered_in_order(run.events)


def test_a_zonal_flow_test_reports_no_eigenvalue(solve):
    assert all("eigenvalue" in report for report in solve(LINEAR).events_of("report"))
    run = solve(LINEAR | {"ZF_TEST_MODE": 1, "N_RADIAL": 1})
    reports = run.events_of("report")
    assert reports
    assert "gamma" not in run.stdout
    assert not any("eigenvalue" in report for report in reports)
