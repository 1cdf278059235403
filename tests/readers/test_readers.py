"""pyrokinetics and pygacode read the same numbers from Larmor's files as from CGYRO's.

Beside each deck, cgyro.json holds what they returned for the output of CGYRO of May 2026.
"""

import json
from pathlib import Path

import pytest
from readings import READERS, read_with_pygacode, read_with_pyrokinetics, readings

HERE = Path(__file__).parent

# The readers' own use of old interfaces.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

# Relative to an array's norm. The files hold single precision, or five digits of text.
TOLERANCE = 1e-4

# Estimates of the integration error, which are differences of close numbers.
LOOSE = {"err1": 2e-2, "err2": 2e-2}


@pytest.fixture(scope="module", params=["linear", "nonlinear"])
def case(request, solve):
    folder = HERE / request.param
    run = solve((folder / "input.cgyro").read_text())
    return run.directory, json.loads((folder / "cgyro.json").read_text())


@pytest.mark.parametrize("reader", READERS)
def test_a_reader_returns_cgyros_numbers(case, reader):
    directory, recorded = case
    prefix = f"{reader}."
    expected = {
        name.removeprefix(prefix): summary
        for name, summary in recorded.items()
        if name.startswith(prefix)
    }
    found = readings(reader, directory)

    assert len(expected) > 10
    assert found.keys() == expected.keys()
    for name, summary in expected.items():
        tolerance = LOOSE.get(name, TOLERANCE) * summary["norm"]
        assert found[name]["shape"] == summary["shape"], name
        assert found[name]["norm"] == pytest.approx(summary["norm"], abs=tolerance), name
        assert found[name]["values"] == pytest.approx(summary["values"], abs=tolerance), name


def test_both_read_the_fastest_mode_of_a_search(solve):
    deck = (HERE / "linear/input.cgyro").read_text()
    run = solve(deck, "--set", "EIGEN_MODES=2")
    fastest = run.summary["eigenvalues"][0]

    frequency, growth_rate = read_with_pygacode(run.directory)["freq"][:, 0, -1]
    assert frequency == pytest.approx(fastest["frequency"], rel=TOLERANCE)
    assert growth_rate == pytest.approx(fastest["growthRate"], rel=TOLERANCE)
    # pyrokinetics works the eigenvalue out from the fields' history.
    found = read_with_pyrokinetics(run.directory)
    assert found["growth_rate"].flat[-1] == pytest.approx(fastest["growthRate"], rel=1e-3)
    assert abs(found["mode_frequency"].flat[-1]) == pytest.approx(abs(frequency), rel=1e-3)
