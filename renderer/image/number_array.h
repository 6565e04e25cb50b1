#pragma once

#include "renderer/image/pixels.h"

#include <filesystem>

namespace frameproof {

/// Any picture that frameproof reads, at its full depth, or a .npy file. They are told apart by their contents. `name`
/// is for messages. Throws InputError.
Pixels decode_numbers(std::string_view bytes, std::string_view name);
Pixels read_numbers(const std::filesystem::path& path);
/// The bytes of a file with that extension: ".bin", ".npy", ".exr" or ".png". A PNG clamps floats to 0..1, and has 16
/// bits if the array has unorm16 or uint16, or if `bit_depth` asks for them. Throws InputError, with the cause alone,
/// when that kind of file cannot hold the array.
std::string encode_numbers(const Pixels& array, std::string_view extension, int bit_depth = 8);
/// In the format that the extension names. Replaces the file atomically. Throws InputError and OutputError.
void write_numbers(const std::filesystem::path& path, const Pixels& array);

} // namespace frameproof
