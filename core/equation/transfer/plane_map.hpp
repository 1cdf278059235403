#pragma once

#include <map>

#include "equation/transfer/line_map.hpp"
#include "equation/transfer/mode_fields.hpp"
#include "equation/transfer/mode_match.hpp"

namespace larmor {

// Takes one toroidal mode from its old radial modes and θ grid to the new ones. Twist and shift
// join radial modes into field lines, and it interpolates along those.
class PlaneMap {
 public:
  // `n` is the new mode, and `scale` multiplies it.
  PlaneMap(const Model& before, const Model& after, const ModeMatch& match, int n, double scale);

  // Radial modes that have no partner are zero.
  ModePart operator()(const ModePart& old) const;

 private:
  // A poloidal turn of a line. The two factors take out the old phase of twist and shift, and put
  // in the new.
  struct Turn {
    int old_p;
    int new_p;
    Complex onto_line;
    Complex off_line;
  };

  int old_n_theta_;
  int n_theta_;
  int n_radial_;
  bool is_mirrored_;
  std::vector<std::vector<Turn>> lines_;
  std::map<std::size_t, LineMap> maps_;  // by a line's number of turns
};

}  // namespace larmor
