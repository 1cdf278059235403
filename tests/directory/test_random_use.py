"""Seeded sequences of everything that a user does to one directory."""

import random
import signal

import numpy as np
import pytest
from directory_support import (
    PROFILED_MODE,
    edit,
    foresee,
    remove_checkpoint,
    summarize,
    write_profiles,
)

from support import NEVER, Attempt, Run

DECK = PROFILED_MODE | {"N_THETA": 8, "N_ENERGY": 2, "N_XI": 4, "PRINT_STEP": 5, "FREQ_TOL": 0}
DECK |= {"RESTART_STEP": 3, "MAX_TIME": 1.2, "UP_THETA": 1.0}
CHOICES = {"KY": [0.2, 0.3, 0.4], "UP_THETA": [0.5, 1.0, 2.0]}


def rows_in(directory):
    """Each row's lines. With the checksum's 13 digits, two plasmas never share one."""
    paths = [directory / f"out.cgyro.{name}" for name in ("time", "prec")]
    if not all(path.exists() for path in paths):
        return []
    return list(zip(*(path.read_text().splitlines() for path in paths), strict=False))


class User:
    """Works in a directory, and keeps its own account of what made each row."""

    def __init__(self, solve, seed):
        self.solve, self.chance = solve, random.Random(seed)
        self.directory = solve.prepare(DECK)
        self.deck = {key: DECK[key] for key in CHOICES}
        self.kept = {}  # key: (value, what the deck had then)
        self.maker = {}  # row: physics
        self.finished = set()
        self.gradient = 2.5
        write_profiles(self.directory, self.gradient)

    def edit(self):
        key = self.chance.choice(list(CHOICES))
        self.deck[key] = self.chance.choice(CHOICES[key])
        edit(self.directory, key, self.deck[key])

    def replace_profile(self):
        self.gradient = self.chance.choice([2.5, 3.5, 5.0])
        write_profiles(self.directory, self.gradient)

    def remove_checkpoint(self):
        remove_checkpoint(self.directory)

    def run(self):
        flags, settings = self.choose_settings()
        times = [float(row[0].split()[0]) for row in rows_in(self.directory)] or [0]
        ahead = self.chance.choice([-0.8, 0, 0.56, 2])
        # An interrupted run would keep its end, which is never.
        flags += ["--until", max(times[-1] + ahead, 0)]
        if self.chance.random() < 0.2:
            flags += ["--set", "RESTART_STEP=0"]
        # Only a run can complete a checkpoint that a kill has cut off.
        is_settled = not (self.directory / "out.cgyro.tag.ready").exists()
        _, foreseen = foresee(self.solve, self.directory, *flags)
        before = rows_in(self.directory)
        run = self.solve.again(self.directory, *flags, check=False)
        assert run.returncode == foreseen or not is_settled, run.stderr
        if run.returncode == 2:
            assert "the physics has changed" in run.stderr
            assert rows_in(self.directory) == before
            return
        assert run.returncode == 0, run.stderr
        physics = self.account(settings, before)
        if "no step is taken" not in run.stderr:
            self.finished |= set(rows_in(self.directory))
        assert self.physics_of(run.summary) == physics

    def interrupt(self):
        flags, settings = self.choose_settings()
        before = rows_in(self.directory)
        command = self.solve.command(self.directory, "--until", NEVER, *flags)
        is_killed = self.chance.random() < 0.5
        with Attempt(command, self.directory) as attempt:
            attempt.wait_for("report", self.chance.randint(1, 5))
            if not is_killed:
                assert attempt.stop(self.chance.choice([signal.SIGTERM, signal.SIGUSR1])) == 75
        self.account(settings, before)
        if not is_killed:
            self.finished |= set(rows_in(self.directory))

    def choose_settings(self):
        key = self.chance.choice(list(CHOICES))
        settings = {key: self.chance.choice(CHOICES[key])} if self.chance.random() < 0.4 else {}
        return [f"--set={key}={value}" for key, value in settings.items()], settings

    def account(self, settings, before):
        self.kept = {key: kept for key, kept in self.kept.items() if kept[1] == self.deck[key]}
        self.kept |= {key: (value, self.deck[key]) for key, value in settings.items()}
        keys = self.deck | {key: value for key, (value, _) in self.kept.items()}
        physics = (*keys.values(), self.gradient)
        for row in set(rows_in(self.directory)) - set(before):
            self.maker[row] = physics
        return physics

    def physics_of(self, summary):
        keys = (summary["parameters"][key] for key in CHOICES)
        return (*keys, round(summary["localValues"]["DLNTDR_1"], 3))

    def verify(self):
        folders = [self.directory, *self.directory.glob("earlier-*")]
        assert self.finished <= {row for folder in folders for row in rows_in(folder)}
        summaries = {self.directory: summarize(self.solve, self.directory)}
        summaries |= {folder: Run(folder).summary for folder in folders[1:]}
        if (self.directory / "summary.json").exists():
            assert Run(self.directory).summary == summaries[self.directory]
        for folder, summary in summaries.items():
            if not summary["eigenvalues"]:
                continue
            rows = rows_in(folder)[summary["stretches"][-1]["firstRow"] : summary["rows"]]
            assert {self.maker[row] for row in rows} == {self.physics_of(summary)}
            start = summary["eigenvalues"][0].get("windowStart", np.inf)
            assert start >= float(rows[0][0].split()[0])


@pytest.mark.parametrize("seed", range(10))
def test_answers_keep_their_names_and_finished_rows_survive(solve, seed):
    user = User(solve, seed)
    actions = [user.run, user.interrupt, user.edit, user.replace_profile, user.remove_checkpoint]
    for action in [user.run, *user.chance.choices(actions, weights=[5, 3, 2, 1, 1], k=14)]:
        action()
        user.verify()
    assert user.finished
