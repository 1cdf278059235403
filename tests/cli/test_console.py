"""What a person sees, on a terminal and in a log."""

import contextlib
import fcntl
import os
import re
import struct
import subprocess
import termios

import pytest

from support import LINEAR, NONLINEAR

ERASE = "\x1b[K"


def run_on_terminal(solve, deck, columns):
    """Everything that the solver writes to a pseudo-terminal of this width."""
    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    command = solve.command(solve.prepare(deck))
    output = b""
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        # Linux reports the end of a terminal's output as an error.
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                output += chunk
    os.close(screen)
    assert process.returncode == 0
    return output.decode()


def progress_lines(output):
    return re.findall(r"\r([^\r\n]+)" + re.escape(ERASE), output)


def test_a_terminal_gets_a_progress_line_with_the_time_left(solve):
    output = run_on_terminal(solve, NONLINEAR, columns=120)
    lines = progress_lines(output)
    percents = [int(re.match(r" *(\d+)%  t = \S+ +\d+ .* left", line)[1]) for line in lines]
    assert percents == sorted(percents)
    assert re.match(r"100%  t = 0\.4 +0 s left  energy flux = ", lines[-1])
    assert f"{lines[-1]}{ERASE}\r{ERASE}" in output, "the progress line is cleared at the end"
    assert "reached t = 0.4" in output
    assert "error =" not in output


def test_the_progress_line_never_wraps(solve):
    lines = progress_lines(run_on_terminal(solve, NONLINEAR, columns=30))
    assert max(len(line) for line in lines) == 29


def test_mpirun_on_a_terminal_keeps_the_progress_line(solve):
    assert progress_lines(run_on_terminal(solve.on(2), NONLINEAR, columns=120))


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_log_gets_a_line_per_output_and_no_control_codes(solve, ranks):
    run = solve.on(ranks)(NONLINEAR)
    times = [float(time) for time in re.findall(r"^t = (\S+)", run.stdout, re.MULTILINE)]
    assert times == pytest.approx(run.times)
    assert "\x1b" not in run.stdout


def test_a_nonlinear_run_ends_with_its_mean_fluxes(solve):
    run = solve(NONLINEAR)
    *_, ions, electrons, verdict = run.stdout.splitlines()
    assert verdict.startswith("no estimate: the run is too short")
    rows = [line.split()[1:] for line in (ions, electrons)]
    second_half = run.fluxes[len(run.times) // 2 :].sum(axis=(1, 2)).mean(axis=0)
    printed = [float(value) for row in rows for value in row]
    assert printed == pytest.approx(second_half.T.ravel(), rel=1e-3)
    assert re.search(r"^40 steps, \S+ ms each \(.*nonlinear.*\)$", run.stdout, re.MULTILINE)
    assert re.search(r"^peak memory: [\d.]+ [MG]iB$", run.stdout, re.MULTILINE)


def test_a_linear_run_ends_with_its_eigenvalue(solve):
    run = solve(LINEAR | {"MAX_TIME": 100, "FREQ_TOL": 0.05})
    omega, gamma = re.match(r"omega = (\S+)  gamma = (\S+)", run.stdout.splitlines()[-1]).groups()
    assert complex(float(omega), float(gamma)) == pytest.approx(run.eigenvalue, abs=1e-5)


def test_a_full_standard_output_does_not_end_the_run(solve):
    directory = solve.prepare(LINEAR)
    full = os.open("/dev/full", os.O_WRONLY)
    status = subprocess.call(solve.command(directory), stdout=full)
    os.close(full)
    assert status == 0
    assert "EXIT" in (directory / "out.cgyro.info").read_text()
