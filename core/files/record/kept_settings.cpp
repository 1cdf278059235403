#include "files/record/kept_settings.hpp"

#include <fmt/core.h>

#include "problem/input/assignments.hpp"
#include "problem/input/text.hpp"

namespace larmor {

Settings merge_settings(std::string_view deck_text, const KeptSettings& earlier,
                        const std::vector<std::string>& overrides) {
  std::map<std::string, std::optional<double>> in_deck;
  std::map<std::string, std::optional<double>> given;
  Findings ignored;
  for (const Assignment& assignment : read_assignments(deck_text, overrides, ignored)) {
    (assignment.is_override ? given : in_deck)[assignment.place.key] = assignment.number;
  }

  Settings settings;
  for (const auto& [key, setting] : earlier) {
    if (given.contains(key) || in_deck[key] != setting.in_deck) continue;
    settings.overrides.push_back(fmt::format("{}={}", key, setting.value));
    settings.inherited[key] = setting.value;
    settings.kept[key] = setting;
  }
  settings.overrides.insert(settings.overrides.end(), overrides.begin(), overrides.end());
  for (const auto& [name, value] : given) {
    const Key* key = find_key(name);
    if (key == nullptr || !value || steers_one_command(*key) || value == in_deck[name]) continue;
    settings.kept[name] = {*value, in_deck[name]};
  }
  return settings;
}

std::string describe(const KeyValues& values) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : values) parts.push_back(fmt::format("{}={}", key, value));
  return join(parts, ", ");
}

}  // namespace larmor
