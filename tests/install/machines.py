"""Where an installed Larmor is run: this machine, or a Debian with nothing but apt."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from support.solver import TIMEOUT_SECONDS

NOBODY = 65534

# The mounts and the processes end with the command, and are never seen from outside.
NAMESPACES = ["unshare", "--mount", "--pid", "--kill-child"]
ENTER = """mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" &&
    mount -t proc proc "$0/proc" && exec chroot "$0" "$@" """


def run(*words: object) -> str:
    command = [str(word) for word in words]
    return subprocess.check_output(command, text=True, timeout=TIMEOUT_SECONDS)


class BareDebian:
    """Of this machine's release, which is the one that its packages are for."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def __enter__(self) -> "BareDebian":
        self.bootstrap = subprocess.Popen(
            [
                *NAMESPACES,
                *["--mount-proc", "mmdebstrap", "--quiet", "--variant=apt"],
                *["--dpkgopt=force-unsafe-io", '--aptopt=APT::Sandbox::User "root"'],
                "--skip=cleanup/apt/lists",
                *[platform.freedesktop_os_release()["VERSION_CODENAME"], self.root],
            ],
            stdin=subprocess.DEVNULL,
        )
        return self

    def __exit__(self, *failure: object) -> None:
        self.bootstrap.kill()
        self.bootstrap.wait()

    def command(self, *words: object) -> list[object]:
        return [*NAMESPACES, "sh", "-c", ENTER, self.root, *words]

    def run_as_root(self, *words: object) -> str:
        return run(*self.command("env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C", *words))

    def install(self, package: Path) -> None:
        assert self.bootstrap.wait() == 0
        shutil.copy(package, self.root / "tmp")
        flags = ["--yes", "-qq", "--no-install-recommends"]
        self.run_as_root("apt-get", "install", *flags, f"/tmp/{package.name}")


class Installation:
    """Runs commands with nothing of the checkout on the path. In Debian the user is not root."""

    def __init__(self, prefix: Path, home: Path, debian: BareDebian | None = None) -> None:
        self.prefix, self.home, self.debian = prefix, home, debian
        self.files = debian.root / home.relative_to("/") if debian else home
        self.files.mkdir()
        if debian:
            os.chown(self.files, NOBODY, NOBODY)

    def command(self, *words: object) -> list[str]:
        settings = [f"HOME={self.home}", f"PATH={self.prefix}/bin:/usr/bin:/bin"]
        settings += [f"{key}={value}" for key, value in os.environ.items() if "OPENBLAS" in key]
        # Ranks that spin are a hundred times slower on a busy machine.
        settings += ["OMPI_MCA_mpi_yield_when_idle=1"]
        command = ["env", "--ignore-environment", "--chdir", self.home, *settings, *words]
        if self.debian:
            user = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--pdeathsig=keep"]
            command = self.debian.command("setpriv", *user, *command)
        return [str(word) for word in command]

    def __call__(self, *words: object) -> str:
        return run(*self.command(*words))
