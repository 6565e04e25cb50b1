#include "renderer/load/fuzz/targets.h"

#include "bench/judge/capture.h"
#include "renderer/core/error.h"
#include "renderer/image/dds.h"
#include "renderer/image/decode.h"
#include "renderer/image/exr.h"
#include "renderer/image/npy.h"
#include "renderer/image/number_array.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/load/container/scene_file.h"
#include "renderer/load/fuzz/shader_targets.h"
#include "renderer/load/models/assimp/collada_text.h"
#include "renderer/load/models/model.h"
#include "renderer/load/models/three_mf/test_package.h"

#include <fstream>
#include <stdexcept>
#include <string_view>

namespace frameproof {
namespace {

/// A zlib stream of one block with no compression.
std::string stored_stream(std::string_view bytes) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (const char byte : bytes) {
        low = (low + static_cast<uint8_t>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    const auto byte = [](size_t number) { return static_cast<char>(number); };
    const size_t size = bytes.size();
    return std::string{'\x78', 1, 1, byte(size), byte(size >> 8), byte(~size), byte(~size >> 8)}.append(bytes).append(
        {byte(high >> 8), byte(high), byte(low >> 8), byte(low)});
}

std::string png_from_parts(std::string_view bytes) {
    const auto take = [&](size_t size) {
        const std::string_view part = bytes.substr(0, size);
        bytes.remove_prefix(part.size());
        return part;
    };
    std::vector<PngChunk> chunks{{"IHDR", take(13)}};
    for (const char* type : {"PLTE", "tRNS"})
        if (const uint32_t size = read_big_endian(take(1))) chunks.push_back({type, take(size)});
    const std::string stream = stored_stream(take(UINT16_MAX));
    chunks.insert(chunks.end(), {{"IDAT", stream}, {"IEND", ""}});
    return write_png_chunks(chunks);
}

/// Checksums would stop nearly every mutation, so bytes without PNG's signature are made into one: IHDR's 13 bytes,
/// PLTE and tRNS with one byte of length before each, and then the filtered rows.
void fuzz_png(std::string_view bytes, std::string_view name) {
    decode_numbers(bytes.starts_with(png_signature) ? std::string(bytes) : png_from_parts(bytes), name);
}

/// EXR, KTX2 and .npy. What is read must survive being written again.
void fuzz_numbers(std::string_view bytes, const std::string& name) {
    const Pixels array = decode_numbers(bytes, name);
    if (array.bytes.empty() || array.bytes.size() != array.count() * array.element_bytes())
        throw std::logic_error("an array's bytes do not match its size");
    if (bytes.starts_with(exr_signature)) decode_exr(bytes, name);
    if (decode_npy(encode_npy(array), name).bytes != array.bytes) throw std::logic_error("an array has changed");
}

/// The upload takes each subresource's bytes on trust.
void fuzz_dds(std::string_view bytes, const std::string& name) {
    const TextureData texture = decode_dds(bytes, name);
    size_t needed = 0;
    for (int layer = 0; layer < texture.layers; ++layer)
        for (int mip = 0; mip < texture.mips; ++mip)
            if (texture.shape != TextureShape::volume || layer == 0 || layer < texture.layers >> mip)
                needed += format_info(texture.format).image_bytes(mip_size(texture.size, mip));
    if (needed == 0 || needed != texture.bytes.size())
        throw std::logic_error("a texture's bytes do not match its size");
    fuzz_numbers(bytes, name);
    if (const FormatInfo& info = format_info(texture.format);
        texture.layers == 1 && info.kind != NumberKind::floating && !info.is_integer())
        decode_image(bytes, name);
}

void fuzz_capture(std::string_view bytes, const std::string& name) {
    bench::parse_capture(bytes, name, {});
}

} // namespace

FuzzFolder::FuzzFolder(const Path& path) : path_(path) {
    std::filesystem::create_directories(path);
    files_ = FileReader::within(path);
    write("grey.png", encode_png(Image({2, 2}, {90, 90, 90, 128})));
    write("blue.png", encode_png(Image({3, 1}, {128, 128, 255, 255})));
    write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write("shader.hlsl", "float4 main() : SV_Target { return 1; }\n");
}

Path FuzzFolder::write(std::string_view name, std::string_view bytes) const {
    Path file = path_ / name;
    std::filesystem::remove(file); // some file systems flush a file that is rewritten in place
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

std::optional<std::string> FuzzFolder::feed(FuzzTarget target, std::string_view bytes) const {
    const auto load = [&](const ModelOptions& options) {
        if (target == FuzzTarget::scene)
            return load_scene_file(write(bytes.starts_with('<') ? "self.xml" : "self.json", bytes), files_, {});
        if (target == FuzzTarget::gltf) return parse_model(bytes, path_ / "self.gltf", files_, options);
        if (target == FuzzTarget::fbx) return parse_model(bytes, path_ / "self.fbx", files_, options);
        if (target == FuzzTarget::three_mf) // checksums would stop most changes to an archive, so text is zipped here
            return parse_model(bytes.starts_with("@@") ? zip_of(bytes) : bytes, path_ / "self.3mf", files_, options);
        if (bytes.starts_with("ply")) return parse_model(bytes, path_ / "self.ply", files_, options);
        if (!bytes.starts_with('#')) return parse_model(bytes, path_ / "self.stl", files_, options);
        write("self.mtl", bytes); // OBJ and MTL skip each other's statements, so one text can be both
        return parse_model(bytes, path_ / "self.obj", files_, options);
    };
    const auto refusal = [&](const ModelOptions& options) -> std::optional<std::string> {
        using enum FuzzTarget;
        const Path file = path_ / "self";
        try {
            switch (target) {
            case png: fuzz_png(bytes, to_utf8(file)); break;
            case radiance: decode_hdr(bytes, to_utf8(file)); break;
            case numbers: fuzz_numbers(bytes, to_utf8(file)); break;
            case dds: fuzz_dds(bytes, to_utf8(file)); break;
            case bytecode: fuzz_bytecode(bytes, file); break;
            case hlsl: fuzz_hlsl(bytes, file); break;
            case capture: fuzz_capture(bytes, to_utf8(file) + ".csv"); break;
#if FRAMEPROOF_HAS_ASSIMP // only our own pass over the text: Assimp runs in a worker, since it does crash
            case collada: assimp::prepare_collada(bytes, to_utf8(file), options); break;
#endif
            default: check_invariants(load(options));
            }
            return std::nullopt;
        } catch (const InputError& error) {
            return error.what();
        }
    };
    std::optional<std::string> strict = refusal({});
    if (strict && target < FuzzTarget::scene) refusal({.lenient = true});
    return strict;
}

} // namespace frameproof
