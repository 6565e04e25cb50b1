#pragma once

#include "golden/run/results.h"

namespace frameproof {

// A results folder may hold the user's own files too. These remove or replace only what frameproof wrote.

/// Makes a results folder, and keeps other runs out of it while the result lives. Throws OutputError if one is there.
[[nodiscard]] std::shared_ptr<void> lock_results(const Path& folder);
/// Throws InputError if a report would replace a file that is not one. `junit` is that report's name, if it was given.
void refuse_foreign_reports(const Path& folder, const std::optional<Path>& junit);
/// Removes the reports of an earlier run and the pictures that they list, so that a run which is cut off does not leave
/// their verdict standing. The pictures of the cases that are `kept` stay.
void clear_results(const Path& folder, const std::optional<Path>& junit, const std::set<std::string>& kept = {});
/// For a run that is refused: removes earlier results unless they failed, when their candidates may await approval.
void clear_passing_results(const Path& folder, const std::optional<Path>& junit);
/// `picture` is relative to the folder. Throws OutputError.
void stage_picture(OutputBatch& batch, const Path& folder, const Path& picture, std::string_view bytes);

} // namespace frameproof
