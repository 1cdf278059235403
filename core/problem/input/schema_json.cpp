#include <cmath>
#include <nlohmann/json.hpp>

#include "problem/input/parameter_table.hpp"
#include "problem/input/schema.hpp"

namespace larmor {
namespace {

using Json = nlohmann::json;

// In the order of the enumerations.
constexpr const char* type_names[] = {"flag", "choice", "integer", "real", "key_list"};
constexpr const char* kind_names[] = {"physics", "control", "no_effect", "refused"};

Json describe(const Key& key) {
  const auto number = [&](double value) {
    return key.type == KeyType::real ? Json(value) : Json(static_cast<int>(value));
  };
  Json json;
  json["key"] = key.name;
  json["group"] = key.group;
  json["kind"] = kind_names[static_cast<int>(key.kind)];
  json["type"] = type_names[static_cast<int>(key.type)];
  json["default"] = number(key.default_value);
  json["meaning"] = key.meaning;
  if (!key.unit.empty()) json["unit"] = key.unit;
  if (key.species > 0) json["species"] = key.species;
  if (!key.condition.text.empty()) json["condition"] = key.condition.text;

  const Range& range = key.range;
  if (std::isfinite(range.low)) {
    json[range.excludes_low ? "exclusiveMinimum" : "minimum"] = number(range.low);
  }
  if (std::isfinite(range.high)) {
    json[range.excludes_high ? "exclusiveMaximum" : "maximum"] = number(range.high);
  }
  if (range.excludes_zero) json["nonzero"] = true;
  for (const Choice& choice : key.choices) {
    Json& entry = json["choices"].emplace_back();
    entry["value"] = choice.value;
    entry["label"] = choice.label;
  }
  return json;
}

}  // namespace

std::string parameter_schema_json() {
  Json schema;
  schema["version"] = parameter_schema_version;
  for (const Key& key : parameter_table()) schema["parameters"].push_back(describe(key));
  return schema.dump(2) + "\n";
}

}  // namespace larmor
