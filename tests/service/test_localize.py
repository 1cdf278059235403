"""`larmor localize`: the local deck gives the answer of the deck with input.gacode."""

import random

import numpy as np
import pytest
from pyrokinetics import Pyro
from service_support import CallError

from physics.profiles import input_gacode
from support import LINEAR, NONLINEAR

GRID_KEYS = ("N_", "KY", "BOX_SIZE", "NONLINEAR_FLAG", "AMP", "PRINT_STEP")
STEPS = {"PROFILE_MODEL": 2, "RMIN": 0.55, "DELTA_T": 0.002, "MAX_TIME": 0.08, "HIPREC_FLAG": 1}


def measured(solve, deck, **changes):
    grid = {key: value for key, value in deck.items() if key.startswith(GRID_KEYS)}
    directory = solve.prepare(grid | STEPS | changes)
    (directory / "input.gacode").write_text(input_gacode())
    return directory


def keys_in(directory):
    lines = (directory / "input.cgyro").read_text().splitlines()
    return dict(line.split("=") for line in lines if line and not line.startswith("#"))


def random_options(seed):
    choose = random.Random(seed).choice
    adiabatic = seed % 3 == 0
    model = choose([1, 2, 4, 5])
    return {
        "AE_FLAG": int(adiabatic),
        "N_SPECIES": choose([1, 2] if adiabatic else [2, 3]),
        "N_FIELD": 1 if adiabatic else choose([1, 2, 3]),
        "COLLISION_MODEL": model,
        "ROTATION_MODEL": 1 if model == 5 else choose([1, 2]),
        "RMIN": choose([0.35, 0.55, 0.8]),
        "EQUILIBRIUM_MODEL": choose([1, 2, 2]),
        "Z_EFF_METHOD": choose([1, 2]),
        "QUASINEUTRAL_FLAG": choose([0, 1]),
        "UDSYMMETRY_FLAG": choose([0, 1]),
        "GLOBAL_FLAG": choose([0, 1]),
        # The profile overrides it.
        "Q": 7,
    } | {
        f"{key}_SCALE{species}": choose([0.5, 1, 1.5])
        for key, species in [
            *((key, "") for key in ("BETA_STAR", "BETAE_UNIT", "NU_EE", "LAMBDA_STAR")),
            *((key, "") for key in ("MACH", "GAMMA_P", "GAMMA_E")),
            ("DLNTDR", "_1"),
            ("DLNNDR", "_2"),
        ]
    }


@pytest.mark.parametrize("seed", range(12))
def test_the_local_deck_gives_the_same_rows(larmor, solve, tmp_path, seed):
    directory = measured(solve, NONLINEAR if seed % 2 else LINEAR, **random_options(seed))
    larmor("localize", directory, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["input.cgyro"]
    assert keys_in(tmp_path)["PROFILE_MODEL"] == "1"
    expected = solve.again(directory).checksums
    assert len(expected) > 1
    np.testing.assert_allclose(solve.again(tmp_path).checksums, expected, rtol=1e-11)


@pytest.mark.parametrize("n_species", [1, 3])
def test_pyrokinetics_reads_the_same_plasma(larmor, solve, tmp_path, n_species):
    directory = measured(solve, {}, N_SPECIES=n_species, N_THETA=8, N_ENERGY=4, N_XI=8)
    larmor("localize", directory, tmp_path)
    local = solve.again(directory).summary["localValues"]
    pyro = Pyro(gk_file=tmp_path / "input.cgyro")
    geometry, species = pyro.local_geometry, pyro.local_species
    assert species.nspec == n_species
    read = [geometry.q, geometry.shat, geometry.kappa, species["ion1"].inverse_lt]
    stated = [local[key] for key in ("Q", "S", "KAPPA", "DLNTDR_1")]
    assert [float(value.m) for value in read] == pytest.approx(stated)


def test_kept_and_new_settings_are_applied(larmor, solve, tmp_path):
    directory = measured(solve, LINEAR)
    plain = solve.again(directory, "--set", "KY=0.45").summary["localValues"]
    done = larmor("localize", directory, tmp_path, "--set", "DLNTDR_SCALE_1=2")
    assert "keeps KY=0.45" in done.stderr
    keys = keys_in(tmp_path)
    assert (keys["KY"], float(keys["DLNTDR_1"])) == ("0.45", 2 * plain["DLNTDR_1"])
    assert "DLNTDR_SCALE_1" not in keys


def test_a_linear_deck_keeps_the_shear_for_later(larmor, solve, tmp_path):
    larmor("localize", measured(solve, LINEAR), tmp_path / "linear")
    larmor("localize", measured(solve, NONLINEAR), tmp_path / "nonlinear")
    shear = keys_in(tmp_path / "nonlinear")["GAMMA_E"]
    assert float(shear) != 0
    assert f"# GAMMA_E={shear}\n" in (tmp_path / "linear/input.cgyro").read_text()


def test_keys_that_cgyro_refuses_are_named_or_left_out(larmor, solve, tmp_path):
    directory = measured(solve, LINEAR, EIGEN_MODES=1, SENSITIVITIES="DLNTDR_SCALE_1,KY")
    done = larmor("localize", directory, tmp_path / "search")
    assert "CGYRO does not know EIGEN_MODES or SENSITIVITIES" in done.stderr
    assert keys_in(tmp_path / "search")["SENSITIVITIES"] == "DLNTDR_1,KY"

    plain = ["--set", "EIGEN_MODES=0", "--set", "SENSITIVITIES=0"]
    assert "CGYRO" not in larmor("localize", directory, tmp_path / "plain", *plain).stderr
    assert not {"EIGEN_MODES", "SENSITIVITIES"} & set(keys_in(tmp_path / "plain"))


def test_no_deck_is_replaced(larmor, solve, tmp_path):
    directory = measured(solve, LINEAR)
    larmor("localize", directory, tmp_path)
    assert "is this deck already" in larmor("localize", directory, tmp_path).stderr
    for target in (tmp_path, directory):
        before = (target / "input.cgyro").read_text()
        done = larmor("localize", directory, target, "--set", "RMIN=0.7", check=False)
        assert (done.returncode, "is not empty" in done.stderr) == (2, True)
        assert (target / "input.cgyro").read_text() == before


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [("PROFILE_MODEL=1", "DENS_1"), ("RMIN=1.5", "lies outside"), ("N_XI=7", "must be even")],
)
def test_a_bad_deck_writes_nothing(larmor, solve, tmp_path, setting, complaint):
    command = ["localize", measured(solve, LINEAR), tmp_path / "out", "--set", setting]
    done = larmor(*command, check=False)
    assert (done.returncode, complaint in done.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_local_deck_is_refused(larmor, solve, tmp_path):
    done = larmor("localize", solve.prepare(LINEAR), tmp_path, check=False)
    assert (done.returncode, "local already" in done.stderr) == (2, True)


def test_a_service_gives_the_same_deck_or_the_reason(larmor, service, solve, tmp_path):
    directory = measured(solve, LINEAR)
    larmor("localize", directory, tmp_path)
    deck = {"inputCgyro": (directory / "input.cgyro").read_text(), "inputGacode": input_gacode()}
    local = service.call("DeckService/LocalizeDeck", deck=deck)
    assert local == {"inputCgyro": (tmp_path / "input.cgyro").read_text()}
    with pytest.raises(CallError, match=r"invalid_argument: .*this deck is local already"):
        service.call("DeckService/LocalizeDeck", deck=local)


def test_a_service_refuses_a_bad_deck_as_it_would_a_job(service):
    for text, profile, cause in [
        ("PROFILE_MODEL=2", "", "input.gacode: No such"),
        ("PROFILE_MODEL=2\nN_XI=7\nN_IX=8", input_gacode(), "input.cgyro:2: N_XI=7 must be even"),
    ]:
        deck = {"inputCgyro": text, "inputGacode": profile}
        with pytest.raises(CallError, match=f"invalid_argument: {cause}") as localizing:
            service.call("DeckService/LocalizeDeck", deck=deck)
        with pytest.raises(CallError) as submitting:
            service.call("JobService/SubmitJob", deck=deck)
        assert str(localizing.value) == str(submitting.value)


def test_a_service_makes_local_a_plasma_that_cannot_run(service, solve):
    directory = measured(solve, LINEAR, ROTATION_MODEL=2, MACH_SCALE=1000)
    deck = {"inputCgyro": (directory / "input.cgyro").read_text(), "inputGacode": input_gacode()}
    with pytest.raises(CallError, match="no neutral state"):
        service.call("JobService/SubmitJob", deck=deck)
    assert "PROFILE_MODEL=1" in service.call("DeckService/LocalizeDeck", deck=deck)["inputCgyro"]
