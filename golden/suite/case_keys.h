#pragma once

#include "golden/suite/suite.h"

#include <array>

namespace frameproof {

/// The items of a list, or else the value itself.
std::vector<Field> one_or_many(const Field& field);

/// The keys that name a case's file, or a glob of files.
inline constexpr std::array<std::string_view, 3> file_keys{"input", "image", "tests"};
void set_case_file(Case& target, std::string_view key, Path file);

/// The keys of a case, render options included, but for "name" and "matrix".
std::vector<std::string_view> case_keys();

/// Applies the members of an object, passing over "name" and "matrix". They replace what the case had, except that
/// tags, outputs, ignored regions, expectations and lists of options are added to.
void apply_case_keys(Case& target, const Field& object);
void apply_case_key(Case& target, std::string_view key, const Field& value);

} // namespace frameproof
