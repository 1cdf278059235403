"""Runs whose ranks reach their directory through different NFS clients. See `make test-nfs`."""

import os
import shutil
import subprocess

import pytest
from nfs_guest import Guest

from support import NONLINEAR, REPOSITORY, assert_same_to_rounding

RUNS = range(int(os.environ.get("LARMOR_NFS_RUNS", "20")))

# A checkpoint every step. Records of 896 bytes, so that most pages hold parts of both ranks'.
SMALL = NONLINEAR | {"N_TOROIDAL": 3, "N_RADIAL": 8, "N_THETA": 7, "N_ENERGY": 2, "N_XI": 4}
SMALL |= {"HIPREC_FLAG": 1, "PRINT_STEP": 1, "RESTART_STEP": 1}
# Shear and the exchange add arrays to bin.larmor.restart.
FULL = SMALL | {"GAMMA_E": 0.4, "EXCH_FLAG": 1}
PAUSE, END = 0.04, 0.06

# Who writes the first checkpoints, and who resumes. Rank 0 is on the first client.
CLIENTS = [("ab", "ba"), ("ba", "a"), ("ab", "a"), ("ba", "b"), ("ab", "b")]


def deck_of(number):
    mode = {"RESTART_PRESERVATION_MODE": (3, 4, 2, 3, 1, 3, 3)[number % 7]}
    return (SMALL if number % 4 < 2 else FULL) | mode


def grid_of(number):
    return ("2x1", "1x2")[number % 2]


def add_run_and_resumption(guest, number):
    name, (first, second) = f"run{number}", CLIENTS[number % len(CLIENTS)]
    guest.add_run(name, deck_of(number))
    for client in "ab":
        guest.do("look", client, name)
    guest.record(f"{name}-first", "solve", first, name, "--until", PAUSE, "--grid", grid_of(number))
    other_grid = ["--grid", grid_of(number + 1)] if len(second) == 2 else []
    guest.record(f"{name}-second", "solve", second, name, "--until", END, *other_grid)


def add_handover(guest):
    """Client b remembers a checkpoint that is now the previous one, and shorter output files."""
    for name, last in (("stale-root", "ba"), ("stale-rank", "ab")):
        guest.add_run(name, FULL)
        guest.record(f"{name}-1", "solve", "a", name, "--until", 0.02)
        guest.do("look", "b", name)
        guest.record(f"{name}-2", "solve", "a", name, "--until", 0.03)
        guest.record(name, "solve", last, name, "--until", END)


def add_edit(guest):
    """Client b remembers the deck as it was before an edit on a."""
    append = "echo DLNTDR_1=3.5 >>input.cgyro"
    # As an editor does that keeps a backup.
    replace = f"mv input.cgyro backup && cp backup input.cgyro && {append}"
    for name, edit, clients in (("appended", append, "ba"), ("replaced", replace, "ab")):
        guest.add_run(name, SMALL | {"DLNTDR_1": None})
        guest.do("look", "b", name)
        guest.do("sh", "-c", f"cd /run/a/{name} && {edit}")
        guest.record(name, "solve", clients, name, "--until", END)


def add_service(guest):
    """A test of the Kubernetes executor's, with the service on client a and the pod on b."""
    package = "./services/internal/executor/kubernetes"
    build = ["go", "test", "-c", "-o", guest.folder / "service-test", package]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    shutil.copy(REPOSITORY / "containers/mpijob/bin/larmor-pack", guest.folder)
    programs = ["LARMOR_SOLVER=/run/test/larmor-solve", "LARMOR_PACK=/run/test/larmor-pack"]
    folders = ["TMPDIR=/run/a", "LARMOR_POD_TMPDIR=/run/b"]
    flags = ["-test.v", "-test.run=TestTheRealScriptGivesEachItsTurn"]
    guest.record("service", "env", *programs, *folders, "./service-test", *flags)


@pytest.fixture(scope="module")
def guest(solve, tmp_path_factory):
    guest = Guest(tmp_path_factory.mktemp("guest"), solve.program)
    guest.add_run("separate", SMALL)
    guest.do("look", "b", "separate")
    absent = "test ! -e /run/b/separate/new"
    unseen = f"{absent} && touch /run/a/separate/new && {absent}"
    guest.record("separate", "sh", "-c", unseen)
    for number in RUNS:
        add_run_and_resumption(guest, number)
    add_handover(guest)
    add_edit(guest)
    add_service(guest)
    guest.boot()
    return guest


def assert_clean(run):
    # EXCH_FLAG is warned of on any file system, as a departure from CGYRO.
    expected = ("note: ", "warning: input.cgyro:")
    complaints = [line for line in run.stderr.splitlines() if not line.startswith(expected)]
    assert (run.returncode, complaints) == (0, [])


def test_one_client_does_not_see_at_once_what_the_other_does(guest):
    assert_clean(guest.result("separate"))


@pytest.mark.parametrize("number", RUNS)
def test_run_resumes_to_the_answer_of_one_rank(solve, guest, number):
    name = f"run{number}"
    assert_clean(guest.result(f"{name}-first"))
    run = guest.result(f"{name}-second", name)
    assert_clean(run)
    first, second = run.events_of("started")
    split = first["processGrid"]
    assert f"{split['velocity']}x{split['toroidal']}" == grid_of(number)
    assert second["startTime"] == pytest.approx(PAUSE)
    assert [saved["step"] for saved in run.events_of("checkpoint")] == [1, 2, 3, 4, 5, 6]
    assert_same_to_rounding(run, solve(deck_of(number), "--until", END))

    # The smaller share is a third of the state, in each of four checkpoints.
    state = (run.directory / "bin.cgyro.restart").stat().st_size - 16384
    assert min(guest.bytes_written(f"{name}-first", client) for client in "ab") >= 4 * state // 3


@pytest.mark.parametrize("name", ["stale-root", "stale-rank"])
def test_client_that_remembers_an_earlier_checkpoint_resumes_from_the_last(solve, guest, name):
    run = guest.result(name, name)
    assert_clean(run)
    assert run.events_of("started")[-1]["startTime"] == pytest.approx(0.03)
    assert_same_to_rounding(run, solve(FULL, "--until", END))


@pytest.mark.parametrize("name", ["appended", "replaced"])
def test_every_rank_computes_with_the_deck_as_it_is_now(solve, guest, name):
    run = guest.result(name, name)
    assert_clean(run)
    assert_same_to_rounding(run, solve(SMALL | {"DLNTDR_1": 3.5}, "--until", END))


def test_service_and_pod_see_each_others_decks_turns_and_events(guest):
    run = guest.result("service")
    assert run.returncode == 0, run.stdout
    assert "--- PASS: TestTheRealScriptGivesEachItsTurn" in run.stdout
    assert guest.bytes_written("service", "b") > 0
