#include "cli/run/case_folder.hpp"

#include "cli/run/case_manifest.hpp"
#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace tools::runner {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category());
}

/// Adds the file to `created` as soon as it exists.
void writeNew(const fs::path& path, std::string_view bytes, std::vector<fs::path>& created) {
    const vksg::driver::File file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    check(file.get() >= 0);
    created.push_back(path);
    while (!bytes.empty()) {
        const ssize_t written = write(file.get(), bytes.data(), bytes.size());
        check(written > 0);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    check(fsync(file.get()) == 0);
}

} // namespace

void prepareFolder(const std::string& folder) {
    try {
        fs::create_directories(folder);
        check(access(folder.c_str(), W_OK | X_OK) == 0);
        if (!fs::is_empty(folder))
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
    saved.manifest = fs::path{folder} / "shaders.toml";

    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)); // A limit on the size of files is an error like a full disk.
    std::vector<fs::path> created;
    try {
        for (const auto& [name, bytes] : manifest.files) writeNew(fs::path{folder} / name, *bytes, created);
        const std::string unfinished = saved.manifest + ".part";
        writeNew(unfinished, manifest.text, created);
        if (fs::exists(fs::symlink_status(saved.manifest))) throw std::system_error(EEXIST, std::generic_category());
        fs::rename(unfinished, saved.manifest);
    } catch (const std::system_error& error) {
        for (const fs::path& path : created) unlink(path.c_str());
        throw BadInput{"--save " + folder, "Nothing was saved: " + error.code().message() + "."};
    }
    return saved;
}

} // namespace tools::runner
