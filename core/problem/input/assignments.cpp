#include "problem/input/assignments.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "problem/input/syntax.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

// POSIX's regular expressions, since std::regex overflows the stack on a long line.
class Pattern {
 public:
  explicit Pattern(const std::string& pattern) {
    if (regcomp(&compiled_, pattern.c_str(), REG_EXTENDED) != 0) throw std::logic_error(pattern);
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  // The match and then each group, or nothing.
  std::vector<std::string_view> match(const char* text, std::size_t size) const {
    std::vector<regmatch_t> spans(compiled_.re_nsub + 1, {0, static_cast<regoff_t>(size)});
    if (regexec(&compiled_, text, spans.size(), spans.data(), REG_STARTEND) != 0) return {};
    std::vector<std::string_view> groups(spans.size());
    for (std::size_t i = 0; i < spans.size(); ++i) {
      if (spans[i].rm_so >= 0) groups[i] = {text + spans[i].rm_so, text + spans[i].rm_eo};
    }
    return groups;
  }

 private:
  regex_t compiled_{};
};

const nlohmann::json& syntax() {
  static const nlohmann::json parsed = nlohmann::json::parse(deck_syntax);
  return parsed;
}

struct DeckLine {
  std::size_t size;
  std::string key;
  std::string value;
};

DeckLine line_at(const std::string& text, std::size_t start) {
  static const Pattern pattern(join(syntax().at("line"), ""));
  static const std::size_t key = syntax().at("groups").at("key");
  static const std::size_t value = syntax().at("groups").at("value");
  const std::vector<std::string_view> groups = pattern.match(&text[start], text.size() - start);
  return {groups.at(0).size(), upper_case(groups[key]), std::string(groups[value])};
}

std::optional<double> number_in(const std::string& value) {
  static const Pattern pattern(syntax().at("number").get<std::string>());
  const std::vector<std::string_view> groups = pattern.match(value.c_str(), value.size());
  if (groups.empty()) return std::nullopt;
  const double number = std::strtod(fmt::format("{}e{}", groups[1], groups[4]).c_str(), nullptr);
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

std::vector<Assignment> read_assignments(std::string_view text,
                                         const std::vector<std::string>& overrides,
                                         Findings& errors) {
  std::vector<Assignment> assignments;
  const auto refuse = [&](const Place& place, std::string_view found) {
    errors.add(place, fmt::format("expected KEY=VALUE, found {}", quote(found)), true);
  };
  const std::string deck(text);
  std::size_t count = 0;
  for (std::size_t start = 0; start < deck.size();) {
    const auto [size, key, value] = line_at(deck, start);
    start += size;
    ++count;
    const Place place{std::string(deck_file_name), count, key, count};
    if ((key + value).find('\0') != std::string::npos) {
      throw RefusedInput({{{place.file, count}, std::string(zero_byte_complaint)}});
    }
    if (!key.empty()) {
      assignments.push_back({value, number_in(value), place});
    } else if (!value.empty()) {
      refuse(place, value);
    }
  }
  for (const std::string& setting : overrides) {
    const auto [size, key, value] = line_at(setting, 0);
    if (key.empty() || size < setting.size()) {
      refuse({"--set", 0, "", ++count}, setting);
    } else {
      assignments.push_back({value, number_in(value), {"--set", 0, key, ++count}, true});
    }
  }
  return assignments;
}

}  // namespace larmor
