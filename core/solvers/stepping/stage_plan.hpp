#pragma once

#include <map>
#include <vector>

#include "problem/model/model.hpp"
#include "solvers/stepping/tableau.hpp"

namespace larmor {

// A Runge-Kutta method arranged to hold few copies of the state, and no slope at all.
//
// Early on it keeps the stages' inputs, from which their slopes can be recovered. Once fewer sums
// remain to be formed than inputs are held, it keeps those partial sums instead. That takes 3
// registers for RK4, 5 for Cash-Karp and Bogacki-Shampine, and 6 for Verner.
struct StagePlan {
  // For a linear operator L, the method is a polynomial in Δt·L. With `in_powers`, each stage only
  // stores the next power, and the last sums them. That moves half as many bytes, for one more
  // register. A method with too many stages for one sum ignores it.
  explicit StagePlan(const Tableau& tableau, bool in_powers = false);

  // That of a deck. A single mode can spare the register.
  explicit StagePlan(const Model& model);

  // RK4 in three registers, of which only the last stage changes the start. In return, its error is
  // estimated to a lower order.
  static StagePlan rk4_that_can_go_back();

  // of_slope·Δt·slope + Σ weight·register
  struct Combination {
    double of_slope;
    std::map<int, double> of_register;
  };

  struct Stage {
    int input;                 // the register whose slope is taken
    std::vector<int> targets;  // the first is the next input, or at the last stage the solution
    std::vector<Combination>
        combinations;  // one for each target; at the last stage, then the error
  };

  // How many registers a stage reads, at most.
  int most_sources() const;

  // Register 0 holds the start, and an adaptive method leaves it untouched, to go back to.
  std::vector<Stage> stages;
  int n_registers = 0;

 private:
  StagePlan() = default;
  void plan_powers(const Tableau& tableau);
};

}  // namespace larmor
