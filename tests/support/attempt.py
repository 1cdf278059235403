"""Runs the solver in the background, to be signalled or killed."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from support.solver import TIMEOUT_SECONDS

# An end that no test waits for, so that an attempt cannot finish before it is interrupted.
NEVER = 1e6


class Attempt:
    """A solver, or mpirun and its ranks. Leaving the `with` block kills them all."""

    def __init__(self, command: list[str], directory: Path):
        self.log = directory / "events.jsonl"
        self.start = self.log.stat().st_size if self.log.exists() else 0
        self.has_launcher = command[0] == "mpirun"
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True
        )

    def __enter__(self) -> "Attempt":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            assert self.process.poll() is None, "the solver ended by itself"
            assert time.monotonic() < deadline
            time.sleep(0.0002)

    def wait_for(self, kind: str, count: int = 1) -> None:
        """Until this attempt has logged so many events of a kind."""
        key = f'"{kind}":{{'.encode()
        self.wait_until(
            lambda: self.log.exists() and self.log.read_bytes().count(key, self.start) >= count
        )

    def solvers(self) -> list[int]:
        """The living ranks' process ids. Each has its own process group, but mpirun's session."""
        found = []
        for pid in (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()):
            with contextlib.suppress(OSError):
                if os.getsid(pid) == self.process.pid and _is_alive(pid):
                    found.append(pid)
        return [pid for pid in found if not (self.has_launcher and pid == self.process.pid)]

    def rank(self, number: int) -> int:
        """The process id of one of mpirun's ranks."""
        mark = f"OMPI_COMM_WORLD_RANK={number}".encode()
        (pid,) = (
            pid
            for pid in self.solvers()
            if mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
        )
        return pid

    def wait(self) -> int:
        return self.process.wait(TIMEOUT_SECONDS)

    def stop(self, number: int) -> int:
        self.process.send_signal(number)
        return self.wait()

    def signal_solvers(self, number: int) -> None:
        for pid in self.solvers():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self) -> None:
        """SIGKILL to every rank. mpirun gets a moment to remove their shared-memory files."""
        self._kill_solvers()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        self.process.kill()
        self.process.wait()
        self._kill_solvers()

    def _kill_solvers(self) -> None:
        while self.solvers():
            self.signal_solvers(signal.SIGKILL)
            time.sleep(0.001)


def _is_alive(pid: int) -> bool:
    """A process holds its locks until its last thread ends, which a GPU's driver can delay."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    state, threads = fields[0], int(fields[17])
    return state != "Z" or threads > 1
