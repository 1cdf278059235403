#include "problem/input/table_builder.hpp"

#include <string>

namespace larmor {

using Storage = Binding::Storage;

void TableBuilder::group(Text name, KeyKind kind) {
  shared_ = {};
  shared_.group = name;
  shared_.kind = kind;
}

void TableBuilder::flag(Text name, const bool& member, int default_value, Text meaning) {
  add(name, KeyType::flag, bind(&member, Storage::boolean), default_value, meaning).range = {0, 1};
}

void TableBuilder::integer(Text name, const int& member, int default_value, Range range,
                           Text meaning) {
  add(name, KeyType::integer, bind(&member, Storage::integer), default_value, meaning).range =
      range;
}

void TableBuilder::real(Text name, const double& member, double default_value, Range range,
                        Text unit, Text meaning) {
  Key& key = add(name, KeyType::real, bind(&member, Storage::real), default_value, meaning);
  key.range = range;
  key.unit = unit;
}

void TableBuilder::key_list(Text name, Text meaning) {
  add(name, KeyType::key_list, {}, 0, meaning);
}

void TableBuilder::unbound(Text name, int default_value, Text meaning) {
  add(name, KeyType::integer, {}, default_value, meaning);
}

Binding TableBuilder::bind(const void* member, Storage storage) const {
  return {storage,
          static_cast<const std::byte*>(member) - reinterpret_cast<const std::byte*>(&prototype)};
}

Key& TableBuilder::add(Text name, KeyType type, Binding binding, double default_value,
                       Text meaning) {
  Key& key = keys.emplace_back(shared_);
  key.name = name;
  if (key.species > 0) key.name += "_" + std::to_string(key.species);
  key.type = type;
  key.binding = binding;
  key.default_value = default_value;
  key.meaning = meaning;
  return key;
}

void TableBuilder::add_choice(Text name, Binding binding, int default_value, Choices choices,
                              Text meaning) {
  add(name, KeyType::choice, binding, default_value, meaning).choices = choices;
}

}  // namespace larmor
