#include "cli/run/process.hpp"

#include "environment.hpp"
#include "support/files.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace tools {
namespace {

namespace fs = std::filesystem;

std::string sentenceOf(int error) { return std::generic_category().message(error) + "."; }

std::string driverManifest() {
    const fs::path folder = fs::canonical("/proc/self/exe").parent_path();
    const fs::path installed = (folder / INSTALLED_DRIVER_FOLDER / "vk_subgroup_icd.json").lexically_normal();
    const fs::path built = folder / installed.filename();
    std::string manifest = fs::exists(built) ? built : installed;
    if (!fs::exists(manifest)) throw BadInput{manifest, "The simulated driver is missing. Install vk-subgroup again."};
    if (manifest.find(':') != std::string::npos)
        throw BadInput{manifest, "The Vulkan loader splits paths at colons. Install vk-subgroup elsewhere."};
    return manifest;
}

/// An empty file for the driver to append to. Its path is absolute, since the command may change its folder.
class ReportFile {
public:
    ReportFile() {
        const int file = mkstemp(path_.data());
        if (file < 0) throw BadInput{path_, sentenceOf(errno)};
        close(file);
    }
    ReportFile(const ReportFile&) = delete;
    ReportFile& operator=(const ReportFile&) = delete;
    ~ReportFile() { unlink(path_.c_str()); }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_ = fs::absolute(fs::temp_directory_path() / "vk-subgroup-XXXXXX");
};

void pointLoaderAtDriver() {
    const std::string manifest = driverManifest();
    setenv("VK_DRIVER_FILES", manifest.c_str(), 1);
    setenv("VK_ICD_FILENAMES", manifest.c_str(), 1); // For loaders before 1.3.207.
    unsetenv("VK_LOADER_DRIVERS_SELECT");
    unsetenv("VK_LOADER_DRIVERS_DISABLE");
}

std::atomic<pid_t> child = 0;
std::atomic<bool> toldToStop = false;

/// The terminal signals the command itself. A signal that a process sent may have reached only us.
void stopChild(int number, siginfo_t* origin, void* /*context*/) {
    toldToStop = true;
    if (const pid_t process = child; process != 0 && origin->si_code == SI_USER) kill(process, number);
}

/// Outlives Ctrl+C or a job's time limit, in order to report what was found until then.
void catchStopSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue; // The command inherits that.
        action.sa_sigaction = stopChild;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(number, &action, nullptr);
    }
}

/// The status that waitpid() gives.
int execute(std::vector<std::string>& command) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    pid_t process = 0;
    if (const int error = posix_spawnp(&process, words[0], nullptr, nullptr, words.data(), environ); error != 0)
        throw BadInput{command[0], "It cannot be started: " + sentenceOf(error)};
    child = process;
    if (toldToStop) kill(process, SIGTERM);
    int status = 0;
    const pid_t ended = waitpid(process, &status, 0);
    child = 0;
    if (ended < 0) throw BadInput{command[0], "Its result is lost: " + sentenceOf(errno)};
    return status;
}

} // namespace

Run runOnDriver(std::vector<std::string> command, const std::string& device,
                const std::optional<std::string>& maxSteps) {
    pointLoaderAtDriver();
    catchStopSignals();
    const ReportFile reports;
    setenv(vksg::driver::reportVariable, reports.path().c_str(), 1);
    setenv(vksg::driver::deviceVariable, device.c_str(), 1);
    if (maxSteps) setenv(vksg::driver::stepLimitVariable, maxSteps->c_str(), 1);

    const int status = execute(command);
    std::ifstream stream{reports.path(), std::ios::binary};
    if (!stream) throw BadInput{reports.path(), "The command has removed the file that collects the faults."};
    return {.device = device,
            .exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
            .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
            .stopped = toldToStop,
            .report = vksg::driver::readReports(stream)};
}

} // namespace tools
