#pragma once

#include "renderer/scene/settings.h"

#include <span>
#include <string_view>

namespace frameproof {

class Field;
class FileReader;

/// A render option, declared once for the command line, scene files, suite cases and benchmarks.
struct OptionSpec {
    enum class Kind : uint8_t { value, flag, list };

    std::string_view name;
    Kind kind = Kind::value;
    std::string_view placeholder;
    std::string_view help; // empty for one that only frameproof itself sets
    /// Throws InputError with the cause alone.
    void (*apply)(Settings&, std::string_view);
    std::string_view rival; // an option that cannot be given with this one
    char letter = 0;        // its short form on the command line
};

std::span<const OptionSpec> option_specs();
/// No file can widen what may be read.
bool is_file_option(std::string_view name);

/// Reads what an input with these settings may: below its roots, and the files and folders that the settings name.
FileReader reader_for(const Settings& settings);

/// One layer of render options, as names without dashes and their text. Flags are "true" or "false".
class Options {
public:
    struct Entry {
        std::string name;
        std::string value;

        bool operator==(const Entry&) const = default;
    };

    Options() = default;
    Options(std::initializer_list<Entry> entries);

    /// Sets an option, or appends to one that is a list. Throws InputError for a bad name or value.
    Options& add(std::string_view name, std::string_view value);
    /// The same from a file. Numbers and lists stand for their text, and paths are relative to the file, and
    /// within its roots.
    Options& add(std::string_view name, const Field& value);

    /// This layer under `upper`, whose options replace ours and their rivals. Lists are joined.
    [[nodiscard]] Options under(const Options& upper) const;
    /// The defaults with these options applied.
    [[nodiscard]] Settings settings() const;

    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    bool operator==(const Options&) const = default;

private:
    void insert(const OptionSpec& spec, std::string_view value);

    std::vector<Entry> entries_;
};

} // namespace frameproof
