"""`--check` says what it skipped in input.gacode, and what it took as zero."""

import json

import pytest

from physics.decks import EXPERIMENTAL
from physics.profiles import input_gacode

WHOLE = input_gacode()


def remarks(solve, profiles, changes, severity="SEVERITY_WARNING"):
    directory = solve.prepare(EXPERIMENTAL | changes)
    (directory / "input.gacode").write_text(profiles)
    findings = json.loads(solve.again(directory, "--check", "--json").stdout)["findings"]
    return [f["message"] for f in findings if f["severity"] == severity]


@pytest.mark.parametrize(
    ("heading", "written", "changes", "expected"),
    [
        ("# w0", "# w0", {}, []),
        ("# w0", "# omega0", {}, ['"omega0" was skipped: GACODE has no', '"w0" is absent']),
        ("# w0", "# vtor", {}, ['"w0" is absent, so the rotation and its shear are zero']),
        ("# w0", "# vtor", {"MACH_SCALE": 0, "GAMMA_P_SCALE": 0}, []),
        ("# delta", "# Delta", {}, ['"Delta" was skipped', "the triangularity is zero"]),
        ("# delta", "# ptot", {"EQUILIBRIUM_MODEL": 1}, []),
        ("# zmag", "# zeta", {}, ['"zeta" was skipped: a later one has the same name']),
    ],
)
def test_a_skipped_or_absent_section_is_warned_of(solve, heading, written, changes, expected):
    warnings = remarks(solve, WHOLE.replace(heading, written), changes)
    assert len(warnings) == len(expected), warnings
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))


def test_absent_parts_of_the_shape_are_noted(solve):
    (note,) = remarks(solve, WHOLE, {"UDSYMMETRY_FLAG": 1}, "SEVERITY_NOTE")
    assert note.endswith("absent, and so zero: shape_sin4, shape_sin5, shape_sin6")
