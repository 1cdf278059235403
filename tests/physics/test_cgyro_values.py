"""Larmor writes what CGYRO of May 2026 wrote for the same decks. pin.py records the values.

Two of that CGYRO's faults were corrected first: DELTA_T_METHOD=3 began each sub-step from a stale
state, and any adaptive method went back too far after a rejection (docs/differences.md). So the
values of the three decks that set DELTA_T_METHOD may differ from those of an unchanged CGYRO.
"""

import json

import pytest

from physics.pin import VALUES_FILE, digest, file_values, pinned_files
from physics.pinned_decks import PINNED_DECKS

CGYRO = json.loads(VALUES_FILE.read_text())

CHECKSUM_TOLERANCE = 1e-8
BINARY_TOLERANCE = 1e-6  # some of these files are in single precision
TEXT_TOLERANCE = 1e-4  # and some of these have five digits


@pytest.mark.parametrize("name", PINNED_DECKS)
def test_output_matches_cgyro(simulate, name):
    run = simulate(PINNED_DECKS[name])
    expected = dict(CGYRO[name])
    assert run.checksums == pytest.approx(expected.pop("checksums"), rel=CHECKSUM_TOLERANCE, abs=0)
    assert pinned_files(run.directory) == list(expected)
    for file, (count, norm, *sums) in expected.items():
        found_count, *found = digest(file_values(run, file))
        tolerance = BINARY_TOLERANCE if file.startswith("bin.") else TEXT_TOLERANCE
        assert found_count == count, file
        assert found == pytest.approx([norm, *sums], rel=0, abs=tolerance * norm), file
