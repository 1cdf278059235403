#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "problem/input/parameter_table.hpp"

namespace larmor {
namespace {

static_assert(std::is_trivially_copyable_v<Parameters>, "Bindings copy members as bytes");

template <class Member>
void store(Parameters& parameters, std::ptrdiff_t offset, Member value) {
  std::memcpy(reinterpret_cast<std::byte*>(&parameters) + offset, &value, sizeof value);
}

template <class Member>
Member load(const Parameters& parameters, std::ptrdiff_t offset) {
  Member value{};
  std::memcpy(&value, reinterpret_cast<const std::byte*>(&parameters) + offset, sizeof value);
  return value;
}

std::string describe(const Range& range) {
  const bool has_low = range.low > -Range::unbounded;
  const bool has_high = range.high < Range::unbounded;
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : " and ") + part; };
  if (has_low && has_high && !range.excludes_low && !range.excludes_high) {
    add(fmt::format("from {} to {}", range.low, range.high));
  } else {
    if (has_low) add(fmt::format("{} {}", range.excludes_low ? "above" : "at least", range.low));
    if (has_high) add(fmt::format("{} {}", range.excludes_high ? "below" : "at most", range.high));
  }
  if (range.excludes_zero) add("other than 0");
  return text.empty() ? "any" : text;
}

}  // namespace

bool Range::contains(double value) const {
  return (excludes_low ? value > low : value >= low) &&
         (excludes_high ? value < high : value <= high) && !(excludes_zero && value == 0);
}

bool Key::allows(double value) const {
  if (choices.empty()) return range.contains(value);
  return std::any_of(choices.begin(), choices.end(),
                     [&](const Choice& choice) { return choice.value == value; });
}

bool Key::has_effect(const Parameters& parameters) const {
  return kind != KeyKind::no_effect && species <= parameters.resolution.n_species &&
         (condition.holds == nullptr || condition.holds(parameters));
}

std::string Key::allowed_values() const {
  if (type == KeyType::flag) return "0 or 1";
  if (type == KeyType::key_list) return "keys between commas, or 0 for none";
  if (choices.empty()) return describe(range);
  std::string text;
  for (const Choice& choice : choices) {
    if (!text.empty()) text += &choice == &choices.back() ? " or " : ", ";
    text += fmt::format("{} ({})", choice.value, choice.label);
  }
  return text;
}

void Key::set(Parameters& parameters, double value) const {
  switch (binding.storage) {
    case Binding::Storage::boolean:
      return store(parameters, binding.offset, value != 0);
    case Binding::Storage::integer:
      return store(parameters, binding.offset, static_cast<int>(value));
    case Binding::Storage::real:
      return store(parameters, binding.offset, value);
    case Binding::Storage::none:
      return;
  }
}

double Key::get(const Parameters& parameters) const {
  switch (binding.storage) {
    case Binding::Storage::boolean:
      return load<bool>(parameters, binding.offset) ? 1 : 0;
    case Binding::Storage::integer:
      return load<int>(parameters, binding.offset);
    case Binding::Storage::real:
      return load<double>(parameters, binding.offset);
    case Binding::Storage::none:
      break;
  }
  return default_value;
}

const Key* find_key(std::string_view name) {
  for (const Key& key : parameter_table()) {
    if (key.name == name) return &key;
  }
  return nullptr;
}

Parameters default_parameters() {
  Parameters parameters;
  for (const Key& key : parameter_table()) key.set(parameters, key.default_value);
  return parameters;
}

std::map<std::string, double> resolved_values(const Parameters& parameters) {
  std::map<std::string, double> values;
  for (const Key& key : parameter_table()) {
    if (key.kind == KeyKind::refused || key.type == KeyType::key_list) continue;
    if (!key.has_effect(parameters)) continue;
    values[key.name] = key.get(parameters);
  }
  return values;
}

}  // namespace larmor
