#include "problem/input/assignments.hpp"

#include <fmt/format.h>

#include <optional>

#include "problem/input/text.hpp"

namespace larmor {
namespace {

std::optional<Assignment> split(std::string_view statement, Place place, Findings& errors) {
  const std::size_t equals = statement.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    errors.add(place, fmt::format("expected KEY=VALUE, found {}", quote(statement)));
    return std::nullopt;
  }
  std::string_view value = trim(statement.substr(equals + 1));
  // CGYRO passes over the comma that a Fortran namelist leaves behind.
  if (value.ends_with(',')) value = trim(value.substr(0, value.size() - 1));
  place.key = upper_case(trim(statement.substr(0, equals)));
  return Assignment{std::string(value), place};
}

}  // namespace

std::vector<Assignment> read_assignments(std::string_view text,
                                         const std::vector<std::string>& overrides,
                                         Findings& errors) {
  std::vector<Assignment> assignments;
  std::size_t line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++line_number;
    const std::string_view statement = trim(line.substr(0, line.find_first_of("#!")));
    if (statement.empty()) continue;
    const Place place{std::string(deck_file_name), line_number, "", line_number};
    if (statement.find('\0') != std::string_view::npos) {
      errors.add(place, zero_byte_complaint);
      break;
    }
    if (auto assignment = split(statement, place, errors)) assignments.push_back(*assignment);
  }
  for (const std::string& statement : overrides) {
    if (auto assignment = split(trim(statement), {"--set", 0, "", ++line_number}, errors)) {
      assignment->is_override = true;
      assignments.push_back(*assignment);
    }
  }
  return assignments;
}

}  // namespace larmor
