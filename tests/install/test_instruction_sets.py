"""The packaged solver chooses its vector instructions for the CPU that it finds."""

import platform
from pathlib import Path

import pytest
from machines import run

DECK = """
NONLINEAR_FLAG=1
N_RADIAL=12
N_TOROIDAL=3
N_THETA=6
N_ENERGY=2
N_XI=4
COLLISION_MODEL=4
KY=0.2
DENS_1=1
DLNTDR_1=3
AMP=0.1
PRINT_STEP=1
DELTA_T=0.01
MAX_TIME=0.02
"""

# OpenBLAS makes its own choice, which OPENBLAS_CORETYPE may have fixed for the real CPU.
PLAIN_ALGEBRA = ":".join(
    f"/usr/lib/x86_64-linux-gnu/{name}/lib{name}.so.3" for name in ("blas", "lapack")
)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has a choice")
def test_old_and_new_cpus_give_one_answer(built: Path, tmp_path: Path) -> None:
    (tarball,) = built.glob("dist/*.tar.gz")
    run("tar", "--extract", "--file", tarball, "--directory", tmp_path)
    (solver,) = tmp_path.glob("*/bin/larmor-solve")

    checksums = []
    # The emulator stops at any instruction that its model lacks.
    for model, instructions in (("Nehalem", "SSE2"), ("Haswell", "AVX2")):
        case = tmp_path / model
        case.mkdir()
        (case / "input.cgyro").write_text(DECK)
        emulator = ["qemu-x86_64", "-cpu", model, "-E", f"LD_PRELOAD={PLAIN_ALGEBRA}"]
        assert f"with {instructions})" in run(*emulator, solver, case)
        checksums.append(float((case / "out.cgyro.prec").read_text().split()[-1]))
    assert checksums[0] > 0
    assert checksums[0] == pytest.approx(checksums[1], rel=1e-10)
