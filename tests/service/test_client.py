"""The commands that talk to a service."""

import json
import re
import socket
import subprocess

import pytest
from service_support import ENDLESS, CallError, state_of, wait_until

from support import LINEAR, NONLINEAR, deck_text
from support.solver import TIMEOUT_SECONDS


def printed(done):
    return json.loads(done.stdout)


def test_a_jobs_life(service, solve):
    directory = solve.prepare(LINEAR | {"MAX_TIME": 0.8})
    name = "$(touch x); <b>'ky' \"scan\"</b> ω"
    words = ("submit", directory, "--name", name, "--request-id", "key")
    (job_id,) = service.larmor(*words, "--wait").stdout.splitlines()
    assert printed(service.larmor(*words, "--json"))["id"] == job_id
    assert service.larmor(*words, "--until", 3, check=False).returncode == 2

    eigenvalue = service.run(job_id).eigenvalue
    for shown in (service.larmor("get", job_id).stdout, service.larmor("list").stdout):
        assert name in shown
        assert "succeeded" in shown
        assert f"ω = {eigenvalue.real:.4f}, γ = {eigenvalue.imag:.4f}" in shown
    assert service.larmor("logs", job_id).stdout == service.run(job_id).text("solver.log")

    refused = service.larmor("resume", job_id, check=False)
    assert refused.returncode == 2
    assert "beyond 0.8" in refused.stderr
    job = printed(service.larmor("resume", job_id, "--until", 2, "-n", 2, "--wait", "--json"))
    assert (job["progress"]["step"], job["allocation"]["ranks"]) == ("100", 2)
    assert service.run(job_id).eigenvalue == pytest.approx(solve(LINEAR).eigenvalue, rel=1e-9)

    lines = [
        json.loads(line) for line in service.larmor("watch", job_id, "--json").stdout.splitlines()
    ]
    sequences = [int(event["sequence"]) for line in lines for event in line["events"]]
    assert sequences == [event["sequence"] for event in service.run(job_id).events]
    rest = printed(service.larmor("watch", job_id, "--json", "--cursor", lines[-1]["cursor"]))
    assert rest["events"] == []

    service.larmor("delete", job_id)
    assert not service.directory(job_id).exists()
    assert service.larmor("get", job_id, check=False).returncode == 66


def test_a_search_for_modes_has_no_times_and_is_not_extended(larmor, service, solve):
    search = LINEAR | {"EIGEN_MODES": 1}
    calm = search | dict.fromkeys(("DLNNDR_1", "DLNNDR_2", "DLNTDR_1", "DLNTDR_2"), 0.1)
    assert "in steps of" not in larmor("check", solve.prepare(calm)).stdout
    job_id = service.submit(calm, "--wait")
    assert service.get(job_id)["seeksModes"]
    for words in (("get", job_id), ("watch", job_id), ("list",)):
        shown = service.larmor(*words).stdout
        assert "stable" in shown
        assert "t = " not in shown
    for flags in ((), ("--until", 50)):
        refused = service.larmor("resume", job_id, *flags, check=False)
        assert (refused.returncode, "no end time" in refused.stderr) == (2, True)
    assert "answer: stable" in larmor("export", service.directory(job_id), check=False).stderr


def test_a_stopped_search_claims_no_checkpoint(service):
    job_id = service.submit(LINEAR | {"EIGEN_MODES": 8, "N_RADIAL": 8, "N_XI": 24, "N_ENERGY": 8})
    service.wait(job_id, "running")
    service.larmor("suspend", job_id)
    assert "starts afresh" in service.wait(job_id, "suspended")["stateMessage"]


def test_a_key_that_is_set_changes_the_job_and_not_the_users_deck(service, solve):
    directory = solve.prepare(LINEAR)
    job_id = service.larmor("submit", directory, "--set", "q = 2", "--wait").stdout.strip()
    assert service.run(job_id).checksums.tolist() == solve(LINEAR | {"Q": 2}).checksums.tolist()
    assert (directory / "input.cgyro").read_text() == deck_text(LINEAR)
    refused = service.larmor("submit", directory, "--set", "Q=2", "--vary", "Q=1,3", check=False)
    assert (refused.returncode, "both set and varied" in refused.stderr) == (2, True)


def test_a_nonlinear_job_shows_its_mean_flux(service):
    job_id = service.submit(NONLINEAR | {"PRINT_STEP": 4}, "--wait")
    summary = json.loads((service.directory(job_id) / "summary.json").read_text())
    assert service.call("ResultService/GetRunSummary", parent=f"jobs/{job_id}")["parameters"]["KY"]
    ions = summary["fluxes"]["species"][0]["energy"]["mean"]
    assert service.get(job_id)["answer"]["fluxes"]["species"][0]["energy"]["mean"] == ions
    shown = re.search(r"\n +D +\S+ +(\S+)", service.larmor("get", job_id).stdout)
    assert float(shown[1]) == pytest.approx(ions, rel=1e-3)


def test_the_summary_of_an_earlier_part_of_the_run_is_not_served(service):
    job_id = service.submit(NONLINEAR, "--wait")
    path = service.directory(job_id) / "summary.json"
    summary = json.loads(path.read_text())
    path.write_text(json.dumps(summary | {"rows": 1}))
    served = service.call("ResultService/GetRunSummary", parent=f"jobs/{job_id}")
    assert int(served["rows"]) == int(summary["rows"]) > 1


def test_a_deck_as_people_type_it_gives_the_clean_ones_result(service, solve):
    directory = solve.prepare("")
    typed = deck_text(LINEAR).lower().replace("=", " =\t").replace("\n", " # r\xe9sum\xe9=1\r\n")
    (directory / "input.cgyro").write_bytes(b"\xef\xbb\xbf" + typed.encode("latin-1"))
    job_id = service.larmor("submit", directory, "--wait").stdout.strip()
    assert service.run(job_id).checksums.tolist() == solve(LINEAR).checksums.tolist()


def test_a_failure_has_the_solvers_status_and_words_and_is_not_retried(service, solve):
    bad = solve.prepare(deck_text(LINEAR) + "N_RADAIL=4\nKY=0,5\n")
    done = service.larmor("submit", bad, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "N_RADIAL" in done.stderr
    assert "0,5" in done.stderr
    assert service.larmor("submit", solve.prepare(LINEAR), "-n", 5, check=False).returncode == 4
    assert printed(service.larmor("list", "--json"))["jobs"] == []

    unstable = solve.prepare(LINEAR | {"DELTA_T": 1.0, "MAX_TIME": 200, "PRINT_STEP": 1})
    done = service.larmor("submit", unstable, "--wait", check=False)
    job_id = done.stdout.strip()
    assert done.returncode == service.larmor("watch", job_id, check=False).returncode == 3
    run = service.run(job_id)
    assert run.finished["message"] in done.stderr
    assert service.get(job_id)["stateMessage"] == run.finished["message"]
    assert run.events[-1]["attempt"] == 1
    assert service.get(job_id)["progress"]["simulatedTime"] == run.times[-1] > 0


def test_watch_and_logs_go_on_across_a_restart_of_the_service(service, tmp_path):
    job_id = service.submit(ENDLESS)
    service.wait(job_id, "running")
    followers = {}
    for words in (("watch", job_id, "--json"), ("logs", job_id, "--follow")):
        output = tmp_path / words[0]
        with output.open("w") as file:
            command = service.program.command(*words, "--server", service.url)
            followers[words[0]] = subprocess.Popen(command, stdout=file)
        wait_until(output.read_text)
    service.kill()
    service.start()
    assert state_of(printed(service.larmor("cancel", job_id, "--json"))) == "cancelled"

    assert followers["watch"].wait(TIMEOUT_SECONDS) == 75
    assert followers["logs"].wait(TIMEOUT_SECONDS) == 0
    run = service.run(job_id)
    assert (tmp_path / "logs").read_text() == run.text("solver.log")
    lines = map(json.loads, (tmp_path / "watch").read_text().splitlines())
    sequences = [int(event["sequence"]) for line in lines for event in line["events"]]
    assert sequences == list(range(1, len(run.events) + 1))


def test_download_overwrites_nothing_unless_forced(service, tmp_path):
    job_id = service.submit(LINEAR, "--wait")
    target = tmp_path / "new" / "folder"
    for _ in range(2):
        service.larmor("download", job_id, target)

    def contents(directory):
        return {path.name: path.read_bytes() for path in directory.iterdir()}

    assert contents(target) == contents(service.directory(job_id))
    (target / "out.cgyro.prec").write_text("my own results")
    (target / "bin.cgyro.geo").unlink()
    before = contents(target)
    refused = service.larmor("download", job_id, target, check=False)
    assert refused.returncode == 2
    assert "out.cgyro.prec" in refused.stderr
    assert contents(target) == before
    service.larmor("download", job_id, target, "--force")
    assert contents(target) == contents(service.directory(job_id))


def test_listing_and_completion(service):
    ids = [service.submit(LINEAR | {"MAX_TIME": 0.4}, "--name", name) for name in ("a1", "a2", "b")]

    def listed(*flags):
        return [job["id"] for job in printed(service.larmor("list", "--json", *flags))["jobs"]]

    assert listed() == listed("--limit", 0) == ids[::-1]
    assert listed("--limit", 1, "--filter", 'display_name : "A"') == [ids[1]]
    assert service.larmor("list", "--filter", "state = sleepy", check=False).returncode == 2
    assert f"{ids[2]}\tb\n" in service.larmor("__complete", "cancel", ids[2][:4]).stdout
    assert "larmor" in service.larmor("completion", "bash").stdout


def test_tokens(serve, larmor, solve, tmp_path):
    service = serve("--auth")
    data = ("--data", service.data)
    ada = printed(larmor("token", "create", "ada", "--json", *data))
    file = tmp_path / "token"
    file.write_text(larmor("token", "create", "bo", *data).stdout, "utf-16", newline="\r\n")
    as_ada = {"LARMOR_TOKEN": ada["token"]}

    assert service.larmor("list", check=False).returncode == 77
    job_id = service.larmor("submit", solve.prepare(LINEAR), env=as_ada).stdout.strip()
    assert printed(service.larmor("get", job_id, "--json", "--token-file", file))["owner"] == "ada"
    assert service.larmor("delete", job_id, "--token-file", file, check=False).returncode == 77
    with pytest.raises(CallError, match="unauthenticated"):
        service.get(job_id)

    larmor("token", "revoke", ada["id"], *data)
    assert service.larmor("list", env=as_ada, check=False).returncode == 77
    assert [
        token["username"] for token in printed(larmor("token", "list", "--json", *data))["tokens"]
    ] == ["bo"]
    assert ada["token"] not in service.log.read_text()


def test_the_service_logs_json_and_shuts_down_cleanly(service):
    job_id = service.submit(LINEAR, "--wait")
    assert service.stop() == 0
    lines = [json.loads(line) for line in service.log.read_text().splitlines()]
    states = [line["state"] for line in lines if line.get("job_id") == job_id and "state" in line]
    assert (states[0], states[-1]) == ("starting", "succeeded")
    assert {line["level"] for line in lines} == {"INFO"}


def test_an_absent_service_is_an_error_at_once(larmor, solve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*unused.getsockname())
        for words in (["list"], ["watch", "a"], ["submit", solve.prepare(LINEAR)]):
            done = larmor(*words, "--server", address, check=False)
            assert done.returncode == 69
            assert "cannot reach the service" in done.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("submt x", "submit"),
        ("submit", "DIR is missing"),
        ("submit no-such-folder", "no-such-folder"),
        ("submit . -n 0", "from 1 to"),
        ("run . --backend gpu", "auto, cpu or cuda"),
        ("run . --solver no-such-solver", "no-such-solver"),
        ("get ../x", "not a job's id"),
        ("get a b", "was not expected"),
        ("get a --server ftp://localhost", "not a service's URL"),
        ("serve --listen 0.0.0.0:0", "needs tokens and TLS"),
        ("serve --listen 127.0.0.1:0 --memory lots", "such as 48GiB"),
        ("serve --listen 127.0.0.1:0 --grafana-url javascript:x", "http://"),
        ("token create Ada!", "not a user name"),
        ("token create ada --role king", "viewer, user or administrator"),
    ],
)
def test_bad_usage_exits_2(larmor, tmp_path, words, complaint):
    done = larmor(*words.split(), check=False, env={"LARMOR_DATA": str(tmp_path)})
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
