"""`run`, `scan`, `converge` and `localize`."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, SupportsFloat

import pandas as pd

from larmor import _service
from larmor._decks import (
    Keys,
    PathLike,
    absolute,
    column_text,
    key_text,
    number_text,
    prepare,
    settings,
)
from larmor._errors import InputError, LarmorWarning
from larmor._programs import call, larmor, solver
from larmor._results import Convergence, Run, Scan, read_run, read_scan

Columns = Mapping[str, Iterable[SupportsFloat]]


def run(
    deck: PathLike | Keys,
    *,
    set: Keys | None = None,
    profile: PathLike | None = None,
    directory: PathLike | None = None,
    until: SupportsFloat | None = None,
    server: str | None = None,
    flags: Sequence[str] = (),
    progress: bool = False,
) -> Run:
    """Runs a deck to its end, or goes on from its checkpoint, and returns the answer.

    Args:
        deck: A directory with an input.cgyro, or a dict of keys.
        set: Keys to change.
        profile: A dict's input.gacode. PROFILE_MODEL is then 2 by default.
        directory: Where a dict is written. By default each has its own folder in larmor-runs.
        until: The simulated time to run to, in place of MAX_TIME.
        server: The URL of a service that is to do the work.
        flags: More words for the command line, such as ["--ranks", "4"].
        progress: Whether to print the console as it comes.
    """
    program, words = larmor(), _flags(until, flags)
    folder, changes = prepare(deck, set or {}, profile, directory)
    if server is None:
        if until is None and isinstance(deck, Mapping):
            # Otherwise the same call again would go on for another MAX_TIME.
            changes.append(f"--until={_max_time(settings(deck) | settings(set or {}))}")
        ending = call(program, "run", folder, "--json", *changes, *words, progress=progress)
    else:
        ending, folder = _service.complete(server, folder, changes + words, progress)
    if ending.status:
        ended = ending.json()
        raise ending.error(ended.get("message") or ended.get("stateMessage", ""), folder)
    result = read_run(folder)
    doubts = [*ending.warnings(), *result.warnings]
    # A zonal-flow test has rows, but nothing to converge.
    if not result.converged and (result.eigenvalues or result.fluxes or not result.summary["rows"]):
        doubts.append(f"the run in {folder} has not converged: give a later `until`")
    _warn(doubts)
    return result


def scan(
    deck: PathLike | Keys,
    vary: Columns | None = None,
    *,
    points: Columns | pd.DataFrame | None = None,
    output: PathLike | None = None,
    set: Keys | None = None,
    profile: PathLike | None = None,
    directory: PathLike | None = None,
    until: SupportsFloat | None = None,
    server: str | None = None,
    flags: Sequence[str] = (),
    progress: bool = False,
) -> Scan:
    """Runs a deck at many values of its keys, leaving out the points that are done.

    Args:
        vary: Keys and their values. Every combination is a point.
        points: A table with a column for each key, and a row for each point.
        output: The scan's directory. By default it is `scan` in the deck's.

    The other arguments are those of `run`.
    """
    program, words = larmor(), _flags(until, flags)
    table = "" if points is None else _csv(points)
    axes = ["--points=/dev/stdin"] if table else []
    for key, values in (vary or {}).items():
        axes.append(f"--vary={key_text(key)}={','.join(column_text(key, values))}")
    if not axes:
        raise InputError("a scan needs `vary` or `points`")
    if server is not None and output is not None:
        raise InputError("a service's scan is copied to a folder with its id, so drop `output`")
    folder, changes = prepare(deck, set or {}, profile, directory)
    words = axes + changes + words
    if server is None:
        target = folder / "scan" if output is None else absolute(output)
        words += ["--json", f"--output={target}"]
        ending = call(program, "scan", folder, *words, stdin=table, progress=progress)
    else:
        ending, target = _service.complete(server, folder, words, progress, table)
    ended = ending.json()["points"]
    if ending.status:
        unfinished = [
            f"{point['label']}: {point['message'] or 'stopped'}"
            for point in ended
            if point["state"] in ("POINT_STATE_FAILED", "POINT_STATE_STOPPED")
        ]
        heading = f"{len(unfinished)} of the points in {target} failed or were stopped:"
        raise ending.error("\n".join([heading, *unfinished[:10]]), target)
    result = read_scan(target)
    doubts = [*ending.warnings(), *_doubts_of(ended)]
    if count := (result.table["status"] == "unconverged").sum():
        doubts.append(f"{count} of the points in {target} did not converge: give a later `until`")
    _warn(doubts)
    return result


def converge(
    deck: PathLike | Keys,
    *,
    tolerance: SupportsFloat | None = None,
    set: Keys | None = None,
    profile: PathLike | None = None,
    directory: PathLike | None = None,
    until: SupportsFloat | None = None,
    flags: Sequence[str] = (),
    progress: bool = False,
) -> Convergence:
    """Refines each grid in turn, and writes the cheapest deck that meets a relative tolerance.

    The other arguments are those of `run`.
    """
    program, words = larmor(), _flags(until, flags)
    if tolerance is not None:
        words.append(f"--tolerance={number_text('tolerance', tolerance)}")
    folder, changes = prepare(deck, set or {}, profile, directory)
    ending = call(program, "converge", folder, "--json", *changes, *words, progress=progress)
    report = ending.json()
    written = Path(report["deck"]["directory"]) if "deck" in report else None
    result = Convergence(tuple(report["underResolved"]), written, report)
    _warn([*ending.warnings(), *([] if written else [f"no deck meets the tolerance:\n{result}"])])
    return result


def localize(deck: PathLike, output: PathLike, *, set: Keys | None = None) -> Path:
    """Writes in `output` the local deck of a directory with an input.gacode, and returns it."""
    folder, changes = prepare(deck, set or {}, None, None)
    _warn(call(larmor(), "localize", folder, absolute(output), *changes).checked().warnings())
    return absolute(output)


def _flags(until: SupportsFloat | None, flags: Sequence[str]) -> list[str]:
    if isinstance(flags, str):
        raise InputError(f"`flags` takes a list of words, such as {flags.split()}")
    end = [] if until is None else [f"--until={number_text('until', until)}"]
    return [*end, *map(str, flags)]


def _max_time(keys: Mapping[str, str]) -> str:
    if "MAX_TIME" in keys:
        return keys["MAX_TIME"]
    schema = call(solver(), "--schema=json").checked().json()["parameters"]
    return str(next(key["default"] for key in schema if key["key"] == "MAX_TIME"))


def _csv(points: Columns | pd.DataFrame) -> str:
    columns = [[key_text(key), *column_text(str(key), values)] for key, values in points.items()]
    if len({len(column) for column in columns}) != 1:
        raise InputError("`points` needs columns that all have the same length")
    return "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))


def _doubts_of(points: Sequence[Mapping[str, Any]]) -> list[str]:
    """Each kind of warning once, in the words of the first point that has it."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for point in points:
        for doubt in point.get("answer", {}).get("warnings", ()):
            kinds[doubt["code"]].setdefault(point["label"], doubt["message"])
    doubts = []
    for messages in kinds.values():
        label, message = next(iter(messages.items()))
        doubts.append(f"at {len(messages)} of {len(points)} points, such as {label}: {message}")
    return doubts


def _warn(doubts: Iterable[str]) -> None:
    for doubt in dict.fromkeys(doubts):
        warnings.warn(doubt, LarmorWarning, stacklevel=3)
