"""A scan over a key that has no effect is refused, here and by a service."""

import pytest
from service_support import Larmor, Service

from physics.decks import ADIABATIC
from support.solver import Solver

LORENTZ = ADIABATIC | {"COLLISION_MODEL": 1}


@pytest.mark.parametrize(
    "axis", ["NU_EE=0,0.1", "GAMMA_E=0,0.1", "DENS_3=0,1", "MPI_RANK_ORDER=1,2", "ZMAG=0,0.1"]
)
def test_it_is_refused_and_leaves_nothing(larmor: Larmor, solve: Solver, axis: str) -> None:
    directory = solve.prepare(LORENTZ)
    refused = larmor("scan", directory, "--vary", "KY=0.2,0.3", "--vary", axis, check=False)
    assert refused.returncode == 2
    assert f"{axis.partition('=')[0]} has no effect" in refused.stderr
    assert [path.name for path in directory.iterdir()] == ["input.cgyro"]


def test_a_service_refuses_it(service: Service, larmor: Larmor, solve: Solver) -> None:
    flags = ["--vary", "NU_EE=0,0.1", "--server", service.url]
    refused = larmor("scan", solve.prepare(LORENTZ), *flags, check=False)
    assert refused.returncode == 2
    assert "NU_EE has no effect" in refused.stderr


def test_a_key_need_only_act_at_some_points(larmor: Larmor, solve: Solver) -> None:
    directory = solve.prepare(ADIABATIC)
    switch = ["--vary", "COLLISION_KPERP=0,1"]
    larmor("scan", directory, *switch, "--vary", "NU_EE=0.1")
    # The switch acts at none of the points that this adds.
    larmor("scan", directory, *switch, "--vary", "NU_EE=0,0.1")
    assert len(list((directory / "scan/points").iterdir())) == 4
