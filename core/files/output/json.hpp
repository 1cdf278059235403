#pragma once

#include <nlohmann/json.hpp>

#include "files/output/progress.hpp"
#include "files/record/physics.hpp"
#include "problem/input/parameters.hpp"

namespace larmor {

// Messages of proto/larmor/v1 that events, plans and summaries share.

using Json = nlohmann::ordered_json;

inline Json json_of(const ProcessGrid& grid) {
  return {{"velocity", grid.velocity},
          {"toroidal", grid.toroidal},
          {"placement", grid.placement == Placement::velocity ? "velocity" : "toroidal"}};
}

inline Json json_of(const Resolution& size) {
  return {{"radial", size.n_radial}, {"toroidal", size.n_toroidal},
          {"theta", size.n_theta},   {"energy", size.n_energy},
          {"xi", size.n_xi},         {"species", size.n_species},
          {"fields", size.n_field}};
}

// The fields of Started that say where the ranks are.
inline Json json_of(const Layout& layout) {
  constexpr int most_hosts = 64;
  Json names = Json::array();
  Json ranks = Json::array();
  for (int i = 0; i < std::min(most_hosts, layout.nodes()); ++i) {
    names.push_back(layout.hosts[i].name);
    ranks.push_back(layout.hosts[i].ranks);
  }
  return {{"nodes", layout.nodes()},
          {"transport", layout.transport},
          {"hosts", names},
          {"ranksPerHost", ranks},
          {"network", layout.network}};
}

// Only the routes that carried anything.
inline Json json_of(const Traffic& traffic) {
  Json routes = Json::array();
  for (std::size_t i = 0; i < route_names.size(); ++i) {
    if (traffic.on_node[i] + traffic.off_node[i] == 0) continue;
    routes.push_back({{"communicator", route_names[i].communicator},
                      {"operation", route_names[i].operation},
                      {"onNodeBytes", static_cast<Offset>(traffic.on_node[i])},
                      {"offNodeBytes", static_cast<Offset>(traffic.off_node[i])}});
  }
  return routes;
}

inline Json json_of(const std::vector<KeyChange>& changes) {
  Json list = Json::array();
  for (const auto& [key, before, after, from_profiles] : changes) {
    list.push_back({{"key", key}, {"fromProfiles", from_profiles}});
    if (before) list.back()["before"] = *before;
    if (after) list.back()["after"] = *after;
  }
  return list;
}

inline Json json_of(const OriginRecord& origin) {
  return {
      {"directory", origin.directory}, {"solver", origin.solver}, {"simulatedTime", origin.time}};
}

// A message may quote bytes of a deck that are not UTF-8.
inline std::string text_of(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace larmor
