#include "equation/collisions/collision_terms.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

// How much of Σ n·∫ quantity·H the worst single H(v′) creates, against the size of the terms.
double creation(const Model& model, const std::function<double(VelocityIndex)>& quantity) {
  const VelocityGrid& grid = model.velocity;
  const Matrix collisions = CollisionTerms(model).matrix(0, 0);
  double worst = 0;
  for (int j = 0; j < grid.size(); ++j) {
    double net = 0;
    double gross = 0;
    for (int i = 0; i < grid.size(); ++i) {
      const VelocityIndex v = grid.unpack(i);
      const double share =
          model.density(0, v.species) * grid.weight(v) * quantity(v) * collisions(i, j);
      net += share;
      gross += std::abs(share);
    }
    if (gross > 0) worst = std::max(worst, std::abs(net) / gross);
  }
  return worst;
}

double momentum_creation(const Model& model) {
  return creation(model, [&](VelocityIndex v) {
    return model.plasma.species[v.species].mass * model.parallel_speed(v);
  });
}

double energy_creation(const Model& model) {
  return creation(model, [&](VelocityIndex v) {
    return model.plasma.species[v.species].temperature * model.velocity.energy[v.energy];
  });
}

TEST(Collisions, ConserveEachSpeciesParticles) {
  for (const char* kind :
       {"COLLISION_MODEL=1", "COLLISION_MODEL=2", "COLLISION_MODEL=4", "COLLISION_MODEL=5"}) {
    const Model model = make_model({kind, "N_ENERGY=6"});
    for (int s = 0; s < 3; ++s) {
      EXPECT_LT(creation(model, [&](VelocityIndex v) { return v.species == s ? 1 : 0; }), 1e-11)
          << kind;
    }
  }
}

TEST(Collisions, ConserveMomentumOnlyWhenItIsRestored) {
  for (const char* kind : {"COLLISION_MODEL=2", "COLLISION_MODEL=4"}) {
    EXPECT_LT(momentum_creation(make_model({kind, "N_ENERGY=6"})), 1e-12) << kind;
    EXPECT_GT(momentum_creation(make_model({kind, "N_ENERGY=6", "COLLISION_MOM_RESTORE=0"})), 1e-2)
        << kind;
  }
}

TEST(Collisions, ConserveEnergyOnlyWhenItIsRestored) {
  EXPECT_LT(energy_creation(make_model({"N_ENERGY=6"})), 1e-12);
  EXPECT_GT(energy_creation(make_model({"N_ENERGY=6", "COLLISION_ENE_RESTORE=0"})), 1e-2);
}

// The largest rate at which any H gains Σ n T ∫ H², over the fastest rate of loss.
double free_energy_gain(const Model& model, double wavenumber) {
  const VelocityGrid& grid = model.velocity;
  Matrix form = CollisionTerms(model).matrix(0, wavenumber);
  const auto scale = [&](int i) {
    const VelocityIndex v = grid.unpack(i);
    return std::sqrt(model.density(0, v.species) * model.plasma.species[v.species].temperature *
                     grid.weight(v));
  };
  for (int i = 0; i < grid.size(); ++i) {
    for (int j = 0; j < grid.size(); ++j) form(i, j) *= scale(i) / scale(j);
  }
  const Matrix rates = real_schur_form(form + transpose(form)).reduced;
  double largest = -HUGE_VAL;
  for (int i = 0; i < grid.size(); ++i) largest = std::max(largest, rates(i, i));
  return largest / infinity_norm(rates);
}

// Between unequal temperatures there is no equilibrium, and so no H-theorem.
TEST(Collisions, CreateNoFreeEnergy) {
  for (const char* kind : {"COLLISION_MODEL=1", "COLLISION_MODEL=2", "COLLISION_MODEL=4"}) {
    const Model model = make_model({kind, "N_ENERGY=8", "TEMP_1=1", "TEMP_3=1"});
    for (const double wavenumber : {0.0, 0.5, 5.0}) {
      EXPECT_LT(free_energy_gain(model, wavenumber), 1e-12) << kind << " " << wavenumber;
    }
  }
}

}  // namespace
}  // namespace larmor::testing
