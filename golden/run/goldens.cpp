#include "golden/run/goldens.h"

#include "golden/suite/names.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/hash.h"
#include "renderer/core/text.h"
#include "renderer/image/exr.h"
#include "renderer/image/npy.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/jobs/drawing.h"
#include "renderer/scene/statistics.h"

#include <algorithm>
#include <unordered_set>

namespace frameproof {
namespace {

constexpr int golden_version = 1;
constexpr std::string_view golden_keyword = "frameproof";

bool is_variant_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '-';
}

std::string vendor_variant(uint32_t pci_vendor) {
    switch (pci_vendor) {
    case 0x1002: return "amd";
    case 0x10DE: return "nvidia";
    case 0x1414: return "microsoft";
    case 0x5143:
    case 0x4D4F4351: return "qualcomm";
    case 0x8086: return "intel";
    case 0x10005: return "mesa";
    default: return "";
    }
}

/// Whether the golden lies in a folder that no adapter would choose, such as "@NVIDIA" or "@sofware".
bool has_misspelt_variant(std::string_view file) {
    constexpr std::array<std::string_view, 7> known{"hardware", "software", "nvidia", "microsoft",
                                                    "qualcomm", "intel",    "mesa"};
    if (!file.starts_with('@')) return false;
    const std::string_view variant = file.substr(1, file.find('/') - 1);
    return !std::ranges::all_of(variant, is_variant_letter) ||
           nearest_name(variant, known, 1).value_or(variant) != variant;
}

std::string without_variant(const std::string& file) {
    return file.starts_with('@') ? file.substr(file.find('/') + 1) : file;
}

} // namespace

AdapterRecord::AdapterRecord(const AdapterInfo& info)
    : name(info.name), driver(info.driver), is_software(info.kind == AdapterInfo::Kind::software),
      vendor_id(info.vendor_id), runtime(info.runtime), compiler(info.compiler) {}

Json AdapterRecord::to_json() const {
    Json json = Json::Object{
        {"name", name}, {"driver", driver}, {"kind", is_software ? "software" : "hardware"}, {"vendor_id", vendor_id}};
    if (!runtime.empty()) json.set("runtime", runtime);
    if (!compiler.empty()) json.set("compiler", compiler);
    return json;
}

std::optional<std::string> AdapterRecord::device_change(const AdapterRecord& golden) const {
    if (golden.name != name)
        return format_text("the adapter has changed: the golden is from {} ({}), this from {} ({})", golden.name,
                           golden.driver, name, driver);
    if (golden.driver == driver) return std::nullopt;
    return format_text("the driver has changed: the golden is from {}, this from {}; if that is the only change, "
                       "look at the pictures and run --update once",
                       golden.driver, driver);
}

std::vector<std::string> AdapterRecord::changes_since(const AdapterRecord& golden) const {
    std::vector<std::string> changes;
    if (auto change = device_change(golden)) changes.push_back(std::move(*change));
    const auto compare = [&](std::string_view what, const std::string& then, const std::string& now) {
        if (!then.empty() && !now.empty() && then != now)
            changes.push_back(format_text("the {} has changed: the golden is from {}, this from {}", what, then, now));
    };
    compare("Direct3D 12 runtime", golden.runtime, runtime);
    compare("shader compiler", golden.compiler, compiler);
    return changes;
}

std::string AdapterRecord::variant() const {
    // What stands in brackets is a trademark sign or a version, as in "llvmpipe (LLVM 15.0.6, 256 bits)".
    std::string words;
    int depth = 0;
    for (const char letter : to_lower(name)) {
        depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
        if (depth <= 0 && letter != '-' && is_variant_letter(letter))
            words += letter;
        else if (!words.empty() && !words.ends_with('-'))
            words += '-';
    }
    if (words.ends_with('-')) words.pop_back();
    return words.empty() ? "unnamed" : words;
}

std::string_view golden_extension_for(const Operand& values) {
    if (values.view() || values.numbers().is_rgba()) return ".png";
    return !values.is_buffer() && is_float(values.type()) ? ".exr" : ".npy";
}

std::string file_hash(std::string_view bytes) {
    return hash_text(hash_bytes(bytes));
}

Golden read_golden(const Path& path) {
    const std::string name = to_utf8(path);
    const std::string bytes = read_file(path);
    Golden golden{.path = path, .values = Operand::decode(bytes, name), .hash = file_hash(bytes)};
    if (const auto text = bytes.starts_with(exr_signature)   ? find_exr_record(bytes, name)
                          : bytes.starts_with(npy_signature) ? find_npy_record(bytes, name)
                                                             : find_png_text(bytes, name, golden_keyword)) {
        golden.has_record = true;
        const Document record{path, parse_json(*text, name)};
        record.root().at("version").format_version(golden_version);
        if (const auto adapter = record.root().find("adapter")) golden.adapter.emplace(*adapter);
        if (const auto bounds = record.root().find("bounds")) golden.bounds = read_bounds(*bounds);
        if (const auto run = record.root().find("run")) golden.run = run->json();
    }
    return golden;
}

std::string encode_golden(const Operand& values, const std::optional<AdapterRecord>& adapter,
                          std::string_view extension, const std::optional<Bounds>& bounds, const Json& run) {
    Json record = Json::Object{{"version", golden_version}};
    if (adapter) record.set("adapter", adapter->to_json());
    if (bounds) record.set("bounds", bounds_to_json(*bounds));
    if (std::holds_alternative<Json::Object>(run.value)) record.set("run", run);
    const std::string text = to_json_text(record, false);
    if (extension == ".exr") return encode_exr(values.numbers(), text);
    if (extension == ".npy") return encode_npy(values.numbers(), text);
    const auto view = values.view();
    return with_png_text(view ? encode_png(*view) : encode_numbers(values.numbers(), extension), "candidate",
                         golden_keyword, text);
}

bool is_read_only(const Path& golden) {
    using std::filesystem::perms;
    std::error_code absent; // then its permissions are `unknown`, which has every bit set
    return (status(golden, absent).permissions() & (perms::owner_write | perms::group_write | perms::others_write)) ==
           perms::none;
}

void stage_golden(OutputBatch& batch, const Path& path, std::string_view bytes) {
    if (is_read_only(path))
        throw OutputError(to_utf8(path.lexically_normal()),
                          "the golden is read-only, so none was replaced; check it out for editing, "
                          "or make it writable");
    batch.add(path, bytes);
}

std::string name_of_golden(const std::string& file) {
    return percent_decoded(without_variant(file.substr(0, file.rfind('.'))));
}

Path GoldenFolder::path_of(std::string_view name, std::string_view variant, std::string_view extension) const {
    if (!std::ranges::all_of(variant, is_variant_letter))
        throw InputError(format_text("'{}' cannot name a variant of the goldens", variant));
    const Path file = utf8_path(file_stem_of(name).append(extension));
    Path path = variant.empty() ? root_ / file : root_ / format_text("@{}", variant) / file;
    files_.require_within_roots(path);
    return path;
}

std::string GoldenFolder::variant_for(std::string_view name, const std::optional<AdapterRecord>& adapter,
                                      std::string_view extension) const {
    if (!adapter) return "";
    std::error_code unreadable;
    for (const std::string& variant : {adapter->variant(), vendor_variant(adapter->vendor_id),
                                       std::string(adapter->is_software ? "software" : "hardware")})
        if (!variant.empty() && exists(path_of(name, variant, extension), unreadable)) return variant;
    return "";
}

std::vector<std::string> GoldenFolder::unused_by(const std::vector<Case>& cases) const {
    const auto key_of = [](const Path& path) { return to_utf8(std::filesystem::absolute(path).lexically_normal()); };
    files_.require_within_roots(root_);
    const auto stem_of = [&](const std::string& name) { return key_of(root_ / utf8_path(file_stem_of(name))); };
    std::unordered_set<std::string> used;
    for (const Case& item : cases) {
        if (item.has_golden) used.insert(stem_of(item.name));
        for (const std::string& id : item.outputs) used.insert(stem_of(golden_name(item.name, id)));
        if (item.mask) used.insert(key_of(*item.mask));
        if (!item.is_rendered) used.insert(key_of(item.input));
    }
    std::vector<std::string> unused;
    for (const GlobMatch& file : find_files(root_, "**/*.*", files_)) {
        if (std::ranges::count(golden_extensions, lower_extension(file.path)) == 0) continue;
        std::string relative = to_utf8(file.path.lexically_relative(root_));

        const Path path = root_ / utf8_path(without_variant(relative));
        const std::string stem = key_of(Path(path).replace_extension());
        if (has_misspelt_variant(relative) ||
            (!used.contains(key_of(path)) && !used.contains(stem) && !used.contains(std::string(without_mip(stem)))))
            unused.push_back(std::move(relative));
    }
    return unused;
}

} // namespace frameproof
