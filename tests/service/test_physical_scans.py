"""Scans and exports of a plasma from input.gacode."""

import json

import pytest
import xarray as xr
from scan_support import rows
from service_support import Larmor

from support import Run
from support.discharge import EDDIES, ONE_MODE, prepare
from support.solver import Solver


def test_each_radius_has_its_own_units_and_balance(larmor: Larmor, solve: Solver) -> None:
    directory = prepare(solve, EDDIES | {"DELTA_T_METHOD": 1})
    printed = larmor("scan", directory, "--vary", "RMIN=0.2,0.6").stdout.splitlines()
    folder = directory / "scan"
    assert "IONS (MW)" in printed[0]
    assert ("0.376" in printed[1].split(), "2.22" in printed[2].split()) == (True, True)

    table = rows(folder)
    names = list(table[0])
    assert names[:4] == ["RMIN", "status", "energy_flux", "energy_flux_error"]
    assert names[names.index("message") - 3] == "momentum_flux_3_error"
    columns = json.loads((folder / "table.json").read_text())["columns"]
    units = {column["name"]: column.get("unit") for column in columns}
    assert len(units) == len(columns)

    with xr.open_dataset(larmor("export", folder).stdout.strip()) as scan:
        for i, row in enumerate(table):
            summary = Run(folder / "points" / f"RMIN={row['RMIN']}").summary
            ions, _, particles, momentum = summary["transport"]
            expected = {
                "ion_energy_flux": ions["turbulence"],
                "ion_energy_flux_mw": ions["turbulence"]["physical"],
                "experiment_ion_energy_flux": ions["experiment"],
                "experiment_ion_energy_flux_mw": ions["experiment"]["physical"],
                "experiment_electron_particle_flux_per_second": particles["experiment"]["physical"],
                "total_momentum_flux_nm": momentum["turbulence"]["physical"],
            }
            for name, flux in expected.items():
                assert [float(row[name]), scan[name][i]] == [
                    pytest.approx(flux["mean"], rel=1e-9, abs=0)
                ] * 2
                assert units[name] == scan[name].units == flux["unit"]
            carbon = summary["fluxes"]["species"][1]["energy"]["physical"]["mean"]
            found = [float(row["energy_flux_2_mw"]), scan.energy_flux_mw[i, 1]]
            assert found == [pytest.approx(carbon, rel=1e-9, abs=0)] * 2
            assert scan.unit_q_gb[i] == summary["units"]["energyFlux"]

    with xr.open_dataset(larmor("export", folder / "points/RMIN=0.6").stdout.strip()) as run:
        assert run.experiment_ion_energy_flux_mw == pytest.approx(2.21504, rel=1e-5)
        assert run.ion_energy_flux_mw == pytest.approx(
            float(run.ion_energy_flux * run.unit_q_gb * run.volume_slope), rel=1e-4, abs=0
        )


def test_a_scan_of_a_factor_gives_the_gradient_itself(larmor: Larmor, solve: Solver) -> None:
    directory = prepare(solve, ONE_MODE)
    scan = ["scan", directory, "--vary", "DLNTDR_SCALE_1=1,2"]
    printed = larmor(*scan).stdout
    assert ("a/LT 1" in printed, "a/LT 2" in printed, " 4.621 " in printed) == (True, False, True)
    assert larmor(*scan).stdout == printed

    table = rows(directory / "scan")
    assert [float(row["DLNTDR_1"]) for row in table] == pytest.approx([2.31041, 4.62082], rel=1e-5)
    (mode,) = Run(directory / "scan/points/DLNTDR_SCALE_1=2").summary["eigenvalues"]
    expected = pytest.approx([mode["growthRatePerSecond"], mode["frequencyKhz"]])
    names = ["growth_rate_per_second", "frequency_khz"]
    assert [float(table[1][name]) for name in names] == expected
    with xr.open_dataset(larmor("export", directory / "scan").stdout.strip()) as exported:
        assert [float(exported[name][1, 0]) for name in names] == expected
        assert exported.DLNTDR_1[1] == pytest.approx(4.62082, rel=1e-5)
    point = directory / "scan/points/DLNTDR_SCALE_1=2"
    with xr.open_dataset(larmor("export", point).stdout.strip()) as run:
        assert [float(run[f"mode_{name}"][0]) for name in names] == expected


def test_a_threshold_of_a_factor_gives_the_gradient_itself(larmor: Larmor, solve: Solver) -> None:
    directory = prepare(solve, ONE_MODE | {"AE_FLAG": 1, "N_SPECIES": 1, "N_ENERGY": 4})
    flags = ["--vary", "DLNTDR_SCALE_1", "--level", 0.15, "--json"]
    found = json.loads(larmor("threshold", directory, *flags).stdout)
    gradient = 2.31041 * found["threshold"]["value"]
    assert found["answer"][-1].startswith(f"the threshold is at a/LT 1 = {gradient:.4g} ± ")
