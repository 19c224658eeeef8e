#include "input/files.hpp"

#include "output/terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace cli {

std::string readFile(const std::string& path) {
    constexpr std::uintmax_t mostMebibytes = 256;
    std::error_code problem;
    const std::uintmax_t size = std::filesystem::file_size(path, problem);
    if (problem) throw BadInput{path, problem == std::errc::not_supported ? "Not a regular file" : problem.message()};
    if (size > mostMebibytes << 20U)
        throw BadInput{path, "Larger than the limit of " + std::to_string(mostMebibytes) + " MiB"};

    std::string bytes(size, '\0');
    if (!std::ifstream{path, std::ios::binary}.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw BadInput{path, std::generic_category().message(errno)};
    return bytes;
}

std::vector<std::string> jsonFiles(const std::string& path) {
    if (!std::filesystem::is_directory(path)) return {path};
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{path}) {
        if (!entry.is_directory() && upperCase(entry.path().extension().string()) == ".JSON")
            files.push_back(entry.path().string());
    }
    if (files.empty()) throw BadInput{path, "The folder has no .json file"};
    std::ranges::sort(files);
    return files;
}

} // namespace cli
