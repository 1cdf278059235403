#pragma once

#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <vector>

#include "problem/input/parameter_table.hpp"

namespace larmor {

// The vocabulary in which the parameter table is written. A row names its member in `prototype`,
// so the compiler checks that the row's type is the member's.
class TableBuilder {
 public:
  using Text = std::string_view;
  using Choices = std::initializer_list<Choice>;

  Parameters prototype;
  std::vector<Key> keys;

  // These hold for the rows that follow. A new group clears the condition and the species.
  void group(Text name, KeyKind kind = KeyKind::physics);
  void when(Condition condition) { shared_.condition = condition; }
  void species(int number) { shared_.species = number; }

  void flag(Text name, const bool& member, int default_value, Text meaning);
  void integer(Text name, const int& member, int default_value, Range range, Text meaning);
  void real(Text name, const double& member, double default_value, Range range, Text unit,
            Text meaning);
  void key_list(Text name, Text meaning);
  void unbound(Text name, int default_value, Text meaning);

  template <class Member>
  void choice(Text name, const Member& member, int default_value, Choices choices, Text meaning) {
    constexpr bool is_real = std::is_same_v<Member, double>;
    static_assert(is_real || sizeof(Member) == sizeof(int));
    const auto storage = is_real ? Binding::Storage::real : Binding::Storage::integer;
    add_choice(name, bind(&member, storage), default_value, choices, meaning);
  }

 private:
  Binding bind(const void* member, Binding::Storage storage) const;
  Key& add(Text name, KeyType type, Binding binding, double default_value, Text meaning);
  void add_choice(Text name, Binding binding, int default_value, Choices choices, Text meaning);

  Key shared_;
};

}  // namespace larmor
