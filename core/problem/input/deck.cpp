#include "problem/input/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "problem/input/consistency.hpp"
#include "problem/input/former_keys.hpp"
#include "problem/input/inert_keys.hpp"
#include "problem/input/review.hpp"
#include "problem/input/sensitivity_keys.hpp"
#include "problem/input/spelling.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

void review_former_key(const Assignment& given, const FormerKeys& former, Review& review) {
  const std::string fate = fmt::format("{} {}", given.place.key, former.fate);
  if (!former.accepts(given.number)) {
    const std::string exception =
        former.harmless_value ? fmt::format("; only {} is accepted", *former.harmless_value) : "";
    review.errors.add(given.place, fate + exception, true);
  } else {
    review.notes.add(given.place, fate + "; this line has no effect");
  }
}

void review_unknown_key(const Assignment& given, Review& review) {
  std::string message = "unknown key " + quote(given.place.key);
  if (const Key* nearest = review.errors.full() ? nullptr : nearest_key(given.place.key)) {
    message += fmt::format("; did you mean {}?", nearest->name);
    if (nearest->species > 0) message += fmt::format(" Species go from 1 to {}", max_species);
    if (review[*nearest].assignment == nullptr) review[*nearest].faulty = true;
  }
  review.errors.add(given.place, message, true);
}

void match_keys(const std::vector<Assignment>& assignments, Review& review) {
  for (const Assignment& given : assignments) {
    if (const Key* key = find_key(given.place.key)) {
      const Assignment* earlier = review[*key].assignment;
      if (earlier != nullptr && earlier->is_override == given.is_override) {
        review.warnings.add(given.place, fmt::format("{} is repeated (see {}); the last one wins",
                                                     key->name, earlier->place.name()));
      }
      review[*key] = {&given, false};
    } else if (const FormerKeys* former = find_former_key(given.place.key)) {
      review_former_key(given, *former, review);
    } else {
      review_unknown_key(given, review);
    }
  }
}

// The keys whose values are numbers of the right type, in the order of the table.
std::vector<Setting> read_values(Review& review) {
  std::vector<Setting> settings;
  for (const Key& key : parameter_table()) {
    const Assignment* given = review[key].assignment;
    if (given == nullptr || key.type == KeyType::key_list) continue;
    const std::optional<double> value = given->number;
    if (value && (key.type == KeyType::real || *value == std::round(*value))) {
      settings.push_back({&key, *value, given->place});
      continue;
    }
    const std::string_view expected =
        key.type == KeyType::real ? "one finite number, such as 0.5 or 1e-3" : "a whole number";
    review.errors.add(
        given->place,
        fmt::format("{} must be {}, found {}", key.name, expected, quote(given->value)), true);
    review[key].faulty = true;
  }
  return settings;
}

Parameters to_parameters(const std::vector<Setting>& settings) {
  Parameters parameters = default_parameters();
  for (const Setting& setting : settings) {
    if (setting.key->allows(setting.value)) setting.key->set(parameters, setting.value);
  }
  return with_implied_values(parameters);
}

// A key that the run does not use may hold anything: decks keep DENS_3=0 for an absent species.
void check_ranges(const std::vector<Setting>& settings, const Parameters& parameters,
                  Review& review) {
  for (const auto& [key, value, place] : settings) {
    if (key->kind == KeyKind::refused && value != key->default_value) {
      review.errors.add(
          place, fmt::format("{}={} is not supported. {}", key->name, value, key->meaning), true);
    } else if (!key->allows(value) && key->has_effect(parameters)) {
      review.errors.add(place,
                        fmt::format("{}={} must be {}", key->name, value, key->allowed_values()),
                        key->condition.holds == nullptr && key->species <= 1);
      review[*key].faulty = true;
    }
  }
}

}  // namespace

Parameters with_implied_values(Parameters parameters) {
  if (parameters.resolution.n_species == 1) parameters.adiabatic_electrons = true;
  parameters.nonlinear = parameters.nonlinear_flag && parameters.resolution.n_toroidal > 1;
  EnergyBoundary& boundary = parameters.resolution.energy_boundary;
  boundary = std::max(boundary, EnergyBoundary::none);
  return parameters;
}

Deck parse_deck(std::string_view text, const std::vector<std::string>& overrides) {
  Review review;
  const std::vector<Assignment> assignments = read_assignments(text, overrides, review.errors);
  match_keys(assignments, review);
  const std::vector<Setting> settings = read_values(review);
  const Parameters parameters = to_parameters(settings);
  check_ranges(settings, parameters, review);
  check_consistency(parameters, review);
  const std::vector<const Key*> sensitivities = read_sensitivity_keys(parameters, review);
  review.errors.throw_if_any();
  Deck deck{parameters, review.warnings.list(), review.notes.list(), settings, {}, sensitivities,
            {}};
  if (const Assignment* list = review[*find_key(sensitivities_key)].assignment) {
    deck.sensitivities_place = list->place;
  }
  report_inert_keys(
      deck, [&](const Setting& setting) { return judge_by_kind_of_run(setting, parameters); });
  return deck;
}

}  // namespace larmor
