#pragma once

#include "golden/suite/suite.h"

namespace frameproof {

/// The items of a list, or else the value itself.
std::vector<Field> one_or_many(const Field& field);

/// The keys of a case, render options included, but for "name" and "matrix".
std::vector<std::string_view> case_keys();

/// Applies the members of an object, passing over "name" and "matrix". They replace what the case had, except that
/// tags, outputs, ignored regions, expectations and lists of options are added to.
void apply_case_keys(Case& target, const Field& object);
void apply_case_key(Case& target, std::string_view key, const Field& value);

} // namespace frameproof
