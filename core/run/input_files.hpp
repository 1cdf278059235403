#pragma once

#include <optional>

#include "files/analysis/provenance.hpp"
#include "files/record/kept_settings.hpp"
#include "problem/input/deck.hpp"
#include "run/options.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// A command's input. The root reads it and tells the others, because a node of a network file
// system may still see a file as it was before an edit. Every rank makes the same calls.
class InputFiles {
 public:
  InputFiles(const Communicator& ranks, const Options& options);

  // With the keys that earlier commands set. Both throw InputError. After the first plasma, a rank
  // may ask for another by itself.
  Deck deck() const;
  Plasma plasma(const Parameters& parameters) const;

  // Says which keys those are, if there are any.
  std::optional<Finding> inherited_settings() const;

  Provenance earlier;  // only the root has it
  Settings settings;   // only the root has more than the overrides

 private:
  const Communicator& ranks_;
  std::filesystem::path directory_;
  std::string deck_text_;
  mutable std::string profiles_text_;  // once it has been read
};

}  // namespace larmor
