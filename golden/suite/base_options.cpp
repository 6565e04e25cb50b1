#include "golden/suite/base_options.h"

namespace frameproof {

Options options_for_base(const Options& given, const Path& change, const Path& base) {
    // The checkouts begin where the two paths stop being alike.
    Path change_root = real_path(change).parent_path();
    Path base_root = real_path(base).parent_path();
    while (change_root.has_relative_path() && change_root.filename() == base_root.filename()) {
        change_root = change_root.parent_path();
        base_root = base_root.parent_path();
    }
    Options mapped;
    for (const auto& [name, value] : given.entries()) {
        const bool is_path = name == "include" || (name == "env" && given.settings().has_env_file());
        const Path within = is_path ? real_path(utf8_path(value)).lexically_relative(change_root) : Path();
        std::error_code absent;
        const bool has_own = !within.empty() && *within.begin() != ".." && exists(base_root / within, absent);
        mapped.add(name, has_own && base_root != change_root ? to_utf8(relative_path(base_root / within)) : value);
    }
    return mapped;
}

} // namespace frameproof
