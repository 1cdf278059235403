#include "run/input_files.hpp"

#include <fmt/core.h>

#include "files/input/input_text.hpp"
#include "files/layout/file.hpp"
#include "problem/input/conditions.hpp"
#include "problem/plasma/radial_profiles.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {

InputFiles::InputFiles(const Communicator& ranks, const Options& options)
    : ranks_(ranks), directory_(options.directory) {
  // A rank that has no deck has another directory, and could write no checkpoint.
  on_each(ranks, [&] {
    refresh(directory_);
    deck_text_ = read_deck_text(directory_);
  });
  on_root(ranks, [&] {
    earlier = read_provenance(directory_);
    settings =
        merge_settings(deck_text_, options.begins_anew() ? KeptSettings{} : earlier.record.kept,
                       options.overrides);
  });
  ranks.broadcast(deck_text_);
  std::size_t count = settings.overrides.size();
  ranks.broadcast_value(count);
  settings.overrides.resize(count);
  for (std::string& setting : settings.overrides) ranks.broadcast(setting);
}

Deck InputFiles::deck() const { return parse_deck(deck_text_, settings.overrides); }

Plasma InputFiles::plasma(const Parameters& parameters) const {
  if (conditions::is_local(parameters)) return make_plasma(parameters);
  if (profiles_text_.empty()) {
    on_root(ranks_, [&] { profiles_text_ = read_profiles_text(directory_); });
    ranks_.broadcast(profiles_text_);
  }
  return make_plasma(parameters, parse_radial_profiles(profiles_text_));
}

std::optional<Finding> InputFiles::inherited_settings() const {
  if (settings.inherited.empty()) return std::nullopt;
  return Finding{{},
                 fmt::format("this run keeps {} in place of the deck's values, until such a key is "
                             "set again or its line is edited",
                             describe(settings.inherited))};
}

}  // namespace larmor
