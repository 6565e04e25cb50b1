#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds on input, each checked before the allocation that it guards. docs/limits.md lists the main ones.
namespace frameproof::limits {

inline constexpr uint64_t file_bytes = uint64_t{2} << 30;
inline constexpr int image_side = 16384;
inline constexpr uint64_t image_pixels = uint64_t{16384} * 8192;
inline constexpr int texture_layers = 2048; // of an array, and the sides of a volume, as in Direct3D
inline constexpr size_t channels = 1024;    // of an EXR or .npy file
inline constexpr uint64_t scene_texture_pixels = uint64_t{1} << 30;
inline constexpr uint64_t scene_vertices = 100'000'000;
inline constexpr uint64_t scene_indices = 300'000'000;
inline constexpr uint64_t scene_nodes = 4'000'000;
inline constexpr uint64_t scene_instances = 10'000'000;
inline constexpr uint64_t drawn_primitives = 10'000'000'000; // in one frame, each instance counted
inline constexpr uint64_t animation_numbers = 200'000'000;   // in the key frames and skins of one model
inline constexpr uint64_t triangulation_steps = 500'000'000; // over the concave polygons of one model
inline constexpr uint64_t scene_shader_bytes = 1 << 30;      // the buffers and the code of users' shaders
inline constexpr int passes = 1024;
inline constexpr int lights = 256;
inline constexpr int shadow_maps = 16;
inline constexpr int path_samples = 65'536;
inline constexpr int path_bounces = 256;
inline constexpr uint64_t traced_triangles = 1 << 24; // each instance counted
inline constexpr uint64_t traced_texels = 1 << 28;
inline constexpr uint64_t traced_pixels = 1 << 25; // a buffer view holds 2^27 floats
inline constexpr int nesting = 128;
inline constexpr size_t node_depth = 1024;         // in FBX and COLLADA
inline constexpr uint64_t collada_nodes = 500'000; // each instance counted; one takes Assimp over a kilobyte
// What a ZIP archive unpacks to, or ufbx allocates: these bytes, and so many times the size of the file.
inline constexpr uint64_t unpacked_bytes = 8 << 20;
inline constexpr uint64_t fbx_bytes = 256 << 20;
inline constexpr uint64_t unpacked_ratio = 100;
inline constexpr size_t searched_files = 100'000; // below a model's folder, for a texture whose path is stale
inline constexpr int include_depth = 32;
inline constexpr int includes = 1024;
inline constexpr uint64_t shader_tokens = 4'000'000; // that one shader's files hold, or that its macros make
inline constexpr double compile_seconds = 120;
inline constexpr uint64_t compile_memory_bytes = uint64_t{2} << 30;
inline constexpr uint64_t sweep_points = 1024;
inline constexpr uint64_t capture_frames = 2'000'000; // rows of one CSV file
inline constexpr uint64_t capture_columns = 4096;
inline constexpr uint64_t capture_pass_times = 20'000'000; // its rows times its passes
inline constexpr uint64_t trend_results = 10'000;
inline constexpr uint64_t batch_inputs = 1'000'000;
inline constexpr uint64_t command_output_bytes = 64 << 20; // that a user's program prints in one run
inline constexpr int frames = 1'000'000;
inline constexpr double seconds = 86'400;
inline constexpr uint64_t suite_cases = 100'000;        // after matrices and sequences are expanded
inline constexpr uint64_t wave_updates = 8'000'000'000; // a water's vertices times its steps
inline constexpr uint64_t scene_components = 2'000'000; // built from one scene file, each copy of a prototype counted

/// A fuzzing build shrinks the large limits, so that whatever then makes it slow or large has escaped them.
constexpr uint64_t for_this_build(uint64_t limit) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if (limit > 1'000'000) return limit / 1000;
#endif
    return limit;
}

} // namespace frameproof::limits
