#pragma once

#include "renderer/batch/input_files.h"
#include "renderer/compiler/scene_template.h"
#include "renderer/compiler/stage.h"
#include "renderer/jobs/job_pool.h"

namespace frameproof {

/// What `info` says of one file.
struct FileInfo {
    void serialize(auto& archive) { archive(kind, json, text); }

    std::string kind;
    Json::Object json;
    std::string text;
};

/// Describes a model, a scene or an image, with no device.
struct InfoJob {
    static constexpr std::string_view name = "info";
    using Reply = FileInfo;

    void serialize(auto& archive) { archive(file, options); }
    void run(Session& session, const Replies<InfoJob>& reply) const;

    Path file;
    Options options;
};

struct InfoRequest {
    Options options;
    ShaderCode shader; // all but its file and its code
    std::optional<ShaderStage> stage;
};

/// Calls `report` for each file in order, with its error if it has one.
void describe_files(
    const std::vector<InputFile>& files, const InfoRequest& request,
    const std::function<void(const std::string& file, FileInfo, const std::optional<Diagnostic>&)>& report);
/// Its paths lead from the `scene` file, or else from the working folder. Throws InputError.
SceneTemplate scene_template_for(const Path& shader, const InfoRequest& request, const std::optional<Path>& scene);

} // namespace frameproof
