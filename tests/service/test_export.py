"""`larmor export`, read back with xarray."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from export_comparison import assert_same_numbers
from scan_support import sign_as_cgyro

from support import LINEAR, NONLINEAR, REPOSITORY, Run

# pygacode's own use of old interfaces.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

SHORT = {"MAX_TIME": 0.4, "DELTA_T": 0.01, "PRINT_STEP": 10}

# A child's peak starts at its parent's, so the parent must be small.
PRINT_PEAK_KILOBYTES = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def with_all_outputs(name, more=""):
    return (REPOSITORY / "tests/readers" / name / "input.cgyro").read_text() + more


@pytest.fixture(scope="module")
def finished(solve):
    return solve(with_all_outputs("nonlinear")).directory


@pytest.fixture
def directory(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run: é")


@pytest.mark.parametrize(
    ("deck", "some_variables"),
    [
        (with_all_outputs("linear"), {"distribution", "bpar_line", "epar_line", "flow_moment"}),
        (with_all_outputs("nonlinear"), {"bpar", "energy_flux_harmonics", "energy_flux_central"}),
        (with_all_outputs("nonlinear", "HIPREC_FLAG=1\nEXCH_FLAG=1\n"), {"energy_exchange"}),
        (LINEAR | SHORT | {"ZF_TEST_MODE": 1, "N_RADIAL": 2}, {"phi_line"}),
        (LINEAR | SHORT | {"BOX_SIZE": 2}, {"phi"}),
        (NONLINEAR | {"S": -0.8, "BTCCW": 1}, {"phi", "growth_rate"}),
    ],
    ids=["linear", "nonlinear", "precise", "zonal", "two-lines", "reversed"],
)
def test_it_holds_the_numbers_of_the_files(larmor, solve, deck, some_variables):
    directory = solve(deck).directory
    done = larmor("export", directory)
    assert (done.stdout, done.stderr) == (f"{directory}/larmor.nc\n", "")
    assert some_variables <= assert_same_numbers(directory / "larmor.nc", directory)


def test_it_is_labelled(larmor, directory):
    larmor("export", directory)
    with xr.open_dataset(directory / "larmor.nc") as dataset:
        assert dataset.format_version == 1
        assert dataset.title.endswith("run: é")
        assert dataset.input_cgyro == (directory / "input.cgyro").read_text()
        assert dataset.summary_json == (directory / "summary.json").read_text()
        assert list(dataset.species) == ["D", "e"]
        assert list(dataset.field) == ["phi", "apar", "bpar"]
        assert dataset.energy_flux.dims == ("time", "ky", "field", "species")
        assert (dataset.energy_flux.units, dataset.time.units) == ("Q_GB", "a/c_s")
        assert dataset.dlntdr.sel(species="e") == 2.5


def make_stale(directory, how):
    file = directory / "summary.json"
    summary = json.loads(file.read_text())
    summary["fluxes"]["totalEnergy"]["mean"] = 123
    if how == "other rows":
        summary["rows"] -= 1
    elif how == "the first release's":
        del summary["stretches"]
    elif how == "CGYRO has run":
        sign_as_cgyro(directory)
    file.write_text('{"rows":' if how == "damaged" else json.dumps(summary))
    if how == "absent":
        file.unlink()


@pytest.mark.parametrize(
    "how", ["other rows", "the first release's", "CGYRO has run", "damaged", "absent"]
)
def test_a_stale_summary_gives_way_to_the_solvers(larmor, directory, how):
    right = Run(directory).summary["fluxes"]
    make_stale(directory, how)
    assert larmor("export", directory).stderr == ""
    with xr.open_dataset(directory / "larmor.nc") as dataset:
        assert json.loads(dataset.summary_json)["fluxes"] == right


def test_a_missing_solver_is_named(larmor, directory):
    done = larmor("export", directory, "--solver", "/absent", check=False)
    assert done.returncode != 0
    assert "the solver /absent is not an executable file" in done.stderr
    assert not (directory / "larmor.nc").exists()


def test_it_says_where_the_physics_changed(larmor, solve):
    directory = solve(NONLINEAR).directory
    larmor("run", directory, "--set", "DLNTDR_1=0.5", "--until", 0.7)
    larmor("export", directory)
    with xr.open_dataset(directory / "larmor.nc") as dataset:
        assert list(dataset.stretch) == [0, 0, 0, 0, 1, 1, 1]
        assert list(dataset.stretch_start) == pytest.approx([0, 0.4])
        assert list(dataset.stretch_changes) == ["", "DLNTDR_1 was 3 and is 0.5"]
        assert dataset.dlntdr.sel(species="D") == 0.5
        assert "DLNTDR_1=0.5" in dataset.attrs["parameters"].splitlines()
        assert json.loads(dataset.summary_json)["fluxes"]["startTime"] > 0.4


def test_a_compact_one_has_the_fluxes_and_no_fields(larmor, directory, tmp_path):
    larmor("export", directory, "--compact", "-o", tmp_path / "fluxes.nc")
    with xr.open_dataset(tmp_path / "fluxes.nc") as dataset:
        assert "energy_flux" in dataset
        assert "kx" not in dataset.dims


def test_rows_that_a_file_lacks_are_nan_and_reported(larmor, directory):
    potential = directory / "bin.cgyro.kxky_phi"
    whole = np.fromfile(potential, "float32").reshape(4, -1)
    os.truncate(potential, whole.nbytes * 5 // 8)
    (directory / "bin.cgyro.kxky_apar").write_bytes(b"")
    with (directory / "bin.cgyro.ky_flux").open("ab") as ahead_of_the_times:
        ahead_of_the_times.write(bytes(40))

    warnings = larmor("export", directory).stderr
    assert "bin.cgyro.kxky_phi has 2 of the 4 records" in warnings
    assert "bin.cgyro.kxky_apar has no whole record" in warnings
    with xr.open_dataset(directory / "larmor.nc") as dataset:
        found = dataset.phi.values.reshape(4, -1)
        assert dataset.energy_flux.notnull().all()
    assert np.array_equal(found[:2], whole[:2])
    assert np.isnan(found[2:]).all()


def test_memory_does_not_grow_with_the_run(larmor, directory):
    rows, megabytes = 400_000, 300
    times = "".join(f"{row} 0 0 0\n" for row in range(1, rows + 1))
    (directory / "out.cgyro.time").write_text(times)
    for file in directory.glob("bin.cgyro.*"):
        file.unlink()
    shape = (rows, 4, 2, 12, 2)
    potential = np.memmap(directory / "bin.cgyro.kxky_phi", "float32", "w+", shape=shape)
    assert potential.nbytes > megabytes * 1e6
    potential[-1, 3, 1, 11] = 5, np.inf
    potential.flush()

    measured = [sys.executable, "-c", PRINT_PEAK_KILOBYTES, *larmor.command("export", directory)]
    assert int(subprocess.check_output(measured).split()[-1]) < 1000 * megabytes / 2
    with xr.open_dataset(directory / "larmor.nc") as dataset:
        assert np.array_equal(dataset.phi[-2:], potential[-2:])
    shutil.rmtree(directory)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("out.cgyro.time", "", "has no run's output"),
        ("out.cgyro.grids", "4\n2\n", "out.cgyro.grids has 2 readable numbers"),
    ],
)
def test_a_failure_keeps_the_last_export(larmor, directory, file, text, cause):
    (directory / "larmor.nc").write_text("earlier")
    (directory / file).write_text(text)
    done = larmor("export", directory, check=False)
    assert done.returncode == 2
    assert cause in done.stderr
    assert (directory / "larmor.nc").read_text() == "earlier"


@pytest.mark.parametrize("output", ["input.cgyro", ".", "absent/run.nc"])
def test_it_refuses_a_bad_place(larmor, directory, output):
    deck = (directory / "input.cgyro").read_text()
    done = larmor("export", directory, "-o", directory / output, check=False)
    assert done.returncode == 2
    assert "--output" in done.stderr
    assert (directory / "input.cgyro").read_text() == deck


@pytest.mark.parametrize("limit", [100, 5_000, 30_000])
def test_running_out_of_room_while_writing_is_named(larmor, directory, limit):
    (directory / "larmor.nc").write_text("earlier")
    before = set(directory.iterdir())
    command = ["prlimit", f"--fsize={limit}", *larmor.command("export", directory)]
    done = subprocess.run(command, env=larmor.env, capture_output=True, text=True, check=False)
    assert done.returncode == 4
    assert "not enough disk space: file too large" in done.stderr
    assert (directory / "larmor.nc").read_text() == "earlier"
    assert set(directory.iterdir()) == before


def test_a_missing_library_is_named(larmor, directory):
    before = set(directory.iterdir())
    done = larmor("export", directory, env={"LARMOR_NETCDF": "/absent.so"}, check=False)
    assert done.returncode == 4
    assert "NetCDF library" in done.stderr
    assert set(directory.iterdir()) == before
