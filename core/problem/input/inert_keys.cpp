#include "problem/input/inert_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "problem/input/text.hpp"

namespace larmor {

// One message for each reason, since a deck may hold dozens of keys that share it.
void report_inert_keys(Deck& deck, const std::function<Inertness(const Setting&)>& judge) {
  struct Group {
    Inertness inertness;
    Place place;
    std::vector<std::string> names;
  };
  std::vector<Group> groups;
  for (const Setting& setting : deck.settings) {
    const std::string& name = setting.key->name;
    if (deck.inert_keys.contains(name)) continue;
    const Inertness inertness = judge(setting);
    if (inertness.reason.empty()) continue;
    deck.inert_keys[name] = fmt::format("{} has no effect {}", name, inertness.reason);
    if (inertness.remark == Inertness::Remark::none) continue;
    auto group = std::ranges::find(groups, inertness.reason,
                                   [](const Group& other) { return other.inertness.reason; });
    if (group == groups.end()) group = groups.insert(group, {inertness, setting.place, {}});
    group->names.push_back(name);
  }
  for (const auto& [inertness, place, names] : groups) {
    insert_in_order(inertness.remark == Inertness::Remark::note ? deck.notes : deck.warnings,
                    {place, fmt::format("{} {} no effect {}", join(names, ", "),
                                        names.size() == 1 ? "has" : "have", inertness.reason)});
  }
}

Inertness judge_by_kind_of_run(const Setting& setting, const Parameters& parameters) {
  using enum Inertness::Remark;
  const Key& key = *setting.key;
  const int n_species = parameters.resolution.n_species;
  if (key.kind == KeyKind::no_effect) return {"in Larmor", note};
  if (key.species > n_species) return {fmt::format("for species above N_SPECIES={}", n_species)};
  if (key.has_effect(parameters)) return {};
  // Templates restate the defaults of every key.
  return {fmt::format("except with {}", key.condition.text),
          setting.value == key.default_value ? none : warning};
}

}  // namespace larmor
