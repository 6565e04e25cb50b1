#pragma once

#include "golden/run/results.h"

#include <set>

namespace frameproof {

class Explainer;

/// What a run asks of every case.
struct CheckOptions {
    Path goldens;                           // the folder
    std::optional<FileReader::Roots> roots; // the suite's, within which its goldens must lie
    std::optional<Tolerance> tolerance;     // replaces the preset of every case
    bool update = false;                    // write the goldens of the cases that fail, and renew others' records
    bool per_adapter = false;               // write them for this adapter alone
    bool is_base = false;                   // they are what another suite has just drawn
};

/// What a case made.
struct CaseValues {
    struct Output {
        std::string id; // empty for the picture
        Operand values;
        std::string writer; // the last pass that wrote it
    };

    std::vector<Output> outputs;     // the picture first, if the case checks it
    std::string picture_extension;   // empty unless it came from a file, whose kind its golden then has
    bool alpha_is_opacity = false;   // we drew the picture, and no user's pass wrote it
    bool is_fallback_device = false; // a GPU was asked for first, and there was none
    Size size;                       // of the frame
    std::vector<uint8_t> non_finite; // 1 for each pixel of the picture that was NaN or infinite; may be empty
    std::optional<Bounds> bounds;    // of its geometry
    std::vector<std::string> broken_limits;
    Explainer* explainer = nullptr; // if we drew it
};

/// A new golden, or a picture for the results folder, to which its path is then relative.
struct CaseFile {
    Path path;
    std::string bytes;
    bool is_golden = false;
};

/// Checks what a case made against its expectations and its goldens, and returns the files that the result calls for.
/// `result` comes with the adapter. `golden` is one read ahead, and is used if it is the right one. Nothing becomes a
/// golden if the current DiagnosticLog has a finding that fails.
std::vector<CaseFile> check_case(const Case& item, const CaseValues& made, std::optional<Golden> golden,
                                 const CheckOptions& options, CaseResult& result);

/// Adds to the result's reasons and values if the expectation is broken. Throws InputError for one that does not fit.
void check_expectation(const Expectation& expected, const Operand& found, const Tolerance& tolerance,
                       CaseResult& result);
/// The indices of the values of an output that a case's expectations state.
std::set<size_t> stated_values(const Case& item, const std::string& id, const Pixels& values);

} // namespace frameproof
