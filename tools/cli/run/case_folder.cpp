#include "cli/run/case_folder.hpp"

#include "support/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace tools::runner {

void prepareFolder(const std::string& folder) {
    try {
        std::filesystem::create_directories(folder);
        if (access(folder.c_str(), W_OK | X_OK) != 0) throw std::system_error(errno, std::generic_category());
        if (!std::filesystem::is_empty(folder))
            throw BadInput{"--save " + folder, "This folder is not empty, and nothing is overwritten. Name a new one."};
    } catch (const std::system_error& error) {
        throw BadInput{"--save " + folder, "No folder can be written there: " + error.code().message() + "."};
    }
}

Saved writeFolder(const std::string& folder, const Cases& cases) {
    const std::vector<Case> all = cases.all();
    Saved saved{.entries = all.size(), .leftOut = cases.leftOut()};
    if (all.empty()) return saved;
    const CaseManifest manifest = manifestOf(all, saved.leftOut);
    saved.manifest = std::filesystem::path{folder} / "shaders.toml";

    std::vector<std::filesystem::path> created;
    const auto writeNew = [&](const std::filesystem::path& path, const std::string& bytes) {
        std::error_code ignored;
        if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
            throw BadInput{path.string(), "File exists."};
        writeFile(path, bytes);
        created.push_back(path);
    };
    try {
        for (const auto& [name, bytes] : manifest.files) writeNew(std::filesystem::path{folder} / name, *bytes);
        writeNew(saved.manifest, manifest.text);
    } catch (const BadInput& error) {
        for (const std::filesystem::path& path : created) unlink(path.c_str());
        throw BadInput{"Nothing was saved", error.what()};
    }
    return saved;
}

} // namespace tools::runner
