#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace bench {

using Words = std::vector<std::uint32_t>;

inline Words load(const std::string& name) {
    const std::string path = MODULES + name + ".spv";
    Words words(std::filesystem::file_size(path) / 4);
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    return words;
}

/// One shader from 2 KB to 2 MB. Constant 0 is the workgroup's width; constant 1 changes the code.
inline const std::array steps{load("steps3"), load("steps28"), load("steps128"), load("steps1024"), load("steps8192")};

/// A real shader, with more declarations for its size.
inline const Words scan = load("scan");

} // namespace bench
