"""Builds a clone of the last commit, installs it in three ways, and removes the clone.

`make test-install` runs these tests. They need root and apt's sources, and change nothing outside a
temporary folder but the compilers' caches.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from machines import BareDebian, Installation, run

from support import REPOSITORY


@pytest.fixture(scope="session")
def scratch() -> Iterator[Path]:
    if os.geteuid() != 0:
        pytest.exit("The installation tests need root, to enter a bare Debian.", 2)
    with tempfile.TemporaryDirectory(prefix="larmor-install-") as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def debian(scratch: Path) -> Iterator[BareDebian]:
    """It is fetched while the clone compiles."""
    with BareDebian(scratch / "debian") as system:
        yield system


@pytest.fixture(scope="session")
def built(scratch: Path, debian: BareDebian) -> Path:
    """A folder with the packages in dist, and what `make install` and `make uninstall` left."""
    clone = scratch / "clone"
    run("git", "clone", "--quiet", f"file://{REPOSITORY}", clone)

    def make(*words: str) -> None:
        # What the make around these tests was told is not for this one.
        ours = {key: value for key, value in os.environ.items() if "MAKE" not in key}
        ours.pop("BUILD", None)
        ours["npm_config_prefer_offline"] = "true"
        ours |= {"DEBFULLNAME": "Ada R&D/Plasma", "DEBEMAIL": "ada@example.org"}
        subprocess.run(["make", *words], cwd=clone, env=ours, check=True)

    # One build serves all, since compiling is most of the time.
    make("package", "PACKAGE_BUILD=build", "CMAKE_FLAGS=-DLARMOR_CUDA=OFF")
    make("install", f"PREFIX={scratch}/my prefix")

    staged = [f"DESTDIR={scratch}/uninstalled", "PREFIX=/opt/tools"]
    # The second is where the service keeps its data, if the prefix is ~/.local.
    for name in ("bin/another-program", "share/larmor/larmor.db"):
        theirs = scratch / "uninstalled/opt/tools" / name
        theirs.parent.mkdir(parents=True)
        theirs.touch()
    make("install", *staged)
    assert (scratch / "uninstalled/opt/tools/bin/larmor").exists()
    make("uninstall", *staged)

    assert run("git", "-C", clone, "status", "--porcelain") == ""
    (clone / "dist").rename(scratch / "dist")
    shutil.rmtree(clone)
    return scratch


@pytest.fixture(scope="session")
def with_package(built: Path, debian: BareDebian) -> BareDebian:
    (package,) = built.glob("dist/*.deb")
    debian.install(package)
    return debian


@pytest.fixture(scope="session", params=["clone", "deb", "tarball"])
def installed(request: pytest.FixtureRequest, built: Path) -> Installation:
    if request.param == "clone":
        return Installation(built / "my prefix", built / "home")
    debian = request.getfixturevalue("with_package")
    if request.param == "deb":
        return Installation(Path("/usr"), Path("/tmp/deb"), debian)

    # The package leaves its libraries, which a tarball's user installs.
    debian.run_as_root("dpkg", "--purge", "larmor")
    assert not list(debian.root.glob("usr/**/*larmor*"))
    (tarball,) = built.glob("dist/*.tar.gz")
    run("tar", "--extract", "--file", tarball, "--directory", debian.root / "opt")
    (debian.root / "opt" / tarball.name.removesuffix(".tar.gz")).rename(debian.root / "opt/moved")
    return Installation(Path("/opt/moved"), Path("/tmp/tarball"), debian)
