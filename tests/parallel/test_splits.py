"""Any grid of ranks gives one rank's results, and sends the bytes that were planned."""

import functools

import pytest
from parallel_support import (
    ADIABATIC,
    ALL_OUTPUT,
    ODD,
    ONE_MODE,
    SIMPLE,
    TINY,
    by_route,
    counted_bytes,
    plan_of,
    ranks_of,
)

from support import MULTISCALE, SINGLE, assert_same_to_rounding, differences

SONIC = {"ROTATION_MODEL": 2, "MACH": 0.3, "GAMMA_P": 0.5}
ZONAL = {"ZF_TEST_MODE": 1, "N_RADIAL": 1, "KY": 0.05}
GLOBAL = {"GLOBAL_FLAG": 1, "SDLNTDR_1": 0.05, "SDLNNDR_2": 0.02, "SBETA": 0.001}

# A deck, and its grids. A trailing "t" places the toroidal ranks together.
CASES = {
    "simple": (SIMPLE | ALL_OUTPUT | {"N_FIELD": 3}, "2x1 7x1 1x3 2x2t"),
    "wide-xi-groups": (SIMPLE | {"N_XI": 16, "N_ENERGY": 1}, "7x1"),
    "sugama": (ODD | ALL_OUTPUT | {"N_FIELD": 3, "GAMMA_E": 0.4}, "5x1 1x2 3x2 2x3t"),
    "landau": (ODD | {"COLLISION_MODEL": 6, "N_TOROIDAL": 2, "N_RADIAL": 6}, "2x2"),
    "trapping": (ODD | {"COLLISION_MODEL": 1, "EXPLICIT_TRAP_FLAG": 1}, "4x1"),
    "sonic-trapping": (ODD | SONIC | {"EXPLICIT_TRAP_FLAG": 1}, "5x1 3x2"),
    "adiabatic": (ODD | ADIABATIC, "2x2"),
    "adiabatic-simple": (SIMPLE | ADIABATIC, "2x2"),
    "zonal-test": (ONE_MODE | ADIABATIC | ZONAL, "4x1"),
    "discrete-shift": (ODD | {"GAMMA_E": 20.0, "SHEAR_METHOD": 1, "ERROR_TOL": 1.0}, "2x2"),
    "global": (SIMPLE | GLOBAL | {"GAMMA_E": 0.4}, "3x2"),
    "cash-karp": (ODD | {"DELTA_T_METHOD": 1, "ERROR_TOL": 1e-2}, "2x2"),
    "linear": (ONE_MODE | ALL_OUTPUT | {"H_PRINT_FLAG": 1, "N_FIELD": 3}, "5x1"),
    "linear-modes": (ODD | {"NONLINEAR_FLAG": 0}, "2x2"),
    "windows-of-modes": (ODD | {"N_THETA": 4, "N_RADIAL": 7}, "4x1 3x2"),
    "uneven-windows": (ODD | {"N_THETA": 5, "N_RADIAL": 5, "N_TOROIDAL": 2}, "2x1"),
    "fewer-theta-than-ranks": (ODD | {"N_THETA": 4}, "1x5"),
    "fewer-points-than-ranks": (ONE_MODE | {"N_THETA": 4, "N_RADIAL": 1}, "7x1"),
}


@pytest.fixture(scope="module")
def alone(solve):
    return functools.cache(lambda name: solve(CASES[name][0]))


@pytest.mark.parametrize(
    ("name", "layout"), [(name, grid) for name, case in CASES.items() for grid in case[1].split()]
)
def test_results_and_bytes(solve, alone, name, layout):
    deck = CASES[name][0]
    grid = layout.removesuffix("t")
    flags = ["--grid", grid, "--placement", "velocity" if grid == layout else "toroidal"]
    run = solve.on(ranks_of(grid))(deck, *flags)
    assert_same_to_rounding(run, alone(name))

    plan = plan_of(solve, deck, *flags)
    assert run.events_of("started")[0]["processGrid"] == plan["processGrid"]
    assert counted_bytes(run) == by_route(plan["trafficPerStep"], times=8)
    for batch in run.events_of("steps"):
        assert batch["maxRankBytes"] == batch["count"] * plan["mostBytesPerRankPerStep"]


@pytest.mark.parametrize("name", CASES)
def test_results_and_bytes_in_single_precision(solve, alone, name):
    deck, layouts = CASES[name]
    grid = layouts.split()[-1].removesuffix("t")
    run = solve.on(ranks_of(grid))(deck | SINGLE, "--grid", grid)
    found = differences(run, alone(name))
    # Forty roundings of 6e-8. The field equation multiplies that by 1/k², about 50 here, and a
    # frequency or an exchange, which is a change over one step, by 1/DELTA_T.
    assert 0 < found["bin.cgyro.restart"] < 2.4e-6
    # One mode's momentum flux all but cancels, which leaves it no scale of its own.
    if name == "linear":
        del found["bin.cgyro.lky_flux_v"]
    assert {file: error for file, error in found.items() if not error < 2.4e-4} == {}

    plan = plan_of(solve, deck | SINGLE, "--grid", grid)
    assert counted_bytes(run) == by_route(plan["trafficPerStep"], times=8)


# With three velocity ranks, one has only ions, one only electrons, and one both.
@pytest.mark.parametrize(
    ("name", "grid"),
    [("simple", "3x2"), ("sugama", "3x2"), ("fewer-theta-than-ranks", "1x5"), ("linear", "2x1")],
)
def test_automatic_steps(solve, name, grid):
    deck = CASES[name][0] | {"AUTO_STEP_FLAG": 1, "MASS_2": 0.0003, "AMP": 0.5}
    deck |= {"PRINT_STEP": 20, "MAX_TIME": 0.2}
    assert_same_to_rounding(solve.on(ranks_of(grid))(deck, "--grid", grid), solve(deck))


@pytest.mark.parametrize("grid", ["3x1", "2x3"])
def test_automatic_steps_that_follow_the_orbits(solve, grid):
    start = ("--from", solve(MULTISCALE).directory)
    deck = MULTISCALE | {"DELTA_T": 0.2, "MAX_TIME": 0.2}
    run = solve.on(ranks_of(grid))(deck, "--grid", grid, *start)
    assert_same_to_rounding(run, solve(deck, *start))


def test_single_precision_halves_the_messages_of_the_state(solve):
    double, single = (
        by_route(plan_of(solve, deck, "--grid", "3x1")["trafficPerStep"])
        for deck in (ODD, ODD | SINGLE)
    )
    assert sorted(single[route] / double[route] for route in double) == [0.5, 1]


@pytest.mark.parametrize(
    ("name", "grid", "placement", "nodes"),
    [
        ("sugama", "3x2", "velocity", (4, 2)),
        ("sugama", "2x3", "toroidal", (2, 2, 2)),
        ("wide-xi-groups", "5x1", "velocity", (3, 2)),
    ],
)
def test_results_and_bytes_on_several_nodes(solve, alone, name, grid, placement, nodes):
    deck = CASES[name][0]
    flags = ["--grid", grid, "--placement", placement]
    run = solve.on_nodes(*nodes)(deck, *flags)
    assert_same_to_rounding(run, alone(name))
    plan = plan_of(solve, deck, *flags, "--ranks-per-node", nodes[0])
    assert counted_bytes(run) == by_route(plan["trafficPerStep"], times=8)
    assert run.finished["summary"]["bytesPerNode"] > 0


def test_ranks_agree_on_substeps(solve):
    deck = ODD | {
        "DELTA_T_METHOD": 2,
        "ERROR_TOL": 1e-11,
        "GAMMA_E": 0.4,
        "DELTA_T": 0.02,
        "PRINT_STEP": 2,
    }
    run = solve.on(4)(deck, "--grid", "2x2")
    assert run.table("time")[:, 3].max() < deck["DELTA_T"] / 2
    assert_same_to_rounding(run, solve(deck))


def test_a_linear_mode_converges_at_the_same_step(solve):
    deck = ONE_MODE | {"MAX_TIME": 100, "PRINT_STEP": 20, "DELTA_T": 0.02, "FREQ_TOL": 0.25}
    run = solve.on(3)(deck)
    assert run.finished["outcome"] == "OUTCOME_CONVERGED"
    assert_same_to_rounding(run, solve(deck))


def test_ranks_that_no_grid_can_use_stay_idle(solve):
    run = solve.on(3)(TINY)
    assert run.stderr.count("only 2 of the 3 ranks") == 1
    assert_same_to_rounding(run, solve(TINY))


def test_events_divide_time_into_compute_and_communication(solve):
    run = solve.on(4)(ODD, "--grid", "2x2")
    (started,) = run.events_of("started")
    assert started["nodes"] == 1
    assert started["transport"] in (
        {"host"} if solve.backend == "cpu" else {"staged", "cuda-aware"}
    )

    phases = [phase for batch in run.events_of("steps") for phase in batch["phases"]]
    rounding = 2e-6
    for phase in phases:
        parts = phase["computeSeconds"] + phase["communicationSeconds"]
        assert parts == pytest.approx(phase["seconds"], abs=rounding)
        assert 0 <= phase["computeSeconds"] <= phase["maxComputeSeconds"] + rounding
        assert 0 <= phase["communicationSeconds"] <= phase["maxCommunicationSeconds"] + rounding
    waiting = {phase["phase"] for phase in phases if phase["communicationSeconds"] > 0}
    assert waiting >= {"nonlinear", "fields", "collisions"}

    summary = run.finished["summary"]
    assert summary["steps"] == 8
    for total, part in [
        ("stepSeconds", "seconds"),
        ("computeSeconds", "computeSeconds"),
        ("communicationSeconds", "communicationSeconds"),
    ]:
        summed = sum(phase[part] for phase in phases)
        assert 8 * summary[total] == pytest.approx(summed, abs=rounding * len(phases))
    fraction = summary["computeSeconds"] / summary["stepSeconds"]
    assert summary["fractionInCompute"] == pytest.approx(fraction)
    assert summary["bytesPerRank"] == counted_bytes(run).total() / 8 / 4
    assert summary["bytesPerNode"] == 0
    assert run.stdout.count("in compute") == 1
