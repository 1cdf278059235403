#include "solvers/eigen/sensitivity.hpp"

#include <fmt/core.h>

#include "runtime/support/error.hpp"
#include "solvers/eigen/adjoint_equation.hpp"
#include "solvers/eigen/arnoldi.hpp"
#include "solvers/eigen/cayley_map.hpp"

namespace larmor {
namespace {

// A derivative has the errors of both vectors, where an eigenvalue has only their product.
constexpr double vector_tolerance = 1e-7;

// Each right mode holds much of its own left mode, so a short Arnoldi run from their sum finds
// those.
std::vector<Eigenpair> estimate_left_modes(const ShiftedOperator& adjoint,
                                           const std::vector<Eigenpair>& rights,
                                           const ModeSearch& search) {
  DistributionPool& pool = adjoint.fields.pool;
  Distribution start = pool.upload(rights[0].h);
  for (std::size_t k = 1; k < rights.size(); ++k) start.add(1, pool.upload(rights[k].h));
  CayleyMap map(adjoint, search.effort().map_tolerance);
  Arnoldi space(
      adjoint.fields, [&](const Distribution& h) { return map.apply(h); }, std::move(start),
      ModeSearch::most_steps);

  for (int next_look = 10;; next_look += std::max(5, next_look / 6)) {
    space.step_to(next_look, search.poll);
    std::vector<Arnoldi::RitzPair> pairs = space.ritz_pairs();
    std::vector<Arnoldi::RitzPair> nearest;
    bool are_settled = pairs.size() >= rights.size();
    for (std::size_t k = 0; k < rights.size() && !pairs.empty(); ++k) {
      const Amplitude rate = std::conj(rights[k].rate);
      const auto distance = [&](const auto& pair) {
        return std::abs(map.rate_of(pair.value) - rate);
      };
      const auto best = std::ranges::min_element(pairs, {}, distance);
      are_settled = are_settled && distance(*best) < 0.15 * rate.real() &&
                    map.error_of(best->value, best->residual) < 0.02 * rate.real();
      nearest.push_back(*best);
      pairs.erase(best);
    }
    if (!are_settled && space.can_step()) continue;
    std::vector<Eigenpair> lefts;
    lefts.reserve(nearest.size());
    for (const Arnoldi::RitzPair& pair : nearest) {
      lefts.push_back({map.rate_of(pair.value), HUGE_VAL, space.vector_of(pair).download()});
    }
    return lefts;
  }
}

// A weak mode lies close to the damped ones, and restarts in a small space forget how it differs.
// The memory of Arnoldi's vectors is free by now.
void refine_surely(const ShiftedOperator& equation, const ModeSearch& search,
                   std::vector<Eigenpair>& modes) {
  for (const int room : {search.effort().refinement_room, ModeSearch::most_steps / 5}) {
    refine(equation, vector_tolerance, room, search.poll, modes);
    const auto is_done = [](const Eigenpair& mode) { return mode.residual <= vector_tolerance; };
    if (std::ranges::all_of(modes, is_done)) return;
  }
}

// The one whose rate is the conjugate. Refining may have swapped two that are close.
const Eigenpair& left_mode_of(const Eigenpair& right, const std::vector<Eigenpair>& lefts) {
  const auto distance = [&](const Eigenpair& left) {
    return std::abs(std::conj(left.rate) / right.rate - 1.0);
  };
  const auto left = std::ranges::min_element(lefts, {}, distance);
  if (left == lefts.end() || !(distance(*left) < 100 * vector_tolerance) ||
      !(std::max(left->residual, right.residual) <= vector_tolerance)) {
    throw NumericalError(fmt::format(
        "the sensitivities of the mode at omega = {:.3g}, gamma = {:.3g} did not converge",
        -right.rate.imag(), right.rate.real()));
  }
  return *left;
}

}  // namespace

std::vector<std::vector<Amplitude>> rate_changes(
    ModeSearch& search, const std::vector<std::function<Model()>>& nearby) {
  std::vector<std::vector<Amplitude>> changes(nearby.size());
  std::vector<Eigenpair>& rights = search.found().modes;
  if (rights.empty() || nearby.empty()) return changes;
  const LineFields& fields = search.fields;
  const ShiftedOperator forward = search.shifted();
  AdjointEquation equation(fields);
  const ShiftedOperator adjoint{
      fields, forward.shift, [&](const Distribution& h) { return equation.apply(h); },
      [&](const Distribution& h) { return search.inverse().apply_adjoint(h); }};
  std::vector<Eigenpair> lefts = estimate_left_modes(adjoint, rights, search);
  refine_surely(forward, search, rights);
  refine_surely(adjoint, search, lefts);

  struct Pairing {
    Distribution left;
    Distribution right;
    Distribution slope;
    Amplitude overlap;
  };
  std::vector<Pairing> pairings;
  for (Eigenpair& mode : rights) {
    Distribution left = fields.pool.upload(left_mode_of(mode, lefts).h);
    Distribution right = fields.pool.upload(mode.h);
    const Amplitude overlap = fields.product(left, right);
    Distribution slope = forward.apply(right);
    mode.rate = fields.product(left, slope) / overlap;
    pairings.push_back({std::move(left), std::move(right), std::move(slope), overlap});
  }
  for (std::size_t i = 0; i < nearby.size(); ++i) {
    search.poll();
    const Model model = in_double_precision(nearby[i]());
    const PhaseSpace space(model, fields.space.device, fields.space.team);
    LineEquation moved(space);
    for (const Pairing& mode : pairings) {
      Distribution change = moved.apply(mode.right);
      change.add(-1, mode.slope);
      changes[i].push_back(fields.product(mode.left, change) / mode.overlap);
    }
  }
  return changes;
}

}  // namespace larmor
