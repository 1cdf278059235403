"""Directories that an older CGYRO wrote give the same answers, less what their layout lacks."""

import json
import shutil
from pathlib import Path

import pytest
import xarray as xr
from service_support import Larmor

from physics.decks import KINETIC, TURBULENT
from support.solver import Solver

HARMONICS = {f"shape_{s}{f}{m}" for s in ("", "s_") for f in ("cos", "sin") for m in range(7)}
HIGH_HARMONICS = {name for name in HARMONICS if name[-1] > "3"}
END_OF_SPECIES = 54 + 3 * 7

# The lines of today's out.cgyro.equilibrium that each lacks, and the variables that go with them.
LAYOUTS = {
    "2019": ([*range(13, 35), 45], HARMONICS | {"g_theta", "substep"}),
    "2020": ([*range(15, 21), *range(29, 35), 45], HIGH_HARMONICS),
    "2023": ([], set()),
}
DECK = KINETIC | {"HIPREC_FLAG": 0, "SHAPE_COS1": 0.02, "SHAPE_SIN3": 0.01, "MACH": 0.1}
DECKS = {"linear": DECK, "sheared": DECK | TURBULENT | {"GAMMA_E": 0.2}}


def as_cgyro_wrote_it(source: Path, target: Path, lacking: list[int] | None = None) -> Path:
    """With the files that people keep, as pyrokinetics' samples have them."""
    target.mkdir()
    for pattern in ("input.cgyro", "bin.cgyro.[gkpf]*", "out.cgyro.[eg]*", "out.cgyro.freq"):
        for path in source.glob(pattern):
            shutil.copy(path, target)
    shutil.copy(source / "out.cgyro.time", target)
    if lacking is not None:
        for name, end, gaps in (("equilibrium", END_OF_SPECIES, lacking), ("grids", -1, [])):
            path = target / f"out.cgyro.{name}"
            lines = path.read_text().splitlines(keepends=True)[:end]
            path.write_text("".join(line for i, line in enumerate(lines) if i not in gaps))
    if lacking == LAYOUTS["2019"][0]:
        times = target / "out.cgyro.time"
        times.write_text(
            "".join(f"{line.rsplit(maxsplit=1)[0]}\n" for line in times.read_text().splitlines())
        )
    return target


def answer(solve: Solver, directory: Path) -> list[object]:
    summary = json.loads(solve.again(directory, "--summarize").stdout)
    return [summary.get("eigenvalues"), summary.get("fluxes")]


@pytest.mark.parametrize("kind", DECKS)
@pytest.mark.parametrize("year", LAYOUTS)
def test_a_layout_is_summarized_reported_and_exported(
    larmor: Larmor, solve: Solver, tmp_path: Path, year: str, kind: str
) -> None:
    lacking, left_out = LAYOUTS[year]
    source = solve(DECKS[kind]).directory
    latest = as_cgyro_wrote_it(source, tmp_path / "latest")
    earlier = as_cgyro_wrote_it(source, tmp_path / year, lacking)

    assert any(answer(solve, latest))
    assert answer(solve, earlier) == answer(solve, latest)
    larmor("report", earlier)
    larmor("export", latest)
    larmor("export", earlier)
    whole, found = (xr.load_dataset(d / "larmor.nc") for d in (latest, earlier))
    xr.testing.assert_equal(found, whole.drop_vars(left_out, errors="ignore"))
    assert found.rho.item() == pytest.approx(DECKS[kind]["KY"] * 0.55 / 1.7, rel=1e-4)
    assert "not the plasma's" in found.rho.long_name


def test_a_run_too_brief_to_average_gives_its_last_row(solve: Solver, tmp_path: Path) -> None:
    directory = as_cgyro_wrote_it(solve(DECK).directory, tmp_path / "2020", LAYOUTS["2020"][0])
    (directory / "out.cgyro.freq").write_text("-4.2279E-02 1.7850E-01\n2.1796E-01 -3.1091E-01\n")
    (mode,) = json.loads(solve.again(directory, "--summarize").stdout)["eigenvalues"]
    assert (mode["frequency"], mode["growthRate"], mode["converged"]) == (0.21796, -0.31091, False)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("linear", "out.cgyro.grids"),
        ("linear", "out.cgyro.equilibrium"),
        ("linear", "out.cgyro.time"),
        ("linear", "out.cgyro.freq"),
        ("sheared", "bin.cgyro.ky_flux"),
    ],
)
def test_an_absent_file_is_named(
    larmor: Larmor, solve: Solver, tmp_path: Path, kind: str, name: str
) -> None:
    directory = as_cgyro_wrote_it(solve(DECKS[kind]).directory, tmp_path / "copy")
    for lost in (name, "bin.cgyro.ky_cflux"):
        (directory / lost).unlink()
    for done in (
        solve.again(directory, "--summarize", check=False),
        larmor("report", directory, check=False),
        larmor("export", directory, check=False),
    ):
        said = done.stdout + done.stderr
        assert name in said
        assert "damaged" not in said.replace("damaged_output", "")
