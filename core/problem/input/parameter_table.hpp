#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problem/input/parameters.hpp"

namespace larmor {

enum class KeyType { flag, choice, integer, real, key_list };

enum class KeyKind {
  physics,    // changes the solution or the fluxes
  control,    // says how long to run and what to write
  no_effect,  // accepted so that CGYRO's decks run as they are
  refused     // anything but the default is an error
};

struct Range {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  double low = -unbounded;
  double high = unbounded;
  bool excludes_low = false;
  bool excludes_high = false;
  bool excludes_zero = false;

  bool contains(double value) const;
};

struct Choice {
  int value;
  std::string_view label;
};

// The runs in which a key has an effect.
struct Condition {
  std::string_view text;  // empty for every run
  bool (*holds)(const Parameters&) = nullptr;
};

// Where in Parameters a key's value goes. Enumerations are stored as integers.
struct Binding {
  enum class Storage { none, boolean, integer, real };
  Storage storage = Storage::none;
  std::ptrdiff_t offset = 0;
};

// One key of input.cgyro. Values of every type travel as doubles, which hold any int exactly. A
// list of keys is the exception: the Deck holds it, and here it is always 0.
struct Key {
  std::string name;
  std::string_view group;
  KeyKind kind = KeyKind::physics;
  KeyType type = KeyType::real;
  double default_value = 0;
  Range range;
  std::vector<Choice> choices;
  std::string_view unit;  // empty for a pure number
  std::string meaning;
  int species = 0;  // the n of Z_n and its like; otherwise 0
  Condition condition;
  Binding binding;

  bool allows(double value) const;
  bool has_effect(const Parameters& parameters) const;

  // The allowed values in words, such as "from 1 to 3".
  std::string allowed_values() const;

  // A key with no member ignores `set`, and `get` gives its default.
  void set(Parameters& parameters, double value) const;
  double get(const Parameters& parameters) const;
};

// Every key, with the keys of a group side by side.
std::span<const Key> parameter_table();

// The key with this upper-case name, or null.
const Key* find_key(std::string_view name);

Parameters default_parameters();

// The value of every key that has an effect.
std::map<std::string, double> resolved_values(const Parameters& parameters);

}  // namespace larmor
