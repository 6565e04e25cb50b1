#pragma once

#include "golden/compare/compare.h"
#include "renderer/core/files.h"
#include "renderer/scene/options.h"
#include "renderer/scene/statistics.h"

#include <array>

namespace frameproof::cli {

struct ComparedView {
    std::string name;
    Comparison comparison;
    std::array<std::string, 3> pngs; // if asked for: the reference, the test, and the heat map
};

/// Two models or scenes, both drawn from the reference's cameras.
struct ModelComparison {
    [[nodiscard]] bool passed() const;
    /// A line for each of info's numbers that has changed.
    [[nodiscard]] std::vector<std::string> changes() const;
    /// The same as a list of objects.
    [[nodiscard]] Json changes_to_json() const;

    std::array<Path, 2> files;
    std::array<SceneStatistics, 2> statistics;
    std::vector<ComparedView> views;
};

/// With `compare.heat_map`, it keeps the pictures. Throws InputError and DeviceError.
ModelComparison compare_models(const std::array<Path, 2>& files, const Options& options, int views,
                               const CompareOptions& compare);

/// Writes the pictures, report.html and summary.md, as `test` does.
void write_model_report(const ModelComparison& compared, const Tolerance& tolerance, const Path& folder);

} // namespace frameproof::cli
