"""What the solver writes as JSON is a message of proto/, as Protocol Buffers reads it."""

import subprocess
from importlib.resources import files

import numpy as np
import pytest
from google.protobuf import descriptor_pb2, json_format, message_factory
from grpc_tools import protoc

from support import LINEAR, NONLINEAR, REPOSITORY, SATURATING, deck_text


@pytest.fixture(scope="module")
def types(tmp_path_factory):
    descriptors = tmp_path_factory.mktemp("proto") / "events.binpb"
    status = protoc.main(
        [
            "protoc",
            f"--proto_path={REPOSITORY / 'proto'}",
            f"--proto_path={files('grpc_tools') / '_proto'}",
            f"--descriptor_set_out={descriptors}",
            "--include_imports",
            "larmor/v1/plan.proto",
            "larmor/v1/parameters.proto",
            "larmor/v1/summary.proto",
        ]
    )
    assert status == 0
    compiled = descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes())
    return message_factory.GetMessages(compiled.file)


@pytest.fixture(scope="module")
def parse(types):
    """The events of a run. An unknown field, kind or enum value is an error."""
    return lambda run: [
        json_format.Parse(line, types["larmor.v1.Event"](), ignore_unknown_fields=False)
        for line in run.text("events.jsonl").splitlines()
    ]


@pytest.mark.parametrize(
    ("deck", "status", "kinds"),
    [
        (LINEAR | {"MAX_TIME": 100, "FREQ_TOL": 0.05}, 0, {"started", "steps", "report"}),
        (LINEAR | {"N_TOROIDAL": 3}, 0, {"started", "steps", "report"}),
        (NONLINEAR | {"MPI_RANK_ORDER": 1}, 0, {"notice", "started", "steps", "report"}),
        (NONLINEAR | {"AMP": 0}, 0, {"started", "steps", "report"}),
        (LINEAR | {"MAX_TIME": 0}, 0, {"started"}),
        (LINEAR | {"N_XI": 0}, 2, set()),
        (LINEAR | {"DELTA_T": 1.0, "MAX_TIME": 200, "PRINT_STEP": 1}, 3, {"started", "report"}),
        (NONLINEAR | {"N_RADIAL": 4096, "N_TOROIDAL": 256, "N_THETA": 64, "N_XI": 256}, 4, set()),
    ],
    ids=["converged", "modes", "nonlinear", "zero", "no-steps", "refused", "blow-up", "too-large"],
)
def test_every_line_parses_strictly(solve, types, parse, deck, status, kinds):
    run = solve(deck, check=False)
    events = parse(run)
    assert kinds <= {event.WhichOneof("kind") for event in events}
    for event in events:
        assert event.version == 1
        assert event.HasField("time")
        assert event.WhichOneof("kind")
    assert events[-1].finished.outcome != 0
    assert events[-1].finished.exit_status == run.returncode == status

    summary = json_format.Parse(run.text("summary.json"), types["larmor.v1.RunSummary"]())
    assert summary.version == 1
    assert summary.outcome == events[-1].finished.outcome
    assert summary.message == events[-1].finished.message
    assert summary.answer


def test_a_summary_with_errors_and_warnings_parses_strictly(solve, types):
    text = solve(SATURATING | {"EXCH_FLAG": 1}).text("summary.json")
    summary = json_format.Parse(text, types["larmor.v1.RunSummary"]())
    assert summary.fluxes.species[0].exchange.HasField("high95")
    assert summary.warnings[0].keys


def test_a_message_that_quotes_a_binary_deck_still_parses(solve, parse):
    directory = solve.prepare("")
    (directory / "input.cgyro").write_bytes(deck_text(LINEAR).encode() + b'KY="\xff\xfe\\\x01\n')
    run = solve.again(directory, check=False)
    assert parse(run)[-1].finished.exit_status == 2


@pytest.fixture(scope="module")
def validate(solve, types):
    """The Validation of a deck."""

    def check(deck, *args):
        run = solve(deck, "--check", "--json", *args, check=False)
        answer = json_format.Parse(run.stdout, types["larmor.v1.Validation"]())
        assert answer.version == 1
        assert run.returncode == (0 if answer.valid else 2)
        assert answer.HasField("plan") == answer.HasField("problem") == answer.valid
        assert [path.name for path in run.directory.iterdir()] == ["input.cgyro"]
        return answer

    return check


ERROR, WARNING, NOTE = 1, 2, 3
ONE_ION = "DENS_1=1\n"


@pytest.mark.parametrize(
    ("text", "args", "expected"),
    [
        ("", [], []),
        (
            "n_radail=8\n\nDELTA_T=-1\nN_XI 8\n",
            ["--set", "ky=0,5"],
            [
                (ERROR, "input.cgyro", 2, "N_RADAIL", "did you mean N_RADIAL"),
                (ERROR, "input.cgyro", 4, "DELTA_T", "must be above 0"),
                (ERROR, "input.cgyro", 5, "", "expected KEY=VALUE"),
                (ERROR, "--set", 0, "KY", "one finite number"),
            ],
        ),
        (
            "MPI_RANK_ORDER=1\nKY=1\nKY=2\n",
            [],
            [
                (WARNING, "input.cgyro", 4, "KY", "repeated"),
                (NOTE, "input.cgyro", 2, "MPI_RANK_ORDER", "no effect"),
            ],
        ),
        ("RMAJ=2\nRMIN=2.5\n", [], [(ERROR, "input.cgyro", 3, "RMIN", "below RMAJ")]),
        (
            "PROFILE_MODEL=2\n",
            [],
            [
                (ERROR, "input.gacode", 0, "", "No such file"),
                (WARNING, "input.cgyro", 1, "DENS_1", "no effect"),
            ],
        ),
        ("SHIFT=-3\n", [], [(ERROR, "", 0, "", "the flux surface crosses")]),
        ("", ["--grid", "1x2"], [(ERROR, "", 0, "", "too fine")]),
    ],
    ids=["clean", "errors", "remarks", "combination", "no-profiles", "geometry", "grid"],
)
def test_findings_have_their_place(validate, text, args, expected):
    answer = validate(ONE_ION + text, *args)
    found = [(each.severity, each.file, each.line, each.key) for each in answer.findings]
    assert found == [entry[:4] for entry in expected]
    for finding, (*_, words) in zip(answer.findings, expected, strict=True):
        assert words in finding.message
        assert not finding.message.startswith(("input.", "--set", "/"))
    assert answer.valid == all(severity != ERROR for severity, *_ in expected)


def test_a_key_that_the_deck_lacks_has_no_line(validate):
    (finding,) = validate("KY=0.3\n").findings
    assert (finding.file, finding.line, finding.key) == ("input.cgyro", 0, "DENS_1")


def test_a_flood_of_errors_is_cut_short(validate):
    answer = validate(ONE_ION + "\xe9" * 5000 + "=1\n" + "?=1\n" * 100_000)
    assert len(answer.findings) == 101
    assert answer.findings[-1].message == "and 99901 more"
    assert answer.ByteSize() < 20_000


def test_a_valid_deck_has_its_problem_and_plan(validate):
    answer = validate(NONLINEAR, "--backend", "cuda", "--grid", "2x2", "--ranks-per-node", 2)
    problem, plan = answer.problem, answer.plan
    assert (problem.grid.radial, problem.grid.xi) == (NONLINEAR["N_RADIAL"], NONLINEAR["N_XI"])
    assert (problem.time_step, problem.max_time) == (NONLINEAR["DELTA_T"], NONLINEAR["MAX_TIME"])
    assert problem.nonlinear
    assert (plan.backend, plan.ranks, plan.fits, plan.fewest_gpus) == ("cuda", 4, True, 1)
    assert plan.host_memory_per_rank_bytes > 0
    assert any(route.off_node_bytes for route in plan.traffic_per_step)
    assert validate(NONLINEAR, "--gpu-memory", 0.1).plan.fewest_gpus == 0


@pytest.mark.parametrize(("model", "kappa", "delta", "centre"), [(2, 1.7, 0.4, 0.1), (1, 1, 0, 0)])
def test_the_outline_has_the_shape_that_the_keys_define(validate, model, kappa, delta, centre):
    shape = {
        "RMIN": 0.6,
        "RMAJ": 2.5,
        "KAPPA": 1.7,
        "DELTA": 0.4,
        "ZMAG": 0.1,
        "UDSYMMETRY_FLAG": 0,
    }
    surface = validate(
        ONE_ION + deck_text(shape | {"EQUILIBRIUM_MODEL": model})
    ).problem.flux_surface
    r, z = np.array(surface.major_radius), np.array(surface.elevation)
    assert (r[0], z[0]) == (r[-1], z[-1])
    assert (r.min(), r.max()) == pytest.approx((1.9, 3.1))
    assert (z.min(), z.max()) == pytest.approx((centre - 0.6 * kappa, centre + 0.6 * kappa))
    assert r[z.argmax()] == pytest.approx(2.5 - 0.6 * delta)


def test_the_parameter_schema_parses_strictly(solve, types):
    text = subprocess.check_output([solve.program, "--schema", "json"])
    schema = json_format.Parse(text, types["larmor.v1.ParameterSchema"]())
    keys = {parameter.key: parameter for parameter in schema.parameters}
    assert schema.version == 1
    assert (keys["N_XI"].default, keys["N_XI"].minimum, keys["N_XI"].maximum) == (16, 2, 512)
    assert keys["DELTA_T"].HasField("exclusive_minimum")
    assert not keys["DELTA_T"].HasField("minimum")
    assert (keys["Z_2"].species, keys["Z_2"].nonzero) == (2, True)
    assert {choice.value: choice.label for choice in keys["COLLISION_MODEL"].choices}[4] == "Sugama"
