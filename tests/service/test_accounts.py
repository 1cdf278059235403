"""A service with no flags, on a machine that has other accounts."""

import json
import os
import re
import stat
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest
from outside_tools import Prometheus, find_tool
from service_support import Service

from support import LINEAR, REPOSITORY
from support.solver import TIMEOUT_SECONDS

IS_ROOT = os.geteuid() == 0
needs_root = pytest.mark.skipif(not IS_ROOT, reason="only root can act as another account")
# A service in a user namespace that maps nobody cannot tell its callers apart.
UNMAPPED = ("unshare", "--user")
REFUSAL = "answers only the account that started it"


def account(uid: int) -> tuple[str, ...]:
    """Runs a command under another uid, which may still use the test's files."""
    rights = ("--inh-caps=+dac_override", "--ambient-caps=+dac_override")
    return ("setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups", *rights)


ADA, BO = account(4242), account(4243)


def run(*command: object) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    return subprocess.run(
        words, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
    )


def curl(under: Sequence[str], url: str, *flags: str) -> tuple[int, str]:
    done = run(*under, "curl", "--noproxy", "*", "-sS", "-w", "%{http_code}", *flags, url)
    assert done.returncode == 0, done.stderr
    return int(done.stdout[-3:]), done.stdout[:-3]


def post(under: Sequence[str], url: str, *flags: str) -> tuple[int, str]:
    return curl(under, url, "-H", "Content-Type: application/json", "-d", "{}", *flags)


def procedures() -> list[str]:
    found = []
    for file in (REPOSITORY / "proto/larmor/v1").glob("*_service.proto"):
        text = file.read_text()
        name = re.search(r"^service (\w+)", text, re.MULTILINE)[1]
        found += [f"/larmor.v1.{name}/{call}" for call in re.findall(r"  rpc (\w+)", text)]
    return found


@dataclass
class Stranger:
    """A service, and how to run a command as someone whom it does not take for its own account."""

    service: Service
    under: Sequence[str]

    def token(self, role: str) -> str:
        words = ("token", "create", "guest", "--role", role, "--data", self.service.data)
        return self.service.program(*words).stdout.strip()


@pytest.fixture(params=[pytest.param("another uid", marks=needs_root), "an unknown uid"])
def stranger(request, larmor, tmp_path):
    service_under, under = ((), ADA) if request.param == "another uid" else (UNMAPPED, ())
    with Service(larmor, tmp_path / "data", under=service_under) as service:
        yield Stranger(service, under)


def test_a_stranger_learns_only_whether_it_is_up(stranger):
    url, under = stranger.service.url, stranger.under
    assert "/larmor.v1.JobService/DeleteJob" in procedures()
    pages = ["/", "/jobs/a", "/metrics", "/download/jobs/a.zip", "/download/jobs/a/input.cgyro"]
    answers = {page: curl(under, url + page) for page in [*pages, "/download/scans/a.csv"]}
    answers |= {call: post(under, url + call) for call in procedures()}
    for path, (status, text) in answers.items():
        assert (status, REFUSAL in text) == (403, True), path

    grpcurl = (*under, find_tool("grpcurl"), "-plaintext", stranger.service.address)
    assert REFUSAL in run(*grpcurl, "list").stderr
    refused = stranger.service.larmor("list", check=False, under=under)
    assert (refused.returncode, refused.stdout) == (77, "")
    assert REFUSAL in refused.stderr
    assert curl(under, url + "/healthz") == curl(under, url + "/readyz") == (200, "ok\n")


def test_a_stranger_with_a_token_has_its_role(stranger, solve):
    def submit(token: str) -> subprocess.CompletedProcess[str]:
        words = ("submit", solve.prepare(LINEAR), "--json")
        env = {"LARMOR_TOKEN": token}
        return stranger.service.larmor(*words, check=False, env=env, under=stranger.under)

    assert "is not valid" in submit("larmor_wrong").stderr
    assert "can only read" in submit(stranger.token("viewer")).stderr
    assert json.loads(submit(stranger.token("user")).stdout)["owner"] == "guest"
    signed = ("-H", f"Authorization: Bearer {stranger.token('viewer')}")
    assert curl(stranger.under, stranger.service.url + "/jobs", *signed)[0] == 200


def test_a_strangers_prometheus_needs_a_viewers_token(stranger, tmp_path_factory):
    address, under = stranger.service.address, stranger.under
    with Prometheus(tmp_path_factory.mktemp("without"), address, under) as prometheus:
        assert prometheus.wait_for("up") == [0]
    folder = tmp_path_factory.mktemp("with")
    (folder / "larmor-token").write_text(stranger.token("viewer") + "\n")
    authorization = {"credentials_file": "larmor-token"}
    with Prometheus(folder, address, under, authorization=authorization) as prometheus:
        assert prometheus.wait_for("larmor_ready") == [1]


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]"])
def test_its_own_account_needs_no_token(larmor, tmp_path, host):
    under = ADA if IS_ROOT else ()
    service = Service(larmor, tmp_path / "data", under=under)
    service.address = f"{host}:0"
    with service:
        listing = service.url + "/larmor.v1.JobService/ListJobs"
        assert (
            post(under, listing) == post(under, listing, "--http2-prior-knowledge") == (200, "{}")
        )
        assert curl(under, service.url + "/metrics")[0] == 200
        grpcurl = run(*under, find_tool("grpcurl"), "-plaintext", service.address, "list")
        assert "larmor.v1.JobService" in grpcurl.stdout
        assert service.larmor("list", under=under).stderr == ""
        if IS_ROOT:
            assert post((), listing)[0] == post(BO, listing)[0] == 403


# Takes the default port as uid 4243, in a network of its own. Prints how much each caller sends.
LISTENER = """
import fcntl, os, socket, struct
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
os.setuid(4243)
listener = socket.create_server(("127.0.0.1", 8080))
print("listening", flush=True)
while True:
    with listener.accept()[0] as connection:
        print(len(connection.recv(100)), flush=True)
"""


@needs_root
def test_nothing_is_sent_to_another_accounts_listener(larmor, solve):
    command = ["unshare", "--net", sys.executable, "-c", LISTENER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as listener:
        try:
            assert listener.stdout.readline() == "listening\n"
            under = ("nsenter", f"--target={listener.pid}", "--net")
            token, named = {"LARMOR_TOKEN": "secret"}, {"LARMOR_SERVER": "127.0.0.1:8080"}
            for env in ({}, token, named):
                done = larmor("submit", solve.prepare(LINEAR), check=False, env=env, under=under)
                assert done.returncode == 77, done.stderr
                assert "belongs to another account, uid 4243" in done.stderr
                assert listener.stdout.readline() == "0\n"
            larmor("get", "a", check=False, env=token | named, under=under)
            assert int(listener.stdout.readline()) > 0
        finally:
            listener.kill()


def open_to_others(data: Path) -> list[str]:
    return sorted(path.name for path in data.iterdir() if path.stat().st_mode & 0o077)


def test_its_files_are_private_in_a_folder_that_is_not(larmor, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    data.chmod(0o755)
    with Service(larmor, data, under=("sh", "-c", 'umask 022 && exec "$@"', "sh")) as service:
        service.submit(LINEAR, "--wait")
        assert open_to_others(data) == []
        service.kill()

        # As an earlier Larmor left them.
        for name in ("larmor.db", "larmor.db-wal", "larmor.db-shm"):
            (data / name).chmod(0o644)
        (data / "runs").chmod(0o755)
        service.start()
        assert open_to_others(data) == []
        assert stat.S_IMODE(data.stat().st_mode) == 0o755
        service.stop()

        (data / "runs").chmod(0o750)
        service.start()
        assert open_to_others(data) == ["runs"]
