#pragma once

#include "golden/compare/operand.h"
#include "golden/suite/suite.h"
#include "renderer/core/adapter_info.h"
#include "renderer/core/write_file.h"
#include "renderer/scene/math.h"

namespace frameproof {

/// What rendered a picture. A picture from another program has none.
struct AdapterRecord {
    AdapterRecord() = default;
    explicit AdapterRecord(const AdapterInfo& info);
    explicit AdapterRecord(const Field& field) : AdapterRecord(read_adapter(field)) {}
    [[nodiscard]] Json to_json() const;

    /// Its own folder among the goldens, such as "nvidia-geforce-rtx-4070".
    [[nodiscard]] std::string variant() const;
    /// A sentence, if another adapter or driver rendered the golden.
    [[nodiscard]] std::optional<std::string> device_change(const AdapterRecord& golden) const;
    /// That, and one for each of the runtime and the compiler that is known to differ.
    [[nodiscard]] std::vector<std::string> changes_since(const AdapterRecord& golden) const;

    std::string name;
    std::string driver;
    bool is_software = false;
    uint32_t vendor_id = 0;
    std::string runtime; // this and the next are empty in what version 1.0 wrote
    std::string compiler;
};

struct Golden {
    Path path;
    Operand values;
    std::optional<AdapterRecord> adapter;
    std::optional<Bounds> bounds; // of the geometry that it shows
    std::string hash;             // of the file
    bool has_record = false;      // so frameproof wrote it
    Json run;                     // a RunRecord, which only a failure or an update reads; null before version 2.0
};

inline constexpr std::array<std::string_view, 3> golden_extensions{".png", ".exr", ".npy"};
/// PNG for RGBA in 8 or 16 bits, EXR for other pictures of floats, and .npy for the rest.
std::string_view golden_extension_for(const Operand& values);

/// As results and dumps record it.
std::string file_hash(std::string_view bytes);

/// Throws InputError.
Golden read_golden(const Path& path);
/// The bytes of a golden. Its record of the adapter is inside the file, so that one rename replaces both.
std::string encode_golden(const Operand& values, const std::optional<AdapterRecord>& adapter,
                          std::string_view extension = ".png", const std::optional<Bounds>& bounds = {},
                          const Json& run = {});
bool is_read_only(const Path& golden);
/// Throws OutputError for a golden that is read-only, which Windows would refuse only at the commit, and Linux never.
void stage_golden(OutputBatch& batch, const Path& path, std::string_view bytes);

/// The name of a case or of its output, from the golden's path within its folder.
std::string name_of_golden(const std::string& file);

/// The goldens of a suite: NAME.png for every adapter, and @VARIANT/NAME.png for some. The empty variant is the first.
class GoldenFolder {
public:
    explicit GoldenFolder(Path root, FileReader files = {}) : root_(std::move(root)), files_(std::move(files)) {}

    /// Throws InputError for a name or a variant that could lead elsewhere, and for a path outside the roots.
    [[nodiscard]] Path path_of(std::string_view name, std::string_view variant,
                               std::string_view extension = ".png") const;
    /// The first variant that has this golden: the adapter's name, its vendor, or its kind. Otherwise the empty one.
    [[nodiscard]] std::string variant_for(std::string_view name, const std::optional<AdapterRecord>& adapter,
                                          std::string_view extension = ".png") const;
    /// The goldens that belong to no case, relative to the folder.
    [[nodiscard]] std::vector<std::string> unused_by(const std::vector<Case>& cases) const;

private:
    Path root_;
    FileReader files_;
};

} // namespace frameproof
