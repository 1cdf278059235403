#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "problem/input/assignments.hpp"
#include "problem/input/findings.hpp"
#include "problem/input/parameter_table.hpp"

namespace larmor {

// What has been found about a deck, and which line set each key, so that a message about several
// keys can point at one of them.
class Review {
 public:
  using Keys = std::initializer_list<std::string_view>;

  struct Entry {
    const Assignment* assignment = nullptr;  // the last one, if the key is given
    bool faulty = false;                     // its value is not what the user meant
  };

  Findings errors;
  Findings warnings;
  Findings notes;

  Entry& operator[](const Key& key) { return entries_[&key - parameter_table().data()]; }

  // Both are about the first of `keys`, and point at the line of the first that is given. They say
  // nothing if one is faulty, since the complaint would be about a default that stands in for it.
  void refuse(Keys keys, std::string_view message) { report(errors, keys, message); }
  void warn(Keys keys, std::string_view message) { report(warnings, keys, message); }

 private:
  void report(Findings& findings, Keys keys, std::string_view message);

  std::vector<Entry> entries_ = std::vector<Entry>(parameter_table().size());
};

}  // namespace larmor
