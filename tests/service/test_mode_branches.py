"""What modes are, their eigenfunctions and their branches, in tables and exports."""

import numpy as np
import pytest
import xarray as xr
from scan_support import rows
from service_support import Larmor

from support import CYCLONE
from support.solver import Solver

# An ITG and a TEM, whose growth rates cross at KY=0.8.
RIVALS = CYCLONE | {"DLNTDR_1": 3.5, "DLNTDR_2": 2.8, "MASS_2": 0.01, "DELTA_T": 0.02}


def test_branches_keep_their_numbers_across_a_crossing(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(RIVALS | {"EIGEN_MODES": 2})
    said = larmor("scan", directory, "--vary", "KY=0.65:0.95:4").stdout
    table = rows(directory / "scan")
    assert (table[0]["likely_name"], table[-1]["likely_name"]) == ("ITG", "TEM")
    assert table[0]["likely_name_2"] == "TEM"
    for row in table:
        assert row["branch"] == {"ITG": "1", "TEM": "2"}[row["likely_name"]]
    assert "TEM #2" in said

    with xr.open_dataset(larmor("export", directory / "scan").stdout.strip()) as scan:
        trapped = scan.where(scan.branch == 2)
        assert set(scan.direction.values[scan.branch == 2]) == {"electron"}
        assert (np.diff(trapped.growth_rate.max("mode")) > 0).all()
        electrons = scan.energy_weight.sel(species="e").isel(mode=0)
        assert list(electrons) == [float(row["energy_weight_s2"]) for row in table]


def test_time_stepping_begins_a_branch_where_the_mode_jumps(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(RIVALS | {"EIGEN_MODES": 0, "MAX_TIME": 80, "FREQ_TOL": 0.01})
    larmor("scan", directory, "--vary", "KY=0.3,0.4,1.4,1.6")
    found = [(row["likely_name"], row["branch"]) for row in rows(directory / "scan")]
    assert found == [("ITG", "1"), ("ITG", "1"), ("TEM", "2"), ("TEM", "2")]


def test_the_export_has_every_modes_eigenfunction(larmor: Larmor, solve: Solver) -> None:
    run = solve(CYCLONE | {"BETAE_UNIT": 0.02, "N_FIELD": 3, "EIGEN_MODES": 2})
    with xr.open_dataset(larmor("export", run.directory).stdout.strip()) as export:
        assert list(export.likely_name) == ["KBM", "MTM"]
        for field in ("phi", "apar", "bpar", "epar"):
            assert (export[f"{field}_modes"][0] == export[f"{field}_line"][-1]).all()
        apar = export.apar_modes[1] @ xr.DataArray([1, 1j], dims="ri")
        tearing = float(abs(apar.sum()) / abs(apar).sum())
        assert tearing == pytest.approx(float(export.tearing_parameter[1]), rel=1e-5)
        assert tearing > 0.5
