#include "cli/run/process.hpp"

#include "support/files.hpp"
#include "support/lists.hpp"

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

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

using Processes = std::map<pid_t, std::string>;

constexpr auto pollingTime = 10ms;
/// How long to wait for a program's subprocesses after it exits. Some, like Python's resource tracker, end just later.
constexpr auto graceTime = 2s;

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
    // The loader refuses a missing extension without asking the driver, so only the loader's log can name it.
    setenv("VK_LOADER_DEBUG", "error", 0);
}

pid_t child = 0; ///< The process id of the user's program, or 0 once it has ended.
std::atomic<bool> toldToStop = false;

/// Catches Ctrl+C and termination signals, so that `run` can still report what it has found so far.
void catchStopSignals() {
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue; // An ignored signal stays ignored, as under nohup.
        action.sa_handler = [](int /*number*/) { toldToStop = true; };
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, nullptr);
    }
}

pid_t start(Launch& launch) {
    auto words = mapped<char*>(launch.command, [](std::string& word) { return word.data(); });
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

/// Reaps the child processes that have ended, including adopted orphans, and returns whether any is still running.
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

Processes children() {
    Processes found;
    for (const fs::directory_entry& entry : fs::directory_iterator{"/proc"}) {
        std::string line; // A line of /proc/PID/stat has the form "ID (NAME) STATE PARENT ...".
        std::getline(std::ifstream{entry.path() / "stat"}, line);
        const std::size_t open = line.find('(');
        const std::size_t close = line.rfind(')');
        char state = 0;
        pid_t parent = 0;
        if (close != std::string::npos && std::istringstream{line.substr(close + 1)} >> state >> parent &&
            parent == getpid()) {
            found[std::stoi(line)] = line.substr(open + 1, close - open - 1);
        }
    }
    return found;
}

/// Receives driver events until the program's processes end or `deadline` passes, and names those still running. Each
/// process gets `signal` once, on becoming our child. Those in `older` predate the program and are ignored.
std::vector<std::string> awaitProcesses(Inbox& inbox, const Processes& older, Ending& ending,
                                        Clock::time_point deadline, int signal = 0) {
    std::set<pid_t> signalled;
    while (true) {
        const bool isLate = Clock::now() > deadline;
        std::vector<std::string> survivors;
        for (const auto& [id, name] : reap(ending) ? children() : Processes{}) {
            if (older.contains(id)) continue;
            survivors.push_back(name);
            if (signal != 0 && signalled.insert(id).second) kill(id, signal);
        }
        const bool isBusy = inbox.receive(survivors.empty() && !inbox.hasSenders() ? 0ms : pollingTime);
        if (survivors.empty() && (isBusy || inbox.hasSenders())) survivors = {"another process"};
        if (survivors.empty() || isLate) return survivors;
    }
}

/// Gives running dispatches a moment to report their faults, then asks every process to end, and then kills the rest.
void endProcesses(Inbox& inbox, const Processes& older, Ending& ending) {
    inbox.cancel();
    awaitProcesses(inbox, older, ending, Clock::now() + 300ms);
    awaitProcesses(inbox, older, ending, Clock::now() + 700ms, SIGTERM);
    awaitProcesses(inbox, older, ending, Clock::now() + 1s, SIGKILL);
}

} // namespace

Ending runOnDriver(Launch launch, const Inbox::Reader& reader) {
    pointLoaderAtDriver();
    catchStopSignals();
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL)); // If SIGCHLD were ignored, exit codes would be lost.
    prctl(PR_SET_CHILD_SUBREAPER, 1);                 // Adopt the program's orphaned subprocesses as our children.
    Inbox inbox{reader};
    launch.variables[vksg::driver::reportVariable] = inbox.path();
    for (const auto& [name, value] : launch.variables) setenv(name.c_str(), value.c_str(), 1);

    Ending ending;
    const Clock::time_point deadline = launch.deadline.value_or(Clock::time_point::max());
    const Processes older = reap(ending) ? children() : Processes{};
    child = start(launch);
    try {
        while (reap(ending) && child != 0 && !toldToStop && Clock::now() < deadline) inbox.receive(pollingTime);
        if (!toldToStop)
            ending.survivors = awaitProcesses(inbox, older, ending, std::min(deadline, Clock::now() + graceTime));
        const bool hasSurvivors = !ending.survivors.empty();
        ending.timedOut = !toldToStop && hasSurvivors && Clock::now() >= deadline;
        ending.stopped = toldToStop || ending.timedOut;
        // With --timeout, leftover subprocesses are killed, since they would keep our caller's output pipe open.
        if (ending.stopped || (launch.deadline && hasSurvivors)) endProcesses(inbox, older, ending);
    } catch (...) {
        if (child != 0) kill(child, SIGKILL);
        throw;
    }
    if (ending.stopped) ending.activities = inbox.activities();
    return ending;
}

} // namespace tools::runner
