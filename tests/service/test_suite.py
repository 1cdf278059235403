"""`larmor bench --suite`, with the real solver."""

import json

import pytest

from support import LINEAR


def test_rows_are_lines_of_json_and_a_table(larmor):
    flags = ("--backend", "cpu", "--threads", 1, "--seconds", 0.001, "--json")
    done = larmor("bench", "--suite", "linear", "ceilings", *flags)
    ceilings, linear = map(json.loads, done.stdout.splitlines())
    assert all(figure["value"] > 0 for figure in ceilings["figures"] + linear["figures"])
    (run,) = linear["runs"]
    assert sum(phase["seconds"] for phase in run["phases"]) == pytest.approx(run["stepSeconds"])
    assert "of the bandwidth" in done.stderr


def test_the_rows_about_modes_take_a_deck_and_fewer_points(larmor, solve):
    deck = solve.prepare(LINEAR | {"KY": 0.3, "DELTA_T": 0.02, "PRINT_STEP": 50, "MAX_TIME": 200})
    flags = ("--deck", deck, "--points", 4, "--backend", "cpu", "--threads", 1, "--json")
    rows = {
        row["name"]: {f["key"].removeprefix(f"{deck.name}/"): f["value"] for f in row["figures"]}
        for row in map(json.loads, larmor("bench", "--suite", "modes", *flags).stdout.splitlines())
    }
    for scan in (rows["scan-modes"], rows["scan-stepping"]):
        assert scan["points"] == scan["converged"] == 4
        assert scan["point"] == pytest.approx(scan["wall"] / 4)
    race = rows["modes-cpu"]
    assert race["speedup"] == pytest.approx(race["steppingWall"] / race["searchWall"])
    assert race["difference"] < 0.01
    assert rows["sensitivities"].keys() == {"searchWall", "cost"}
    assert [path.name for path in deck.iterdir()] == ["input.cgyro"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--suite nl99", 'no row or group "nl99"'),
        ("--suite linear --seconds nan", "--seconds"),
        ("--suite reg08 --cgyro /no/such/cgyro", "not an executable"),
        ("--suite modes --deck /no/such/deck", "no such file"),
        ("--suite --set KY=1", "suite"),
        ("--example nl03 --checksums", "--checksums needs --suite"),
        ("--chart /no/such/file", "no such file"),
        ("--chart /dev/null", "no GPU run"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(larmor, words, complaint):
    done = larmor("bench", *words.split(), check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
