#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <string_view>

#include "runtime/support/error.hpp"

namespace larmor {

// The message of the InputError that `action` throws; empty if it throws none.
template <class Action>
std::string input_error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

inline testing::AssertionResult contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

// `text` with one byte changed, or a short stretch removed or repeated.
inline std::string damage(std::string text, std::mt19937& random) {
  constexpr std::string_view likely = "0123456789+-.eEdD=#| \n";
  const std::size_t at = random() % text.size();
  const std::size_t length = 1 + random() % 20;
  switch (random() % 4) {
    case 0:
      return text.replace(at, 1, 1, static_cast<char>(random()));
    case 1:
      return text.replace(at, 1, 1, likely[random() % likely.size()]);
    case 2:
      return text.erase(at, length);
    default:
      return text.insert(at, text.substr(at, length));
  }
}

}  // namespace larmor
