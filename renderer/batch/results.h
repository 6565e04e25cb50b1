#pragma once

#include "renderer/batch/input_files.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/json.h"

namespace frameproof {

struct InputResult {
    [[nodiscard]] bool is_ok() const { return !error.fails(); }

    InputFile input;
    Diagnostic error;
    std::vector<std::string> outputs;
    std::vector<Diagnostic> findings;
    bool skipped = false; // its outputs were up to date
    double triangles = 0; // these two only for a contact sheet
    double file_bytes = 0;
};

/// The inputs whose errors differ only in their files, places, names and numbers.
struct FailureGroup {
    std::string cause;
    std::vector<const InputResult*> inputs;
};

/// What `render` made of its inputs.
struct RenderResults {
    /// The highest of the inputs'.
    [[nodiscard]] ExitCode exit_code() const;
    /// The commonest cause first.
    [[nodiscard]] std::vector<FailureGroup> failures() const;
    /// "633 inputs: 540 rendered, 16 up to date, 77 failed".
    [[nodiscard]] std::string tally() const;
    /// A sentence on the files of folders that are no models; empty when there are none.
    [[nodiscard]] std::string passed_over_note() const;
    /// The tally, and a line for each cause.
    [[nodiscard]] std::string to_text() const;
    [[nodiscard]] Json to_json() const;

    std::vector<InputResult> inputs;
    std::map<std::string, size_t> passed_over;
};

/// A page, to be written to that path, that links to the pictures where they are.
std::string to_contact_sheet(const RenderResults& results, const Path& page);

} // namespace frameproof
