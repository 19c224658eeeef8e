#include "reporter.hpp"

#include "report/finding_text.hpp"

#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <new>
#include <set>
#include <system_error>
#include <thread>

namespace vksg::driver {
namespace {

/// A thread that sets isCancelled when `vk-subgroup run` shuts the socket down. It blocks all signals for itself.
void watchForCancel(int socket) {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    if (char byte = 0; recv(socket, &byte, 1, MSG_PEEK) == 0) isCancelled = true;
}

class Reporter {
public:
    void record(const Event& event) {
        const std::scoped_lock lock{mutex_};
        if (path_.empty()) {
            print(event);
            return;
        }
        try {
            deliver(encode(event));
        } catch (const std::system_error& error) {
            print(event);
            throw Failure{VK_ERROR_INITIALIZATION_FAILED,
                          "This process cannot report to `vk-subgroup run` through {}, so it may not use "
                          "the simulated device: {}.",
                          path_, error.code().message()};
        }
    }

    /// Tells `vk-subgroup run` what a thread or queue is doing. Sends nothing once the run has been cancelled.
    void record(const Activity& activity) {
        const std::scoped_lock lock{mutex_};
        if (path_.empty() || isCancelled) return;
        if (std::exchange(activities_[activity.owner], activity.sentence) == activity.sentence) return;
        try {
            deliver(encode({.activity = activity}));
        } catch (const std::system_error&) {
            return; // Ignore the error here. The next event that is sent reports the broken connection.
        }
    }

private:
    /// Sends bytes to `vk-subgroup run`, on a connection kept open in case the process changes user. It reconnects
    /// after a fork or a failed send, without closing the old descriptor, whose number the program may have reused.
    void deliver(std::string_view bytes) {
        if (owner_ == getpid() && sendAll(bytes)) return;
        socket_ = connectTo(path_).release();
        owner_ = getpid();
        std::thread{watchForCancel, socket_}.detach();
        if (!sendAll(bytes)) throw std::system_error(errno, std::generic_category());
    }

    [[nodiscard]] bool sendAll(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (sent >= 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
            else if (errno != EINTR) return false;
        }
        return true;
    }

    void print(const Event& event) {
        for (const tools::Finding& finding : event.findings) {
            if (!printed_.insert(finding.identity).second) continue;
            const std::string text = "vk-subgroup: " + findingText(finding, tools::Waivers{}.severityOf(finding));
            static_cast<void>(std::fputs(text.c_str(), stderr));
        }
    }

    const std::string path_ = variable(reportVariable, "");
    std::mutex mutex_;
    int socket_ = -1;
    pid_t owner_ = 0;
    std::set<std::uint64_t> printed_;
    std::map<std::uint64_t, std::string> activities_;
};

Reporter& reporter() {
    // The reporter is never destroyed, since programs call Vulkan from the destructors of their own globals.
    static Reporter& only = *new Reporter;
    return only;
}

} // namespace

void record(const Event& event) { reporter().record(event); }

void recordActivity(const std::string& sentence, VkQueue queue) {
    reporter().record(Activity{queue == nullptr ? pthread_self() : reinterpret_cast<std::uintptr_t>(queue), sentence});
}

VkResult recordFailure() noexcept {
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    try {
        std::string message;
        try {
            throw;
        } catch (const Failure& failure) {
            result = failure.result;
            message = failure.what();
        } catch (const std::bad_alloc&) {
            message = "The simulator has run out of memory.";
        } catch (const std::logic_error& error) {
            result = VK_ERROR_UNKNOWN;
            message = std::string{"This may be a bug in vk-subgroup, unless the call is invalid: "} + error.what();
        } catch (const std::exception& error) {
            result = VK_ERROR_UNKNOWN;
            message = error.what();
        }
        recordActivity("");
        const std::string_view kind = result == invalidUsage ? tools::invalidKind : tools::refusedKind;
        record({.findings = {tools::findingAbout(message, kind, message)}});
    } catch (...) {
        return result;
    }
    return result;
}

} // namespace vksg::driver
