#include "solvers/stepping/tableau.hpp"

#include <numeric>

namespace larmor {
namespace {

std::vector<double> difference(std::vector<double> a, const std::vector<double>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] -= b[i];
  return a;
}

Tableau classical() {
  return {{{0.5}, {0, 0.5}, {0, 0, 1}},
          {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
          {-1.0 / 6, 0, 1.0 / 3, -1.0 / 6},
          false,
          {}};
}

// Cash and Karp's 5(4) pair of 1990.
Tableau cash_karp() {
  const std::vector<double> fifth = {37.0 / 378, 0, 250.0 / 621, 125.0 / 594, 0, 512.0 / 1771};
  const std::vector<double> fourth = {2825.0 / 27648, 0,   18575.0 / 48384, 13525.0 / 55296,
                                      277.0 / 14336,  0.25};
  return {{{0.2},
           {3.0 / 40, 9.0 / 40},
           {0.3, -0.9, 1.2},
           {-11.0 / 54, 2.5, -70.0 / 27, 35.0 / 27},
           {1631.0 / 55296, 175.0 / 512, 575.0 / 13824, 44275.0 / 110592, 253.0 / 4096}},
          fifth,
          difference(fifth, fourth),
          true,
          {{0.2, 0.25}, 6, 1, false}};
}

// Bogacki and Shampine's 5(4) pair of 1996, with the estimate that needs no eighth stage.
Tableau bogacki_shampine() {
  return {{{1.0 / 6},
           {2.0 / 27, 4.0 / 27},
           {183.0 / 1372, -162.0 / 343, 1053.0 / 1372},
           {68.0 / 297, -4.0 / 11, 42.0 / 143, 1960.0 / 3861},
           {597.0 / 22528, 81.0 / 352, 63099.0 / 585728, 58653.0 / 366080, 4617.0 / 20480},
           {174197.0 / 959244, -30942.0 / 79937, 8152137.0 / 19744439, 666106.0 / 1039181,
            -29421.0 / 29068, 482048.0 / 414219}},
          {587.0 / 8064, 0, 4440339.0 / 15491840, 24353.0 / 124800, 387.0 / 44800, 2152.0 / 5985,
           7267.0 / 94080},
          {-3.0 / 1280, 0, 6561.0 / 632320, -343.0 / 20800, 243.0 / 12800, -1.0 / 95, 0},
          true,
          {{0.2, 0.25}, 6, 0.8, false}};
}

// Verner's "most efficient" 7(6) pair.
Tableau verner() {
  const std::vector<double> seventh = {0.04715561848627222,
                                       0,
                                       0,
                                       0.2575056429843415,
                                       0.2621665397741262,
                                       0.15216092656738557,
                                       0.49399691700324842,
                                       -0.29430311714032504,
                                       0.0813174723249511,
                                       0};
  const std::vector<double> sixth = {
      0.044608606606341176, 0, 0, 0.26716403785713727, 0.22010183001772930, 0.21884317031431568,
      0.22898717054112029,  0, 0, 0.020295184663356282};
  return {{{0.005},
           {-1.0767901234567901, 1.1856790123456790},
           {0.040833333333333333, 0, 0.1225},
           {0.63891392362557268, 0, -2.4556726382236568, 2.2722587145980841},
           {-2.6615773750187571, 0, 10.804513886456138, -8.3539146573961994, 0.82048759495665698},
           {6.0677414346967710, 0, -24.711273635911086, 20.427517930788894, -1.9061579788166472,
            1.0061722492420680},
           {12.054670076253203, 0, -49.754784950468989, 41.142888638604677, -4.4617601499740042,
            2.0423348222391750, -0.098348436654061074},
           {10.138146522881808, 0, -42.641136031717502, 35.763840039922570, -4.3480228403929077,
            2.0098622683770359, 0.34874904603382724, -0.27143900510483128},
           {-45.030072034298677, 0, 187.32724376545888, -154.02882369350187, 18.564653063475362,
            -7.1418096792950789, 1.3088085781613786, 0, 0}},
          seventh,
          difference(seventh, sixth),
          true,
          {{1.0 / 6, 1.0 / 7}, 8, 6.0 / 7, true}};
}

}  // namespace

std::vector<double> Tableau::stability_polynomial() const {
  std::vector<double> polynomial = {1};
  std::vector<double> of_stages(solution.size(), 1);  // aᵏ·1, for the power k + 1
  while (polynomial.size() <= solution.size()) {
    const auto sum = [&](const std::vector<double>& weights) {
      return std::inner_product(weights.begin(), weights.end(), of_stages.begin(), 0.0);
    };
    polynomial.insert(polynomial.begin(), sum(solution));
    for (std::size_t i = stages.size(); i > 0; --i) of_stages[i] = sum(stages[i - 1]);
    of_stages[0] = 0;
  }
  return polynomial;
}

// Kinnmark and Gray's method, in the form of Guerra and Ullrich (2016). Their first two
// coefficients are 0.2, and these leave more room for dissipation.
Tableau five_stage_tableau() {
  return {{{0.18}, {0, 0.192}, {0, 0, 1.0 / 3}, {0, 0, 0, 2.0 / 3}},
          {0.25, 0, 0, 0, 0.75},
          {-0.375, 0, 0, 0.75, -0.375},
          false,
          {}};
}

Tableau tableau_of(Integrator integrator) {
  switch (integrator) {
    case Integrator::cash_karp:
      return cash_karp();
    case Integrator::bogacki_shampine:
      return bogacki_shampine();
    case Integrator::verner:
      return verner();
    default:
      return classical();
  }
}

}  // namespace larmor
