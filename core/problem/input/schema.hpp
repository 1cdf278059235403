#pragma once

#include <string>

namespace larmor {

// Raised when a field of the JSON is removed or changes meaning.
inline constexpr int parameter_schema_version = 1;

// The parameter table for other programs: a ParameterSchema of proto/larmor/v1/parameters.proto.
std::string parameter_schema_json();

// The parameter table for people: the text of docs/parameters.md.
std::string parameter_reference_markdown();

}  // namespace larmor
