"""Reads a run directory. Nothing is cached, so a Run shows the directory as it is now."""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Event = dict[str, Any]


class Grids(NamedTuple):
    """The contents of out.cgyro.grids."""

    n_toroidal: int
    n_species: int
    n_field: int
    n_radial: int
    n_theta: int
    n_energy: int
    n_xi: int
    box_size: int
    length: float
    n_global: int
    theta_plot: int
    radial_numbers: Array
    theta: Array
    energy: Array
    xi: Array
    ballooning_theta: Array
    ky: Array
    high_precision: bool


@dataclass(frozen=True)
class Run:
    directory: Path
    returncode: int = 0
    stdout: str = ""
    stderr: str = ""

    @property
    def events(self) -> list[Event]:
        """The whole lines of events.jsonl, of every attempt."""
        events = []
        for line in self.text("events.jsonl").splitlines():
            with contextlib.suppress(json.JSONDecodeError):
                events.append(json.loads(line))
        return events

    def events_of(self, kind: str) -> list[Event]:
        """The bodies of the events of one kind: "started", "steps", "report", ..."""
        return [event[kind] for event in self.events if kind in event]

    @property
    def finished(self) -> Event:
        """The body of the last event, which must be Finished."""
        body: Event = self.events[-1]["finished"]
        return body

    @property
    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads(self.text("summary.json"))
        return summary

    def text(self, name: str) -> str:
        return (self.directory / name).read_text()

    def table(self, name: str) -> Array:
        """out.cgyro.NAME as [row, column]."""
        return np.loadtxt(self.directory / f"out.cgyro.{name}", ndmin=2)

    def reals(self, name: str) -> Array:
        """bin.cgyro.NAME, flat. HIPREC_FLAG=1 gives all the digits."""
        dtype = np.float64 if self.grids.high_precision else np.float32
        return np.fromfile(self.directory / f"bin.cgyro.{name}", dtype).astype(np.float64)

    def complexes(self, name: str) -> Array:
        return self.reals(name).view(np.complex128)

    @property
    def grids(self) -> Grids:
        values = np.array(self.text("out.cgyro.grids").split(), dtype=float)
        n_toroidal, n_species, n_field, n_radial, n_theta, n_energy, n_xi, box_size = (
            int(value) for value in values[:8]
        )
        sizes = [n_radial, n_theta, n_energy, n_xi, n_radial // box_size * n_theta, n_toroidal]
        radial, theta, energy, xi, ballooning, ky, _ = np.split(values[11:], np.cumsum(sizes))
        return Grids(
            n_toroidal=n_toroidal,
            n_species=n_species,
            n_field=n_field,
            n_radial=n_radial,
            n_theta=n_theta,
            n_energy=n_energy,
            n_xi=n_xi,
            box_size=box_size,
            length=float(values[8]),
            n_global=int(values[9]),
            theta_plot=int(values[10]),
            radial_numbers=radial.astype(int),
            theta=theta,
            energy=energy,
            xi=xi,
            ballooning_theta=ballooning,
            ky=ky,
            high_precision=bool(values[-1]),
        )

    @property
    def times(self) -> Array:
        return self.table("time")[:, 0]

    @property
    def checksums(self) -> Array:
        return self.table("prec")[:, 0]

    @property
    def frequencies(self) -> Array:
        """omega + i gamma as [time, toroidal mode]."""
        if self.grids.n_toroidal == 1:
            return self.table("freq").view(np.complex128)
        return self.complexes("freq").reshape(-1, self.grids.n_toroidal)

    @property
    def eigenvalue(self) -> complex:
        """The last omega + i gamma of a single-mode run, with all its digits."""
        last = self.events_of("report")[-1]["eigenvalue"]
        return complex(last["frequency"], last["growthRate"])

    @property
    def fluxes(self) -> Array:
        """[time, toroidal mode, field, (particle, energy, momentum[, exchange]), species]."""
        grids = self.grids
        shape = (len(self.times), grids.n_toroidal, grids.n_field, -1, grids.n_species)
        return self.reals("ky_flux").reshape(shape)

    def field(self, name: str = "phi") -> Array:
        """phi, apar or bpar as [time, toroidal mode, plotted theta, radial mode]."""
        grids = self.grids
        shape = (-1, grids.n_toroidal, grids.theta_plot, grids.n_radial)
        return self.complexes(f"kxky_{name}").reshape(shape)

    def moment(self, name: str) -> Array:
        """n, e or v as [time, toroidal mode, species, plotted theta, radial mode]."""
        grids = self.grids
        shape = (-1, grids.n_toroidal, grids.n_species, grids.theta_plot, grids.n_radial)
        return self.complexes(f"kxky_{name}").reshape(shape)

    def ballooning(self, name: str = "phi") -> Array:
        """phi, apar, bpar or epar of a single mode as [time, extended angle]."""
        return self.complexes(f"{name}b").reshape(len(self.times), -1)
