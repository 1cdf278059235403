#include "problem/input/parameter_table.hpp"

#include <gtest/gtest.h>

#include "problem/input/former_keys.hpp"
#include "problem/input/schema.hpp"
#include "problem/input/text.hpp"
#include "testing/bad_input.hpp"

namespace larmor {
namespace {

TEST(ParameterTable, NamesAreUnique) {
  for (const Key& key : parameter_table()) EXPECT_EQ(find_key(key.name), &key) << key.name;
  for (const FormerKeys& former : former_keys()) {
    for (const std::string_view name : split_words(former.names)) {
      EXPECT_EQ(find_key(name), nullptr) << name;
      EXPECT_EQ(find_former_key(name), &former) << name;
    }
  }
}

TEST(ParameterTable, DefaultsAreAllowedButForTheDensities) {
  for (const Key& key : parameter_table()) {
    const bool is_density = key.species > 0 && key.name.starts_with("DENS_");
    EXPECT_EQ(key.allows(key.default_value), !is_density) << key.name;
  }
}

TEST(ParameterTable, EachKeyWithAnEffectHasAMemberOfItsOwn) {
  for (const Key& key : parameter_table()) {
    if (key.kind == KeyKind::no_effect || key.kind == KeyKind::refused) continue;
    if (key.type == KeyType::key_list) continue;  // the Deck holds it
    Parameters parameters = default_parameters();
    key.set(parameters, key.default_value == 0 ? 1 : 0);
    std::vector<std::string> changed;
    for (const Key& other : parameter_table()) {
      if (other.get(parameters) != other.default_value) changed.push_back(other.name);
    }
    EXPECT_EQ(join(changed, " "), key.name);
  }
}

TEST(Schema, JsonDescribesEveryKey) {
  std::string json = parameter_schema_json();
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_TRUE(json.ends_with(R"("version":1})"));
  for (const Key& key : parameter_table()) {
    EXPECT_NE(json.find(R"("key":")" + key.name + '"'), std::string::npos) << key.name;
  }
  EXPECT_TRUE(contains(json, R"({"default":0.01,"exclusiveMinimum":0.0,"group":"Timestepping",)"
                             R"("key":"DELTA_T","kind":"physics",)"));
  EXPECT_TRUE(contains(json, R"({"label":"Sugama","value":4})"));
}

}  // namespace
}  // namespace larmor
