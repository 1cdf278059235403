"""Runs `larmor` and its service as a user does.

job_id = service.submit(NONLINEAR, "-n", 2)     # through the command line
job = service.wait(job_id)                      # until it is at rest, or wait(job_id, "running")
service.call("JobService/GetJob", name=job["name"])     # JSON over HTTP
service.run(job_id).checksums                   # the run directory, as a support.Run
service.kill(); service.start()                 # on the same data folder and port
"""

import contextlib
import json
import os
import signal
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

from support import NONLINEAR, Run
from support.solver import TIMEOUT_SECONDS

AT_REST = ("succeeded", "failed", "cancelled", "suspended")

# Runs until it is stopped. Its steps are so short that it is minutes from outgrowing its grid.
ENDLESS = NONLINEAR | {"HIPREC_FLAG": 1, "DELTA_T": 0.0002, "MAX_TIME": 10_000}

# The service is on loopback, whatever proxy the environment names.
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class CallError(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code, self.message = code, message


def wait_until(condition, pause=0.02):
    """Returns the condition's first true value. The deadline only ends a hang."""
    deadline = time.monotonic() + TIMEOUT_SECONDS / 3
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return value


def state_of(job):
    return job["state"].removeprefix("JOB_STATE_").lower()


class Larmor:
    """The program beside the solver under test."""

    def __init__(self, solve):
        self.solve = solve
        self.program = solve.program.with_name("larmor")
        self.env = {
            key: value for key, value in os.environ.items() if not key.startswith("LARMOR_")
        }
        # On a machine with GPUs, jobs would take them.
        self.env["CUDA_VISIBLE_DEVICES"] = ""

    def command(self, *args):
        return [str(word) for word in (self.program, *args)]

    def __call__(self, *args, check=True, env=None, under=()):
        done = subprocess.run(
            [*under, *self.command(*args)],
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        assert not check or done.returncode == 0, f"exit status {done.returncode}: {done.stderr}"
        return done


class Service:
    """`larmor serve` on a free loopback port. Leaving the `with` block ends it and its jobs.

    `under` is a command that it is started through, such as `nsenter`.
    """

    def __init__(self, larmor, data, *flags, under=()):
        self.program, self.data, self.flags, self.under = larmor, Path(data), flags, under
        self.address, self.url, self.process = "127.0.0.1:0", None, None
        self.log = self.data.with_name(self.data.name + ".log")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        while pids := self.processes():
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.01)

    def start(self):
        command = self.program.command("serve", "--data", self.data, "--listen", self.address)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.under, *command, *map(str, self.flags)],
                env=self.program.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        with self.process.stdout as output:
            url = output.readline().strip()
        assert url, f"the service did not start: {self.log.read_text()}"
        self.url, self.address = url, url.partition("://")[2]

    def stop(self):
        """Shuts it down, and returns its exit status."""
        self.process.terminate()
        return self.process.wait(TIMEOUT_SECONDS)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def processes(self, job_id="", name=None):
        """The pids of a job's launcher and ranks, or all jobs' and packs', by where they work."""
        folder = self.directory(job_id) if job_id else self.data
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                works_there = (process / "cwd").readlink().is_relative_to(folder)
                if works_there and name in (None, (process / "comm").read_text().strip()):
                    found.append(int(process.name))
        return found

    def larmor(self, *args, check=True, env=None, under=()):
        """A client's command."""
        env = {"LARMOR_SERVER": self.url} | (env or {})
        return self.program(*args, check=check, env=env, under=under)

    def fetch(self, path):
        """The status and the text of a page."""
        try:
            with HTTP.open(self.url + path, timeout=TIMEOUT_SECONDS) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.status, refusal.read().decode()

    def logged(self, level):
        """The log's entries at a level, such as "WARN"."""
        entries = map(json.loads, self.log.read_text().splitlines())
        return [entry for entry in entries if entry["level"] == level]

    def call(self, method, headers=None, **request):
        call = urllib.request.Request(
            f"{self.url}/larmor.v1.{method}",
            json.dumps(request).encode(),
            {"Content-Type": "application/json"} | (headers or {}),
        )
        try:
            with HTTP.open(call, timeout=TIMEOUT_SECONDS) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            with refusal:
                body = json.load(refusal)
            raise CallError(body["code"], body.get("message", "")) from None

    def submit(self, deck, *flags):
        return self.larmor("submit", self.program.solve.prepare(deck), *flags).stdout.strip()

    def get(self, job_id):
        return self.call("JobService/GetJob", name=f"jobs/{job_id}")

    def wait(self, job_id, *states):
        """Until the job is in one of the states, or at rest. It must then be in one of them."""
        job = wait_until(lambda: state_of(job := self.get(job_id)) in (*states, *AT_REST) and job)
        assert not states or state_of(job) in states, job
        return job

    def directory(self, job_id):
        return self.data.resolve() / "runs" / job_id

    def run(self, job_id):
        return Run(self.directory(job_id))
