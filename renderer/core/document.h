#pragma once

#include "renderer/core/adapter_info.h"
#include "renderer/core/diagnostic.h"
#include "renderer/core/files.h"
#include "renderer/core/json.h"

#include <optional>
#include <span>

namespace frameproof {

class Field;

/// A parsed file. It must outlive the Fields that are taken from it.
struct Document {
    /// Reads and parses a JSON file.
    static Document load(const Path& path, const FileReader& files = {});
    [[nodiscard]] Field root() const;

    Path path;
    Json json;
    FileReader files;              // that read it, whose roots hold for the files that it names
    bool nulls_are_faults = false; // of the kind that --lenient gets past
};

/// A value in a Document, read with checks. Each failure is an InputError: "FILE:LINE:COLUMN: a.b[2]: cause".
class Field {
public:
    Field(const Document& document, const Json& json) : document_(&document), json_(&json) {}

    [[nodiscard]] const Document& document() const { return *document_; }
    [[nodiscard]] const Json& json() const { return *json_; }
    /// "FILE:LINE:COLUMN: a.b[2]". It searches the document, so keep it for messages.
    [[nodiscard]] std::string where() const;
    [[noreturn]] void fail(std::string_view cause) const;

    /// T is bool, double, std::string, Json::Array or Json::Object.
    template <class T>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<T>(json_->value);
    }
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] double number(double least, double most) const;
    [[nodiscard]] int64_t integer(int64_t least, int64_t most) const;
    [[nodiscard]] const std::string& text() const;
    /// The index of this text among `names`.
    [[nodiscard]] size_t choice(std::span<const std::string_view> names) const;
    /// A file that this text names, relative to the document.
    [[nodiscard]] Path path() const;

    [[nodiscard]] std::vector<Field> items() const;
    [[nodiscard]] std::vector<std::pair<std::string_view, Field>> members() const;
    [[nodiscard]] std::optional<Field> find(std::string_view key) const;
    [[nodiscard]] Field at(std::string_view key) const;
    /// Refuses a repeated key, and an unknown one with a suggestion.
    void allow_only(std::span<const std::string_view> keys) const;
    void allow_only(std::initializer_list<std::string_view> keys) const { allow_only({keys.begin(), keys.size()}); }

    /// This value as the version of a stored format. Refuses one that is newer than `newest`.
    int format_version(int newest) const;

private:
    template <class T>
    const T& expect() const;

    const Document* document_;
    const Json* json_;
};

/// From an object with `name`, `driver`, `kind` and `vendor_id`, and perhaps `runtime` and `compiler`.
AdapterInfo read_adapter(const Field& object);

/// A list of objects, each with `kind`, `place`, `cause` and `exit_code`.
Json findings_to_json(std::span<const Diagnostic> findings);
std::vector<Diagnostic> read_findings(const Field& list);
/// The texts of those that pass.
std::vector<std::string> warning_texts(std::span<const Diagnostic> findings);

} // namespace frameproof
