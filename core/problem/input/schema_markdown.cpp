#include <fmt/format.h>

#include "problem/input/former_keys.hpp"
#include "problem/input/parameter_table.hpp"
#include "problem/input/schema.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

constexpr std::string_view introduction = R"(# Parameters

<!-- Generated from core/problem/input/parameter_table.cpp by `larmor-solve --schema markdown`. -->

Every key of `input.cgyro`. Keys and defaults are those of CGYRO of May 2026, plus
[Larmor's own](differences.md). [Input files](input.md) gives the syntax and the rules that tie keys together.

Units are the minor radius a, the deuteron mass mD, the electron density ne and temperature Te, the
sound speed cs = √(Te/mD) and the gyroradius ρs = mD·cs/(e·B_unit). In a key that ends in `_n`, n is
a species, from 1 to `N_SPECIES`.
)";

constexpr std::string_view former_introduction = R"(
## Keys of other versions of CGYRO

These are accepted, with a note, only where the run is the same without them.

| Key | Accepted values | What became of it |
| --- | --- | --- |
)";

std::string row(const Key& key) {
  std::string name = key.name;
  if (key.species > 0) name.back() = 'n';
  std::string values = key.allowed_values();
  if (key.kind == KeyKind::refused) values = fmt::format("{}", key.default_value);
  std::string meaning = key.meaning;
  if (!key.condition.text.empty()) meaning += fmt::format(" Used with {}.", key.condition.text);
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", name, key.default_value, values, key.unit,
                     meaning);
}

std::string row(const FormerKeys& former) {
  std::vector<std::string> names;
  for (const std::string_view name : split_words(former.names)) {
    names.push_back(fmt::format("`{}`", name));
  }
  std::string accepted = former.changed_physics ? "none" : "any";
  if (former.harmless_value) accepted = fmt::format("{}", *former.harmless_value);
  return fmt::format("| {} | {} | {} |\n", join(names, ", "), accepted, former.fate);
}

}  // namespace

std::string parameter_reference_markdown() {
  std::string text(introduction);
  std::string_view group;
  for (const Key& key : parameter_table()) {
    if (key.group != group) {
      group = key.group;
      text += fmt::format("\n## {}\n\n", group);
      text += "| Key | Default | Values | Unit | Meaning |\n| --- | --- | --- | --- | --- |\n";
    }
    if (key.species <= 1) text += row(key);
  }
  text += former_introduction;
  for (const FormerKeys& former : former_keys()) text += row(former);
  return text;
}

}  // namespace larmor
