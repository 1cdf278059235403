"""Commands that write files, when there is no room for them."""

import subprocess

import pytest

from support import LINEAR
from support.solver import TIMEOUT_SECONDS


def without_room(larmor, *args):
    command = ["prlimit", "--fsize=16", *larmor.command(*args)]
    return subprocess.run(
        command, env=larmor.env, capture_output=True, timeout=TIMEOUT_SECONDS, check=False
    ).returncode


@pytest.mark.parametrize(
    "words", [["example", "linear-itg"], ["scan", "{deck}", "--vary=KY=1", "-o"]]
)
def test_it_is_not_taken_for_bad_input(larmor, solve, tmp_path, words):
    directory = solve.prepare(LINEAR)
    filled = [word.format(deck=directory) for word in words]
    assert without_room(larmor, *filled, tmp_path / "new") == 4


def test_a_report_leaves_the_last_one_and_no_part_of_its_own(larmor, solve):
    directory = solve(LINEAR).directory
    (directory / "report.html").write_text("earlier")
    before = set(directory.iterdir())
    assert without_room(larmor, "report", directory) == 4
    assert (directory / "report.html").read_text() == "earlier"
    assert set(directory.iterdir()) == before


def test_a_download_leaves_nothing(service, larmor, tmp_path):
    job_id = service.submit(LINEAR, "--wait")
    assert without_room(larmor, "download", job_id, tmp_path / "new", "--server", service.url) == 4
    assert list((tmp_path / "new").iterdir()) == []
