"""`larmor bench --suite`, with the real solver."""

import json

import pytest


def test_rows_are_lines_of_json_and_a_table(larmor):
    flags = ("--backend", "cpu", "--threads", 1, "--seconds", 0.001, "--json")
    done = larmor("bench", "--suite", "linear", "ceilings", *flags)
    ceilings, linear = map(json.loads, done.stdout.splitlines())
    assert all(figure["value"] > 0 for figure in ceilings["figures"] + linear["figures"])
    (run,) = linear["runs"]
    assert sum(phase["seconds"] for phase in run["phases"]) == pytest.approx(run["stepSeconds"])
    assert "of the bandwidth" in done.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--suite nl99", 'no row or group "nl99"'),
        ("--suite linear --seconds nan", "--seconds"),
        ("--suite reg08 --cgyro /no/such/cgyro", "not an executable"),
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
