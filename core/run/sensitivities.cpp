#include "run/sensitivities.hpp"

#include <algorithm>

#include "problem/input/sensitivity_keys.hpp"
#include "solvers/eigen/sensitivity.hpp"

namespace larmor {

std::vector<const Key*> keys_to_differentiate(const InputFiles& input,
                                              const ModeSearchRecord* earlier) {
  std::vector<const Key*> keys = input.deck().sensitivities;
  if (earlier == nullptr) return keys;
  for (const Sensitivity& given : earlier->sensitivities) {
    const Key* key = find_key(given.key);
    if (key != nullptr && std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  return keys;
}

bool has_all_sensitivities(const InputFiles& input, const ModeSearchRecord& search) {
  return search.modes.empty() ||
         keys_to_differentiate(input, &search).size() <= search.sensitivities.size();
}

std::vector<Sensitivity> find_sensitivities(const std::vector<const Key*>& keys,
                                            const InputFiles& input, ModeSearch& search) {
  const std::size_t modes = search.found().modes.size();
  if (modes == 0) return {};
  const Parameters& parameters = search.fields.model.parameters;
  struct Term {
    std::size_t key;
    double weight;
  };
  std::vector<Term> terms;
  std::vector<std::function<Model()>> nearby;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const Key& key = *keys[k];
    const auto add = [&](double value, double weight) {
      if (value == key.get(parameters)) return;
      Parameters moved = parameters;
      key.set(moved, value);
      terms.push_back({k, weight});
      nearby.emplace_back([moved, &input] { return Model(moved, input.plasma(moved)); });
    };
    const KeyStep step = step_of(key, parameters);
    add(step.from, -1 / (step.to - step.from));
    add(step.to, 1 / (step.to - step.from));
  }

  const std::vector<std::vector<Amplitude>> changes = rate_changes(search, nearby);
  const std::vector<double> zeros(modes);
  std::vector<Sensitivity> sensitivities;
  sensitivities.reserve(keys.size());
  for (const Key* key : keys) sensitivities.push_back({key->name, zeros, zeros});
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Sensitivity& sum = sensitivities[terms[i].key];
    for (std::size_t mode = 0; mode < modes; ++mode) {
      sum.growth_rates[mode] += terms[i].weight * changes[i][mode].real();
      sum.frequencies[mode] -= terms[i].weight * changes[i][mode].imag();
    }
  }
  return sensitivities;
}

}  // namespace larmor
