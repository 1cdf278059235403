#include "problem/input/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace larmor {

std::string Place::name() const { return line == 0 ? file : fmt::format("{}:{}", file, line); }

std::string Finding::text() const {
  return place.file.empty() ? message : fmt::format("{}: {}", place.name(), message);
}

std::string text_of(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) text += (text.empty() ? "" : "\n") + finding.text();
  return text;
}

void insert_in_order(std::vector<Finding>& findings, Finding finding) {
  const auto later = std::ranges::find_if(
      findings, [&](const Finding& other) { return other.place.order > finding.place.order; });
  findings.insert(later, std::move(finding));
}

void Findings::add(const Place& place, std::string_view message, bool stands_alone) {
  if (full()) {
    ++omitted_;
    return;
  }
  insert_in_order(entries_, {place, std::string(message), stands_alone});
}

std::vector<Finding> Findings::list() const {
  std::vector<Finding> result = entries_;
  if (omitted_ > 0) result.push_back({{}, fmt::format("and {} more", omitted_)});
  return result;
}

void Findings::throw_if_any() const {
  if (!empty()) throw RefusedInput(list());
}

}  // namespace larmor
