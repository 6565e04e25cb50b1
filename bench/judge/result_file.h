#pragma once

#include "bench/judge/result.h"
#include "renderer/core/document.h"

namespace frameproof::bench {

/// Of the "frameproof" key in a result file.
inline constexpr int result_format_version = 1;

/// Google Benchmark JSON, with a repetition for each run.
Json result_json(const Result& result);

/// Reads our results, or those of any Google Benchmark program. Times become milliseconds. Throws InputError.
Result parse_result(std::string_view text, const Path& path);
Result read_result(const Document& document);

/// The files of a folder that have one of these extensions, in natural order. Throws InputError.
std::vector<Path> files_in(const Path& folder, std::initializer_list<std::string_view> extensions);
/// Numbers in names count by their value, so "build-2" comes before "build-10".
void sort_naturally(std::vector<Path>& files);

Json properties_json(const Properties& properties);
Json measures_json(const Measures& measures);
Properties read_properties(const Field& object);
Measures read_measures(const Field& object);

} // namespace frameproof::bench
