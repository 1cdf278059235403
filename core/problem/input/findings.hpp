#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/support/error.hpp"

namespace larmor {

// Where something was said, and about which key.
struct Place {
  std::string file;      // or "--set"
  std::size_t line = 0;  // from 1, or 0 for none
  std::string key = {};
  std::size_t order = std::numeric_limits<std::size_t>::max();

  // Such as "input.cgyro:12".
  std::string name() const;
};

struct Finding {
  Place place;
  std::string message;
  bool stands_alone = false;  // an error that no value of another key would mend

  // "place: message"
  std::string text() const;
};

// One to a line.
std::string text_of(const std::vector<Finding>& findings);

// Keeps the findings in the order of the input.
void insert_in_order(std::vector<Finding>& findings, Finding finding);

// Bad input whose problems can be shown each at its place.
class RefusedInput : public InputError {
 public:
  explicit RefusedInput(const std::vector<Finding>& findings)
      : RefusedInput(text_of(findings), findings) {}
  RefusedInput(const std::string& message, std::vector<Finding> findings)
      : InputError(message), findings_(std::move(findings)) {}

  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
};

// Messages about an input, gathered so that the user sees them all at once.
class Findings {
 public:
  void add(const Place& place, std::string_view message, bool stands_alone = false);
  bool empty() const { return entries_.empty(); }
  bool full() const { return entries_.size() == most_shown; }  // further ones are only counted

  // In the order of the input. A very long list is cut short.
  std::vector<Finding> list() const;

  // Throws one RefusedInput that holds them all, if there are any.
  void throw_if_any() const;

 private:
  static constexpr std::size_t most_shown = 100;

  std::vector<Finding> entries_;
  std::size_t omitted_ = 0;
};

}  // namespace larmor
