#include "problem/input/former_keys.hpp"

#include "problem/input/text.hpp"

namespace larmor {
namespace {

constexpr FormerKeys harmless(std::string_view names, std::string_view fate) {
  return {names, fate, false, std::nullopt};
}

constexpr FormerKeys physics(std::string_view names, std::optional<double> harmless_value,
                             std::string_view fate) {
  return {names, fate, true, harmless_value};
}

constexpr std::optional<double> never;

constexpr FormerKeys former_key_table[] = {
    harmless("USE_ALLTOALL SPLIT_METHOD MPIIO_MAX_GB MPIIO_NUM_FILES COLLISION_FULL_STRIPES",
             "tuned the layout of older versions of CGYRO"),
    harmless("NONLINEAR_METHOD", "chose between a convolution and FFTs, which agree"),
    harmless("RESTART_MODE RESTART_WRITE",
             "was dropped: a run writes checkpoints, and resumes if it finds one"),
    harmless("USE_BIN", "was dropped: output is always binary"),
    harmless("KXKYFLUX_PRINT_FLAG", "was dropped with its output file"),
    harmless("SUBROUTINE_FLAG", "was dropped from CGYRO"),
    harmless("DEALIAS_ORDER", "exists only in development versions of CGYRO, to go with DEALIAS"),
    harmless("FULL_T_REAL_ONLY FULL_T_KX0",
             "exists only in a branch of CGYRO, to go with FULL_T_PRINT_FLAG"),
    harmless("HYPER_ORDER HYPER_COEFF", "exists only in a branch of CGYRO, to go with HYPER_FLAG"),

    physics("TRIAD_PRINT_FLAG", 0,
            "writes the energy transfer in triads, in a branch of CGYRO only"),
    physics("STRESS_PRINT_FLAG", 0, "writes the nonlinear stresses, in a branch of CGYRO only"),
    physics("MOMENTUM_PRINT_FLAG", 0,
            "writes the parts of the momentum flux, in a branch of CGYRO only"),
    physics("FULL_T_PRINT_FLAG FULL_T_ASYM_PRINT_FLAG FULL_T_DEBUG_PRINT_FLAG", 0,
            "asks for output that only a branch of CGYRO writes"),
    physics("HYPER_FLAG", 0, "adds hyperviscosity, in a branch of CGYRO only"),
    physics("DEALIAS", 0, "is a filter in θ that only development versions of CGYRO have"),
    physics("NL_MIN", 0, "turns off low toroidal modes, in development versions of CGYRO only"),
    physics("STREAM_TERM", 0, "gave way to SCALE_INDEX, SCALE_STREAM and SCALE_TRAP"),
    physics("STREAM_FACTOR", 1, "gave way to SCALE_STREAM and SCALE_TRAP"),

    physics("TE_ADE", 1, "is now TEMP_AE"),
    physics("NE_ADE", 1, "is now DENS_AE"),
    physics("MASSE_ADE", 0.0002724486, "is now MASS_AE"),
    physics("DLNTDRE_ADE", 1, "is now DLNTDR_AE"),
    physics("DLNNDRE_ADE", 1, "is now DLNNDR_AE"),
    physics("DLNNDR_1_SCALE DLNNDR_2_SCALE DLNNDR_3_SCALE DLNNDR_4_SCALE DLNNDR_5_SCALE "
            "DLNNDR_6_SCALE",
            1, "is now DLNNDR_SCALE_n, with the species last"),
    physics("DLNTDR_1_SCALE DLNTDR_2_SCALE DLNTDR_3_SCALE DLNTDR_4_SCALE DLNTDR_5_SCALE "
            "DLNTDR_6_SCALE",
            1, "is now DLNTDR_SCALE_n, with the species last"),
    physics("S_ZMAG", 0, "is now DZMAG"),
    physics("ZF_TEST_FLAG", 0, "is now ZF_TEST_MODE"),
    physics("PROFILE_SHEAR_FLAG", 0, "gave way to GLOBAL_FLAG"),
    physics("GLOBALFLUX_PRINT_FLAG", 0, "gave way to GFLUX_PRINT_FLAG"),
    physics("CONSTANT_WIND_FLAG", 1, "is now CONSTANT_STREAM_FLAG"),
    physics("SBETA_STAR", 0, "gave way to SBETA"),
    physics("LAMBDA_DEBYE", 0, "gave way to LAMBDA_STAR, which is in units of ρs"),
    physics("LAMBDA_DEBYE_SCALE", 0, "is now LAMBDA_STAR_SCALE"),
    physics("CF_FLAG CF_MODEL CF_EM_FLAG", 0, "gave way to ROTATION_MODEL"),
    physics("NUP NS", 3, "is now NUP_THETA"),
    physics("UP_RADIAL_N", never, "gave way to NUP_RADIAL"),
    physics("SHEAR_MODEL", never, "gave way to SHEAR_METHOD"),
    physics("ADAPT_TOL", never, "gave way to ERROR_TOL"),
    physics("BETA_STAR", never,
            "now follows from BETAE_UNIT and the gradients, times BETA_STAR_SCALE"),
    physics("TEST_FLAG", 0, "was dropped: set MAX_TIME=0 to test a deck without running it"),

    physics("E_METHOD", 3, "was dropped: the energy grid is always that of E_METHOD=3"),
    physics("Q_SCALE S_SCALE SHIFT_SCALE KAPPA_SCALE DELTA_SCALE ZETA_SCALE S_KAPPA_SCALE "
            "S_DELTA_SCALE S_ZETA_SCALE",
            1, "was dropped: give the shape itself, with PROFILE_MODEL=1"),
    physics("COLLISION_ELE_SCALE COLLISION_TRAP_MODEL", 1, "was dropped from CGYRO"),
    physics("COLLISION_SELF_ADJOINT IMPLICIT_FLAG NONLINEAR_FIELD PSYM_FLAG KXFILTER_FLAG "
            "WENO_FLAG UP_XI UP_WAVE DSHIFT SHEAR_PAD GAMMA_TRANSIENT GAMMA_E_DECAY",
            0, "was dropped from CGYRO"),
    physics("UPCONSERVE_FLAG NUP_WAVE FLUX_TRANSIENT EPS_GLOBAL MX0", never,
            "was dropped from CGYRO"),
};

}  // namespace

std::span<const FormerKeys> former_keys() { return former_key_table; }

const FormerKeys* find_former_key(std::string_view name) {
  for (const FormerKeys& entry : former_key_table) {
    if (entry.names.find(name) == std::string_view::npos) continue;
    for (const std::string_view listed : split_words(entry.names)) {
      if (listed == name) return &entry;
    }
  }
  return nullptr;
}

}  // namespace larmor
