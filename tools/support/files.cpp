#include "support/files.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <set>
#include <system_error>

namespace tools {
namespace {

namespace fs = std::filesystem;

BadInput systemError(const std::string& path) { return {path, std::generic_category().message(errno) + '.'}; }

void checkSize(const std::string& path, std::uintmax_t bytes) {
    constexpr std::uintmax_t mostMebibytes = 256;
    if (bytes > mostMebibytes << 20U)
        throw BadInput{path, "It is larger than the limit of " + std::to_string(mostMebibytes) + " MiB."};
}

void writeStream(const fs::path& path, const std::string& bytes, std::ios::openmode mode = std::ios::trunc) {
    std::ofstream file{path, std::ios::binary | mode};
    if (file << bytes) file.close();
    if (!file) throw std::system_error(errno, std::generic_category());
}

} // namespace

std::string readFile(const std::string& path) {
    std::string bytes;
    std::error_code hasNoSize;
    if (const std::uintmax_t size = fs::file_size(path, hasNoSize); !hasNoSize) {
        checkSize(path, size);
        bytes.reserve(size);
    }
    std::ifstream file;
    if (path != "-") file.open(path, std::ios::binary);
    std::istream& stream = path == "-" ? std::cin : file;
    if (!stream) throw systemError(path);
    for (std::array<char, 16384> chunk{}; stream; checkSize(path, bytes.size())) {
        stream.read(chunk.data(), chunk.size());
        bytes.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
    }
    if (stream.bad()) throw systemError(path);
    return bytes;
}

void writeFile(const std::string& path, const std::string& bytes) {
#ifdef SIGXFSZ
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)); // Exceeding the file size limit then fails the write.
#endif
    fs::path temporary;
    try {
        const fs::file_status old = fs::status(path);
        if (fs::exists(old) && !fs::is_regular_file(old)) { // A device or a pipe cannot be replaced.
            writeStream(path, bytes);
            return;
        }
        fs::path target = fs::absolute(path);
        while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
        if (fs::exists(old)) {
            if (fs::file_size(target) == bytes.size() && readFile(target.string()) == bytes) return;
            writeStream(target, "", std::ios::app); // Fail on a read-only file, which a rename would replace.
        }
        temporary = target.parent_path() / (".vk-subgroup-" + std::to_string(std::random_device{}()));
        writeStream(temporary, bytes);
        if (fs::exists(old)) fs::permissions(temporary, old.permissions());
        fs::rename(temporary, target);
    } catch (const std::system_error& error) {
        std::error_code ignored;
        fs::remove(temporary, ignored);
        throw BadInput{path, error.code().message() + '.'};
    }
}

std::vector<std::string> jsonFiles(const std::string& folder) {
    std::vector<std::string> files;
    std::set<fs::path> visited{fs::canonical(folder)};
    for (fs::recursive_directory_iterator entry{folder, fs::directory_options::follow_directory_symlink};
         entry != fs::recursive_directory_iterator{}; ++entry) {
        std::error_code isBroken;
        if (entry->is_directory(isBroken)) {
            if (!visited.insert(fs::canonical(*entry)).second) entry.disable_recursion_pending();
        } else if (isBroken || upperCase(entry->path().extension().string()) == ".JSON") {
            files.push_back(entry->path().string());
        }
    }
    std::ranges::sort(files);
    return files;
}

} // namespace tools
