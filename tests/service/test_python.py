"""The Python package, against the real programs and a real service."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from service_support import ENDLESS, state_of, wait_until

import larmor
from physics.profiles import input_gacode
from support import CYCLONE, LINEAR, NONLINEAR, REPOSITORY, SATURATING, Run, deck_text
from support.solver import TIMEOUT_SECONDS

# Most of these decks are too short and too coarse to go without a warning.
pytestmark = pytest.mark.filterwarnings("ignore::larmor.LarmorWarning")

STABLE = CYCLONE | {"DLNTDR_1": 0.1, "DLNTDR_2": 0.1, "DLNNDR_1": 0.1, "DLNNDR_2": 0.1}
BLOWING_UP = NONLINEAR | {"AMP": 1e6}


@pytest.fixture(autouse=True)
def _as_a_user(solve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("LARMOR")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(solve.program.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY / "python/src"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def by_hand(name, deck):
    Path(name).mkdir()
    Path(name, "input.cgyro").write_text(deck_text(deck))
    return name


def events(directory, kind):
    file = Path(directory, "events.jsonl")
    lines = file.read_text().split("\n")[:-1] if file.exists() else []
    return [event[kind] for event in map(json.loads, lines) if kind in event]


def eigenvalue(result):
    return complex(result.eigenvalues[0].frequency, result.eigenvalues[0].growth_rate)


def test_the_guide_prints_what_it_says(capsys):
    guide = (REPOSITORY / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", guide, re.DOTALL)
    assert len(examples) == guide.count("```python") > 0
    names = {}
    for code, printed in examples:
        exec(code, names)
        assert capsys.readouterr().out == printed


def test_a_dict_has_the_solvers_answer_and_runs_once(solve):
    with pytest.warns(larmor.LarmorWarning, match="has not converged"):
        result = larmor.run(LINEAR)
    assert eigenvalue(result) == eigenvalue(larmor.open(solve(LINEAR).directory))
    stored = json.loads((result.directory / "summary.json").read_text())["eigenvalues"][0]
    assert eigenvalue(result) == complex(stored["frequency"], stored["growthRate"])
    assert (result.converged, result.stable, result.fluxes) == (False, False, None)

    retyped = {key.lower(): np.float32(value) for key, value in reversed(LINEAR.items())}
    assert larmor.run(retyped | {"n_xi": np.int64(8), "z_1": np.True_}) == result
    assert len(events(result.directory, "started")) == 1
    assert larmor.run(LINEAR, set={"KY": np.array(0.4)}).eigenvalues[0].ky == pytest.approx(0.4)
    assert larmor.open(result.directory) == result


def test_a_dict_with_no_max_time_also_runs_once():
    deck = {key: value for key, value in SATURATING.items() if key != "MAX_TIME"}
    assert [larmor.run(deck).summary["simulatedTime"] for _ in range(2)] == [100, 100]


def test_data_follows_a_run_that_went_on(capsys):
    name = by_hand("-my case; $HOME", LINEAR)
    first = larmor.run(name).data()
    later = larmor.run(name, until=np.float64(4), progress=True)
    assert "continuing from t = 2" in capsys.readouterr().out
    assert (first.sizes["time"], later.data().sizes["time"]) == (5, 10)
    np.testing.assert_allclose(later.data().checksum, Run(later.directory).checksums)
    assert "phi" in first
    assert "phi" not in later.data(compact=True)


def test_a_profile_gives_physical_units_and_a_local_deck():
    deck = {"RMIN": 0.6, "N_THETA": 8, "N_XI": 4, "N_ENERGY": 4, "MAX_TIME": 0.2, "PRINT_STEP": 5}
    profile = REPOSITORY / "examples/discharge/input.gacode"
    linear = larmor.run(deck, profile=profile)
    units, mode = linear.summary["units"], linear.eigenvalues[0]
    assert mode.growth_rate_per_second == pytest.approx(mode.growth_rate * units["rate"])
    assert mode.frequency_khz == pytest.approx(mode.frequency * units["rate"] / (2e3 * np.pi))
    assert linear.transport["ion_energy"].turbulence is None

    local = larmor.run(larmor.localize(linear.directory, "local"))
    assert eigenvalue(local) == pytest.approx(eigenvalue(linear))
    assert (local.eigenvalues[0].frequency_khz, local.transport) == (None, {})

    nonlinear = larmor.run(deck | {"NONLINEAR_FLAG": 1, "N_TOROIDAL": 2}, profile=profile)
    ions = nonlinear.transport["ion_energy"]
    assert ions.turbulence == nonlinear.fluxes.species[0].energy
    megawatts = ions.experiment.mean * units["energyFlux"] * units["volumeSlope"]
    assert ions.experiment.physical.mean == pytest.approx(megawatts)


def test_a_study_that_finds_no_deck_warns_and_a_bad_one_raises():
    deck = LINEAR | {"N_SPECIES": 1, "N_FIELD": 1, "N_ENERGY": 3, "N_THETA": 8, "EIGEN_MODES": 1}
    with pytest.warns(larmor.LarmorWarning, match="no deck meets"):
        study = larmor.converge(deck, tolerance=0.001, flags=["--refinements=1"])
    assert (study.deck, "N_ENERGY" in study.under_resolved) == (None, True)
    with pytest.raises(larmor.InputError, match="must be even"):
        larmor.converge(deck | {"N_XI": 7})


def test_a_dict_with_a_profile():
    Path("shot 1.gacode").write_text(input_gacode())
    deck = {"N_SPECIES": 3, "N_THETA": 12, "N_XI": 8, "N_ENERGY": 4, "DELTA_T": 0.002}
    deck |= {"PRINT_STEP": 2, "MAX_TIME": 0.012}
    result = larmor.run(deck, profile="shot 1.gacode")
    assert result.summary["parameters"]["PROFILE_MODEL"] == 2
    assert result.summary["localValues"]["Z_3"] == -1

    Path("shot 1.gacode").write_text(input_gacode(3))
    assert larmor.run(deck, profile="shot 1.gacode").directory != result.directory
    with pytest.raises(larmor.InputError, match="another profile"):
        larmor.run(deck, profile="shot 1.gacode", directory=result.directory)
    assert (result.directory / "input.gacode").read_text() == input_gacode()


def test_a_dict_replaces_only_a_deck_that_a_dict_wrote():
    larmor.run(LINEAR, set={"KY": 0.4}, directory="case")
    assert larmor.run(LINEAR, directory="case", until=4).summary["parameters"]["KY"] == 0.3
    deck = Path("case/input.cgyro")
    deck.write_text(edited := deck.read_text() + "# mine\n")
    with pytest.raises(larmor.InputError, match="by hand"):
        larmor.run(LINEAR, directory="case")
    assert deck.read_text() == edited


def test_fluxes():
    short = larmor.run(NONLINEAR)
    assert (short.converged, short.fluxes.total_energy.standard_error) == (False, None)
    result = larmor.run(SATURATING)
    stored = json.loads((result.directory / "summary.json").read_text())["fluxes"]
    assert result.converged
    assert result.eigenvalues == ()
    assert result.fluxes.total_energy.standard_error == stored["totalEnergy"]["standardError"]
    for kind in ("particle", "energy", "momentum"):
        assert getattr(result.fluxes.species[0], kind).mean == stored["species"][0][kind]["mean"]


def test_sensitivities_take_a_list():
    result = larmor.run(CYCLONE | {"SENSITIVITIES": ["ky", "Q"]})
    assert result.converged
    assert {one["key"] for one in result.summary["eigenvalues"][0]["sensitivities"]} == {"KY", "Q"}


def test_a_stable_plasma():
    result = larmor.run(STABLE)
    assert (result.stable, result.converged, result.eigenvalues) == (True, True, ())
    with pytest.raises(larmor.InputError, match="stable: no mode"):
        result.data()
    table = larmor.scan(STABLE, {"KY": [0.3]}).table
    assert list(table.status) == ["stable"]
    assert np.isnan(table.growth_rate).all()


@pytest.mark.parametrize(
    "keys",
    [
        {"KY": "0.3\nQ=5"},
        {"KY=0.3\nQ": 5},
        {"--overwrite": 1},
        {"SENSITIVITIES": "KY\nQ=5"},
        {"SENSITIVITIES": ["KY#"]},
        {"KY": np.nan},
        {"KY": None},
        {"KY": 1j},
        {"KY": np.array([0.3, 0.4])},
        {"KY": 0.3, "ky": 0.4},
    ],
    ids=repr,
)
def test_what_is_no_key_or_number_is_refused_before_anything_is_written(keys):
    for deck, changes in ((LINEAR | keys, None), ("case", keys)):
        with pytest.raises(larmor.InputError, match=r"name of a key|finite number|twice"):
            larmor.run(deck, set=changes)
    assert not list(Path().iterdir())


def test_failures_carry_the_message(monkeypatch):
    with pytest.raises(larmor.InputError, match="did you mean N_THETA"):
        larmor.run(LINEAR | {"N_THEAT": 8})
    with pytest.raises(larmor.NumericalError) as raised:
        larmor.run(BLOWING_UP)
    assert str(raised.value) == events(raised.value.directory, "finished")[-1]["message"]
    with pytest.raises(larmor.InputError, match="absent: no such file"):
        larmor.run("absent")
    with pytest.raises(larmor.InputError, match="nothing has run"):
        larmor.open(by_hand("new", LINEAR))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(larmor.LarmorError, match="cannot find the program larmor"):
        larmor.run(LINEAR)


def test_a_scan_keeps_the_points_that_did_not_fail():
    name = by_hand("-a case", LINEAR)
    with pytest.raises(larmor.InputError, match=r"N_XI=7.*must be even") as raised:
        larmor.scan(name, {"N_XI": np.array([7, 8])}, output="-grids")
    table = larmor.open(raised.value.directory).table
    assert list(table.status) == ["failed", "unconverged"]
    assert table.growth_rate[1] == pytest.approx(eigenvalue(larmor.run(name)).imag)
    with pytest.raises(larmor.InputError, match="needs a list"):
        larmor.scan(name, {"KY": "0.1:1:10"})


def test_a_scan_of_a_table():
    points = pd.DataFrame({"KY": [0.2, 0.3], "Q": [2, 3]}, index=[5, 9])
    with pytest.warns(larmor.LarmorWarning, match="4 of the points .* did not converge"):
        result = larmor.scan(LINEAR, {"S": (0.5, 1)}, points=points)
    rows = result.table[["KY", "Q", "S"]].to_numpy().tolist()
    assert rows == [[0.2, 2, 0.5], [0.3, 3, 0.5], [0.2, 2, 1], [0.3, 3, 1]]
    np.testing.assert_allclose(result.data().growth_rate[:, 0], result.table.growth_rate)


def test_a_scan_of_a_profile_has_numeric_columns_and_warns_once_of_each_kind():
    deck = {"RMIN": 0.6, "N_THETA": 8, "N_XI": 4, "N_ENERGY": 4, "EIGEN_MODES": 1}
    profile = REPOSITORY / "examples/discharge/input.gacode"
    with pytest.warns(larmor.LarmorWarning) as caught:
        table = larmor.scan(deck, {"KY": [0.2, 0.3]}, profile=profile).table
    [doubt] = [str(one.message) for one in caught if "raise N_XI" in str(one.message)]
    assert doubt.startswith("at 2 of 2 points, such as KY=0.2: the two highest polynomials")

    particles = table.experiment_electron_particle_flux_per_second
    assert 2**64 < particles[0] < 1e21
    assert particles.dtype == float


def interrupt(call, is_under_way, send):
    """Interrupts the call in another Python, and checks that its process group is left empty."""
    # A shell's background job ignores SIGINT, and hands that down.
    script = f"import larmor, signal; signal.signal(2, signal.default_int_handler); {call}"
    python = subprocess.Popen(
        [sys.executable, "-c", script], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        wait_until(lambda: python.poll() is not None or is_under_way())
        send(python.pid, signal.SIGINT)
        assert python.communicate(timeout=TIMEOUT_SECONDS)[1].endswith("KeyboardInterrupt\n")
        with pytest.raises(ProcessLookupError):
            os.killpg(python.pid, 0)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(python.pid, signal.SIGKILL)


# A terminal and Jupyter signal the whole group, and some editors only Python.
@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_leaves_a_checkpoint_and_nothing_running(send):
    by_hand("case", ENDLESS)
    interrupt("larmor.run('case')", lambda: events("case", "report"), send)
    assert events("case", "finished")[-1]["outcome"] == "OUTCOME_STOPPED"
    stopped = larmor.open("case").summary["simulatedTime"]
    assert larmor.run("case", until=stopped + 0.01).summary["simulatedTime"] > stopped
    assert not list(Path("case").glob("earlier-*"))


def test_a_service_gives_the_same_answers(service):
    result = larmor.run(LINEAR, server=service.url)
    assert eigenvalue(result) == pytest.approx(eigenvalue(larmor.run(LINEAR)))
    assert larmor.run(LINEAR, server=service.url) == result
    assert len(service.call("JobService/ListJobs")["jobs"]) == 1
    assert result.data().sizes["time"] == 5

    table = larmor.scan(LINEAR, points={"KY": [0.2, 0.3]}, server=service.url).table
    assert table.growth_rate[1] == pytest.approx(result.eigenvalues[0].growth_rate)
    with pytest.raises(larmor.InputError, match="must be even"):
        larmor.run(LINEAR | {"N_XI": 7}, server=service.url)
    # The second time, the service has them already.
    for _ in range(2):
        with pytest.raises(larmor.InputError, match=r"N_XI=7.*must be even"):
            larmor.scan(LINEAR, {"N_XI": [7, 8]}, server=service.url)
        with pytest.raises(larmor.NumericalError) as raised:
            larmor.run(BLOWING_UP, server=service.url)
        assert events(raised.value.directory, "finished")[-1]["message"] in str(raised.value)
    service.stop()
    with pytest.raises(larmor.ServiceError, match="cannot reach"):
        larmor.run(LINEAR, server=service.url)


def test_ctrl_c_cancels_a_job_and_the_same_call_resumes_it(service):
    def jobs():
        return service.call("JobService/ListJobs").get("jobs", [])

    def count(kind):
        return sum(len(events(service.directory(job["id"]), kind)) for job in jobs())

    call = f"larmor.run({ENDLESS}, server={service.url!r})"
    for _ in range(2):
        reports = count("report")
        interrupt(call, lambda before=reports: count("report") > before, os.killpg)
        assert [state_of(job) for job in jobs()] == ["cancelled"]
    assert count("started") == 2


def test_it_installs_from_a_wheel_and_from_git(tmp_path, monkeypatch):
    def command(*words):
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def pip(action, *words):
        offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")
        command(sys.executable, "-m", "pip", action, *offline, *words)

    monkeypatch.delenv("PYTHONPATH")
    leftovers = shutil.ignore_patterns("build", "*.egg-info", "__pycache__")
    shutil.copytree(REPOSITORY / "python", "clone/python", symlinks=True, ignore=leftovers)
    for name in ("VERSION", "LICENSE"):
        shutil.copy(REPOSITORY / name, "clone")
    git = ("git", "-C", "clone", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Add"]):
        command(*git, *words)
    pip("install", "--target=from-git", f"git+{(tmp_path / 'clone').as_uri()}#subdirectory=python")
    pip("wheel", "./clone/python")
    version = (REPOSITORY / "VERSION").read_text().strip()
    pip("install", "--target=from-wheel", f"larmor-{version}-py3-none-any.whl")
    shutil.rmtree("clone")

    script = f"import larmor; print(larmor.__file__, larmor.run({LINEAR}).summary['rows'])"
    for place in (tmp_path / "from-git", tmp_path / "from-wheel"):
        monkeypatch.setenv("PYTHONPATH", str(place))
        assert command(sys.executable, "-c", script) == f"{place}/larmor/__init__.py 5\n"
        assert (place / "larmor/py.typed").exists()
