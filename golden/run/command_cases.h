#pragma once

#include "golden/run/check.h"
#include "renderer/os/user_command.h"

namespace frameproof {

/// For each command's case, by its name, the names of the goldens below that name: those of its pictures.
using PictureGoldens = std::map<std::string, std::set<std::string>>;
/// Moves them out of GoldenFolder::unused_by().
PictureGoldens take_picture_goldens(const std::vector<Case>& cases, std::vector<std::string>& unused);

/// Runs a case's command. The files of its pictures live as long as this.
class CommandCases {
public:
    /// `expected` names the goldens below the case's name, and no picture may have the name of one of the `others`.
    /// Throws only OutputError.
    CommandCases(const Case& item, const std::vector<Case>& others, const CheckOptions& checks,
                 const std::set<std::string>& expected);

    /// One for each picture, and one with a fault for each golden whose picture did not come; then CASE/budget, if it
    /// has counters to check. If the command itself has failed, there is only its own case, with that fault.
    std::vector<Case> cases;
    bool has_failed = false;

private:
    /// Returns the case with what the command recorded of its adapter.
    Case collect(const Case& item, const GoldenFolder& goldens);
    void add_absent(const Case& item, const CheckOptions& checks, std::set<std::string> expected);
    void add_screenshots(const Case& item, const FileReader& files, const std::vector<GlobMatch>& found,
                         const std::map<Path, FileStamp>& before, std::filesystem::file_time_type start);

    std::optional<os::CommandRun> run_;
};

} // namespace frameproof
