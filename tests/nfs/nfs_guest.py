"""Runs a script in an emulated machine that has an NFS server and two clients of it."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from support import REPOSITORY, Run, deck_text
from support.decks import Deck

HERE = Path(__file__).parent
PARTS = REPOSITORY / "build-nfs"

# Only so that a hang ends.
TIMEOUT_SECONDS = 3000


class Guest:
    """Collects steps, runs them all in one boot, and then tells how each went."""

    def __init__(self, folder: Path, solver: Path):
        self.folder = folder
        self.steps: list[str] = []
        self.lines = ["source steps.sh"]
        shutil.copytree(HERE / "guest", folder, dirs_exist_ok=True)
        shutil.copytree(PARTS / "server", folder / "server", symlinks=True)
        shutil.copy(solver, folder / "larmor-solve")
        (folder / "log").mkdir()
        (folder / "runs").mkdir()

    def add_run(self, name: str, deck: Deck) -> None:
        (self.folder / "runs" / name).mkdir()
        (self.folder / "runs" / name / "input.cgyro").write_text(deck_text(deck))

    def do(self, *words: object) -> None:
        self.lines.append(shlex.join(map(str, words)))

    def record(self, step: str, *words: object) -> None:
        self.steps.append(step)
        self.do("record", step, *words)

    def boot(self) -> None:
        (self.folder / "script").write_text("\n".join(self.lines) + "\n")
        console = self.folder / "console"
        share = "local,security_model=none,multidevs=remap"
        machine = "-accel tcg -cpu max -m 1500 -nic none -display none -no-reboot"
        command = ["qemu-system-x86_64", *machine.split(), "-serial", f"file:{console}"]
        command += ["-kernel", str(PARTS / "kernel"), "-initrd", str(PARTS / "image")]
        command += ["-append", "console=ttyS0 quiet panic=-1 mitigations=off"]
        command += ["-virtfs", f"{share},path=/,mount_tag=host,readonly=on"]
        command += ["-virtfs", f"{share},path={self.folder},mount_tag=test"]
        subprocess.run(command, stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS, check=True)
        assert (self.folder / "finished").exists(), console.read_text(errors="replace")

    def _log(self, step: str, kind: str) -> str:
        return (self.folder / "log" / f"{step}.{kind}").read_text()

    def result(self, step: str, run: str = "") -> Run:
        """A step's status and output, with the run's directory as the server had it at the end."""
        status, out, err = (self._log(step, kind) for kind in ("status", "out", "err"))
        return Run(self.folder / "runs" / run, int(status), out, err)

    def bytes_written(self, step: str, client: str) -> int:
        """What a client sent to the server since the step before, by the kernel's count."""

        def total(after: str) -> int:
            counters = re.search(
                rf"mounted on /run/{client} with fstype nfs4.*?bytes:([ \t\d]+)",
                self._log(after, "mounts"),
                re.DOTALL,
            )
            assert counters
            return int(counters[1].split()[5])

        place = self.steps.index(step)
        return total(step) - (total(self.steps[place - 1]) if place else 0)
