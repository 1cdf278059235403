"""Small decks that together use every option that CGYRO has, and avoid its faults."""

from physics.decks import (
    ADIABATIC,
    CARBON,
    COARSE,
    DEUTERIUM,
    ELECTRONS,
    EXPERIMENTAL,
    FLOWS,
    KINETIC,
    LANDAU,
    MANY_MODES,
    TURBULENT,
    Species,
    plasma,
)

_SHAPED = {
    "SHIFT": -0.15,
    "S_KAPPA": 0.2,
    "S_DELTA": 0.25,
    "ZETA": -0.04,
    "S_ZETA": 0.06,
    "ZMAG": 0.1,
    "DZMAG": -0.05,
    **{f"SHAPE_COS{m}": 0.04 / (m + 1) ** 2 for m in range(7)},
    **{f"SHAPE_S_COS{m}": -0.05 / (m + 1) for m in range(7)},
    **{f"SHAPE_SIN{m}": -0.06 / m**2 for m in range(3, 7)},
    **{f"SHAPE_S_SIN{m}": 0.04 / m for m in range(3, 7)},
}
_ALL_OUTPUT = dict.fromkeys(
    ["FIELD_PRINT_FLAG", "MOMENT_PRINT_FLAG", "GFLUX_PRINT_FLAG", "EXCH_FLAG"], 1
)
_SUBSTEPS = {"DELTA_T": 0.2, "PRINT_STEP": 2, "MAX_TIME": 1.2, "ERROR_TOL": 1e-5}
_HELIUM = Species(z=2, mass=2, dens=0.05, temp=1.6, dlnndr=0.9, dlntdr=1.0)

# Each deck is a base, and then its own keys.
CGYROS_LANDAU = LANDAU | {"LANDAU_CORRECTION_FLAG": 0}

_DECKS = {
    "shaped sonic mode": (
        KINETIC | _SHAPED | FLOWS | _ALL_OUTPUT,
        "ROTATION_MODEL=2 PX0=0.2 IPCCW=1 H_PRINT_FLAG=1 THETA_PLOT=3 LAMBDA_STAR=0.6 E_FIX=3",
    ),
    "odd mode in s-alpha": (
        KINETIC | FLOWS,
        "EQUILIBRIUM_MODEL=1 COLLISION_MODEL=2 AMP=-0.1 S=-0.7 BTCCW=1 BETA_STAR_SCALE=2"
        " EXPLICIT_TRAP_FLAG=1 ROTATION_MODEL=4 N_THETA=5 NUP_THETA=2 HIPREC_FLAG=0",
    ),
    "scaled terms": (
        KINETIC | _SHAPED | FLOWS | MANY_MODES,
        "UDSYMMETRY_FLAG=1 CONSTANT_STREAM_FLAG=0 COLLISION_MODEL=1 Z_EFF_METHOD=1 Z_EFF=2.2"
        " ROTATION_MODEL=5 SCALE_INDEX=3 SCALE_STREAM=0.7 SCALE_TRAP=1.2 SCALE_DRIFT=0.4"
        " COLLISION_FIELD_MODEL=0 AMP=-0.1",
    ),
    "electrostatic zonal test": (
        ADIABATIC,
        "ZF_TEST_MODE=1 N_RADIAL=2 BOX_SIZE=3 DENS_AE=1.0 TEMP_AE=1.3 MASS_AE=0.003 DLNNDR_AE=0.4"
        " DLNTDR_AE=2 ALPHA_POLY=2 E_MAX=6 COLLISION_KPERP=0 DELTA_T=0.1 MAX_TIME=0.6",
    ),
    "electromagnetic zonal test": (
        KINETIC | FLOWS,
        "ZF_TEST_MODE=2 N_RADIAL=1 KY=0.1 COLLISION_ION_MODEL=1 COLLISION_ENE_RESTORE=0"
        " ROTATION_MODEL=3 E_FIX=1",
    ),
    "landau": (KINETIC | CGYROS_LANDAU, "NU_EE=1 COLLISION_FIELD_MAX_L=2 ALPHA_POLY=1"),
    "galerkin sugama": (
        KINETIC | TURBULENT | CGYROS_LANDAU,
        "COLLISION_MODEL=7 NU_EE=1 COLLISION_TEST_MAX_L=3 N_FIELD=2",
    ),
    "four species under shear": (
        KINETIC
        | TURBULENT
        | FLOWS
        | _ALL_OUTPUT
        | plasma(CARBON, ELECTRONS, DEUTERIUM._replace(dens=0.78), _HELIUM),
        "GAMMA_E=0.3 N_WAVE=3 N_RADIAL=8 BOX_SIZE=2 N_TOROIDAL=4 N_GLOBAL=2 THETA_PLOT=2"
        " IPCCW=1 BTCCW=1 UP_ALPHA=1.5 NUP_ALPHA=2 ZF_SCALE=0.6",
    ),
    "discrete shift": (
        KINETIC | TURBULENT,
        "SHEAR_METHOD=1 GAMMA_E=-40 COLLISION_MODEL=5 N_FIELD=2 UP_RADIAL=0.5 NUP_RADIAL=4"
        " UP_THETA=0.6 NUP_THETA=1 RES_WEIGHT_POWER=0.5 HIPREC_FLAG=0",
    ),
    "global profiles by cash-karp": (
        KINETIC | TURBULENT | _SUBSTEPS,
        "DELTA_T_METHOD=1 GLOBAL_FLAG=1 GAMMA_E=0.1 SBETA=0.05 SBETA_H=0.4 SDLNNDR_1=0.2"
        " SDLNTDR_1=-0.3 SDLNNDR_3=0.2 SDLNTDR_3=0.1 COLLISION_MOM_RESTORE=0",
    ),
    "adiabatic by bogacki-shampine": (
        ADIABATIC | TURBULENT | _SUBSTEPS,
        "DELTA_T_METHOD=2 AMP=2 COLLISION_ENE_DIFFUSION=0 BOX_SIZE=9 GLOBAL_FLAG=1 SBETA=0.05"
        " SBETA_CONST_FLAG=1 NU_GLOBAL=-0.5",
    ),
    "smallest grid by verner": (
        KINETIC | TURBULENT | _SUBSTEPS,
        "DELTA_T_METHOD=3 N_ENERGY=1 N_XI=2 N_THETA=3 N_RADIAL=3 N_TOROIDAL=2 ERROR_TOL=1e-7",
    ),
    "measured profiles": (
        EXPERIMENTAL | TURBULENT,
        "GLOBAL_FLAG=1 ROTATION_MODEL=2 BETAE_UNIT_SCALE=1.5 NU_EE_SCALE=4 LAMBDA_STAR_SCALE=10"
        " MACH_SCALE=1.3 GAMMA_P_SCALE=0.7 GAMMA_E_SCALE=2 DLNNDR_SCALE_2=0.5 DLNTDR_SCALE_3=1.4",
    ),
    "measured ions": (
        COARSE,
        "PROFILE_MODEL=2 N_SPECIES=2 AE_FLAG=1 QUASINEUTRAL_FLAG=0 RMIN=0.72 COLLISION_MODEL=2",
    ),
}


def _parse(assignments):
    pairs = (assignment.split("=") for assignment in assignments.split())
    return {key: int(text) if text.lstrip("-").isdigit() else float(text) for key, text in pairs}


PINNED_DECKS = {name: base | _parse(keys) for name, (base, keys) in _DECKS.items()}
