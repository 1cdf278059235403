"""The solver's includes run one way, as docs/architecture.md says."""

import graphlib
import re
from collections import defaultdict
from pathlib import PurePosixPath

import pytest

from support import REPOSITORY

CORE = REPOSITORY / "core"
LAYERS = ["runtime", "problem", "equation", "answers", "solvers", "files", "backend", "run"]
BACK_ENDS = [PurePosixPath("backend/cpu"), PurePosixPath("backend/cuda")]


def includes_of_the_solver():
    """(file, header) for each include of one of its own files. Tests may include anything."""
    for path in sorted(CORE.rglob("*")):
        name = PurePosixPath(path.relative_to(CORE))
        is_test = name.parts[0] == "testing" or name.stem.endswith(("_test", "_fuzz"))
        if path.suffix in {".cpp", ".hpp", ".cu"} and not is_test:
            for header in re.findall(r'^\s*#\s*include "(.+/.+)"', path.read_text(), re.MULTILINE):
                yield name, PurePosixPath(header)


def faults_in(includes):
    faults = []
    needs = defaultdict(set)
    for file, header in includes:
        if header.parts[0] not in LAYERS[: LAYERS.index(file.parts[0]) + 1]:
            faults.append(f"{file} includes {header}, which is of no earlier layer")
        elif header.parent in BACK_ENDS and header.parent != file.parent:
            faults.append(f"{file} includes {header}, which is a back end's own")
        elif header.parent != file.parent:
            needs[str(file.parent)].add(str(header.parent))
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        faults.append("these folders include one another: " + ", ".join(error.args[1]))
    return faults


def test_the_top_level_is_the_layers():
    folders = {path.relative_to(CORE).parts[0] for path in CORE.glob("*/**/*.*")}
    assert folders == {*LAYERS, "cmake", "testing"}


def test_includes_run_one_way():
    includes = list(includes_of_the_solver())
    assert len(includes) > 100
    assert faults_in(includes) == []


@pytest.mark.parametrize(
    ("file", "header", "complaint"),
    [
        ("equation/nonlinear/bracket.hpp", "solvers/stepping/stepper.hpp", "no earlier layer"),
        ("run/main.cpp", "testing/rig.hpp", "no earlier layer"),
        ("run/plan/memory.cpp", "backend/cuda/bracket_layout.hpp", "a back end's own"),
        ("equation/state/phase_space.cpp", "equation/fields/field_solver.hpp", "one another"),
    ],
)
def test_an_include_the_wrong_way_is_found(file, header, complaint):
    planted = (PurePosixPath(file), PurePosixPath(header))
    (fault,) = faults_in([*includes_of_the_solver(), planted])
    assert complaint in fault
