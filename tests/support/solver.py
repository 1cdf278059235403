"""Launches the solver under test."""

import os
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from support.decks import Deck, deck_text
from support.run import Run

# Only so that a hang ends; no test depends on speed.
TIMEOUT_SECONDS = 900

# Open MPI refuses root unless told, spins while it waits, and pauses for seconds after a failure.
MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"]
MPIRUN += ["--allow-run-as-root"] if os.geteuid() == 0 else []
NO_PAUSE = ["--mca", "odls_base_sigkill_timeout", "0"]

# Made-up nodes, whose names are never looked up. They talk over loopback and share no memory.
PRETEND = {
    "plm": "rsh",
    "plm_rsh_agent": str(Path(__file__).with_name("pretend-remote")),
    "plm_rsh_no_tree_spawn": "1",
    # Otherwise a daemon that fails to start says nothing, and mpirun waits for it for ever.
    "orte_leave_session_attached": "1",
    "if_base_do_not_resolve": "1",
    "oob_tcp_if_include": "lo",
    "btl_tcp_if_include": "lo",
    "btl": "self,tcp",
    "pml": "ob1",
    "rtc": "^hwloc",
}


@dataclass(frozen=True)
class Solver:
    program: Path
    backend: str
    new_directory: Callable[[], Path]
    ranks: int = 1
    nodes: tuple[int, ...] = ()

    def on(self, ranks: int) -> "Solver":
        """The same solver under mpirun, with a thread for each rank. One rank needs no mpirun."""
        return replace(self, ranks=ranks)

    def on_nodes(self, *ranks: int) -> "Solver":
        """The same on made-up nodes of so many ranks each."""
        return replace(self, ranks=sum(ranks), nodes=ranks)

    @property
    def launcher(self) -> list[str]:
        if self.ranks == 1:
            return []
        flags = [*NO_PAUSE]
        if self.nodes:
            flags += [word for setting in PRETEND.items() for word in ("--mca", *setting)]
            flags += ["--host", ",".join(f"node{i}:{n}" for i, n in enumerate(self.nodes))]
        return [*MPIRUN, *flags, "-n", str(self.ranks), "env", "OMP_NUM_THREADS=1"]

    def __call__(
        self,
        deck: Deck | str,
        *args: object,
        check: bool = True,
        env: Mapping[str, str] | None = None,
    ) -> Run:
        """Run a deck in a new directory."""
        return self.again(self.prepare(deck), *args, check=check, env=env)

    def prepare(self, deck: Deck | str) -> Path:
        """A new directory that holds only the deck."""
        directory = self.new_directory()
        (directory / "input.cgyro").write_text(deck if isinstance(deck, str) else deck_text(deck))
        return directory

    def command(self, directory: Path, *args: object) -> list[str]:
        """The command line, for tests that start the process themselves."""
        words = [str(word) for word in (*self.launcher, self.program, directory, *args)]
        return words if "--backend" in words else [*words, "--backend", self.backend]

    def again(
        self,
        directory: Path,
        *args: object,
        check: bool = True,
        env: Mapping[str, str] | None = None,
    ) -> Run:
        """Run in a directory as it is. With `check`, any exit status but 0 fails the test."""
        run = execute(self.command(directory, *args), directory, env)
        if check and run.returncode != 0:
            raise AssertionError(f"exit status {run.returncode} in {directory}:\n{run.stderr}")
        return run


def execute(command: list[str], directory: Path, env: Mapping[str, str] | None = None) -> Run:
    """Run any command line that works on `directory`."""
    done = subprocess.run(
        command,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    return Run(directory, done.returncode, done.stdout, done.stderr)
