"""Follows docs/tutorial.md: runs each block of commands, and finds the output that the page shows.

A `text` block holds lines that the block before it prints, in order, with … for any text.
"""

import contextlib
import os
import re
import subprocess
import sys

from support import REPOSITORY
from support.solver import TIMEOUT_SECONDS

PAGE = (REPOSITORY / "docs/tutorial.md").read_text()
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)
INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def assert_shows(shown, printed):
    rest = iter(printed.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(re.escape(part) for part in " ".join(line.split()).split("…"))
        found = any(re.fullmatch(pattern, " ".join(other.split())) for other in rest)
        assert found, f"the page shows\n{line}\nand the output is\n{printed}"


@contextlib.contextmanager
def second_terminal(command, directory, env):
    """Starts the service, on a free port, and yields its address."""
    words = [*command.split(), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(words, cwd=directory, env=env, stdout=subprocess.PIPE) as service:
        try:
            yield service.stdout.readline().decode().strip()
        finally:
            service.terminate()


def test_the_tutorial_is_true(larmor, tmp_path):
    env = {key: value for key, value in larmor.env.items() if key != "XDG_DATA_HOME"}
    env |= {"HOME": str(tmp_path), "PATH": f"{larmor.program.parent}{os.pathsep}{env['PATH']}"}
    assert {language for language, _ in BLOCKS} == {"sh", "python", "text"}
    printed = ""
    with contextlib.ExitStack() as terminals:
        for language, text in BLOCKS:
            if language == "text":
                assert_shows(text, printed)
            elif text.startswith("larmor serve"):
                env["LARMOR_SERVER"] = terminals.enter_context(second_terminal(text, tmp_path, env))
            else:
                done = subprocess.run(
                    [*INTERPRETERS[language], text],
                    cwd=tmp_path,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                    timeout=TIMEOUT_SECONDS,
                    check=False,
                )
                printed = done.stdout
                assert done.returncode == 0, text + printed
