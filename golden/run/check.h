#pragma once

#include "golden/run/runner.h"

#include <set>

namespace frameproof {

/// What a case made.
struct CaseValues {
    struct Output {
        std::string id;
        Operand values;
        std::string writer; // the last pass that wrote it
    };

    std::optional<Operand> picture; // none when the case does not check it
    std::string picture_extension;  // empty unless it came from a file, whose kind its golden then has
    Size size;                      // of the frame
    std::vector<Output> outputs;
    std::vector<uint8_t> non_finite; // 1 for each pixel of the picture that was NaN or infinite; may be empty
    Json numbers;                    // of the input, as `info` gives them
    std::optional<Bounds> bounds;    // of its geometry
};

/// The bytes of a case's `image` or `mask`, within the folder to which its options confine it. Throws InputError.
std::string read_case_file(const Case& item, const Path& path);

/// A new golden, or a picture for the results folder.
struct CaseFile {
    Path path;
    std::string bytes;
    bool is_golden = false;
};

/// Checks what a case made against its expectations and its goldens, and returns the files that the result calls for.
/// `result` comes with the adapter and the warnings so far. `golden` is one read ahead, and is used if it is the right
/// one.
std::vector<CaseFile> check_case(const Case& item, const CaseValues& made, std::optional<Golden> golden,
                                 const GoldenFolder& goldens, const RunOptions& options, CaseResult& result);

} // namespace frameproof
