#include "cli/run/process.hpp"

#include "support/files.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace tools::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds pollingTime{10};
/// Helpers such as Python's resource tracker end soon after the program that started them.
constexpr std::chrono::seconds graceTime{2};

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

void pointLoaderAtDriver() {
    const std::string manifest = driverManifest();
    setenv("VK_DRIVER_FILES", manifest.c_str(), 1);
    setenv("VK_ICD_FILENAMES", manifest.c_str(), 1); // For loaders before 1.3.207.
    unsetenv("VK_LOADER_DRIVERS_SELECT");
    unsetenv("VK_LOADER_DRIVERS_DISABLE");
    // The loader turns down an extension that we lack without asking the driver, so only it can name that one.
    setenv("VK_LOADER_DEBUG", "error", 0);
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
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue; // The command inherits that.
        action.sa_sigaction = stopChild;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(number, &action, nullptr);
    }
}

pid_t start(Launch& launch) {
    std::vector<char*> words;
    words.reserve(launch.command.size() + 1);
    for (std::string& word : launch.command) words.push_back(word.data());
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!launch.keepsOutput) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t process = 0;
    const int error = posix_spawnp(&process, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw BadInput{launch.command[0], "It cannot be started: " + std::generic_category().message(error) + "."};
    return process;
}

/// Collects the children that have ended, orphans included, and says whether any is left.
bool reap(Ending& ending) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if (ended != child) continue;
        child = 0;
        ending.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    return ended == 0;
}

/// The names of our children, by their ids.
std::map<std::string, std::string> children() {
    std::map<std::string, std::string> found;
    for (const fs::directory_entry& entry : fs::directory_iterator{"/proc"}) {
        std::string line; // "ID (NAME) STATE PARENT ..."
        std::getline(std::ifstream{entry.path() / "stat"}, line);
        const std::size_t open = line.find('(');
        const std::size_t close = line.rfind(')');
        char state = 0;
        pid_t parent = 0;
        if (close != std::string::npos && std::istringstream{line.substr(close + 1)} >> state >> parent &&
            parent == getpid()) {
            found[entry.path().filename()] = line.substr(open + 1, close - open - 1);
        }
    }
    return found;
}

/// Hears out what the command has left behind, and names what still runs after that. `older` were there before it.
void awaitOrphans(Inbox& inbox, const std::map<std::string, std::string>& older, Ending& ending) {
    const auto deadline = std::chrono::steady_clock::now() + graceTime;
    for (bool isLate = false; !isLate;) {
        isLate = std::chrono::steady_clock::now() > deadline;
        ending.survivors.clear();
        if (reap(ending)) {
            for (const auto& [id, name] : children()) {
                if (!older.contains(id)) ending.survivors.push_back(name);
            }
        }
        const bool isBusy =
            inbox.receive(ending.survivors.empty() && !inbox.hasSenders() ? std::chrono::milliseconds{} : pollingTime);
        if (ending.survivors.empty() && (isBusy || inbox.hasSenders())) ending.survivors = {"another process"};
        if (ending.survivors.empty()) return;
    }
}

} // namespace

Ending runOnDriver(Launch launch, const Inbox::Reader& reader) {
    pointLoaderAtDriver();
    catchStopSignals();
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL)); // While it is ignored, exit codes are lost.
    prctl(PR_SET_CHILD_SUBREAPER, 1);                 // The command's orphans become our children.
    Inbox inbox{reader};
    launch.variables[vksg::driver::reportVariable] = inbox.path();
    for (const auto& [name, value] : launch.variables) setenv(name.c_str(), value.c_str(), 1);

    Ending ending;
    const auto older = reap(ending) ? children() : std::map<std::string, std::string>{};
    child = start(launch);
    if (toldToStop) kill(child, SIGTERM);
    while (reap(ending) && child != 0) inbox.receive(pollingTime);
    awaitOrphans(inbox, older, ending);
    ending.stopped = toldToStop;
    return ending;
}

} // namespace tools::runner
