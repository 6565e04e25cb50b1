#pragma once

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/models/model.h"
#include "renderer/testing/testing.h"

namespace frameproof {

/// Writes small GLB files for tests.
class TestModel {
public:
    /// Adds a buffer view, and returns its index. `more` is JSON members, each after a comma.
    size_t view(std::string_view bytes, std::string_view more = "") {
        views_.push_back(
            format_text(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", binary_.size(), bytes.size(), more));
        binary_ += bytes;
        binary_.resize((binary_.size() + 3) / 4 * 4);
        return views_.size() - 1;
    }
    template <class T>
    size_t view(const std::vector<T>& values, std::string_view more = "") {
        return view(std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)), more);
    }

    /// Adds an accessor with these JSON members.
    void accessor(std::string_view members) { accessors_.push_back(format_text("{{{}}}", members)); }
    /// Adds an accessor of `width` components, in a view of its own.
    template <class T = float>
    void accessor(size_t width, const std::vector<T>& values, std::string_view more = "") {
        const int type = std::is_floating_point_v<T> ? 5126
                         : sizeof(T) == 4            ? 5125
                                                     : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        const std::string shape = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : format_text("VEC{}", width);
        accessor(format_text(R"("bufferView":{},"componentType":{},"type":"{}","count":{}{})", view(values), type,
                             shape, values.size() / width, more));
    }
    void triangle() { accessor(3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    /// The JSON, with these top-level members. A node that shows mesh 0 is added unless they have "nodes".
    [[nodiscard]] std::string json(std::string_view members) const {
        return format_text(
            R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}}}],"bufferViews":[{}],"accessors":[{}],{}{}}})",
            binary_.size(), join(views_, ","), join(accessors_, ","), members,
            members.find("\"nodes\"") == std::string_view::npos ? R"(,"nodes":[{"mesh":0}])" : "");
    }
    [[nodiscard]] std::string glb(std::string text) const {
        const auto word = [](size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const std::string chunks = word(text.size()) + "JSON" + text + word(binary_.size()) + "BIN" + '\0' + binary_;
        return "glTF" + word(2) + word(chunks.size() + 12) + chunks;
    }
    [[nodiscard]] Scene load(std::string_view members, const ModelOptions& choice = {}) const {
        return parse_model(glb(json(members)), "test.glb", {}, choice);
    }
    /// The mesh of one primitive with these members.
    [[nodiscard]] Mesh primitive(std::string_view members) const { return load(one_primitive(members)).meshes[{0}]; }

    static std::string one_primitive(std::string_view members = R"("attributes":{"POSITION":0})") {
        return format_text(R"("meshes":[{{"primitives":[{{{}}}]}}])", members);
    }

private:
    std::string binary_;
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
};

} // namespace frameproof
