#include "journal.hpp"

#include "report/finding_text.hpp"

#include <fmt/core.h>

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <new>
#include <set>
#include <system_error>

namespace vksg::driver {
namespace {

class Journal {
public:
    Journal() {
        if (const char* path = std::getenv(reportVariable)) path_ = path;
    }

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
                          fmt::format("This process cannot report to `vk-subgroup run` through {}, so it may not use "
                                      "the simulated device: {}.",
                                      path_, error.code().message())};
        }
    }

private:
    /// The connection stays open, and so outlasts a change of user. A process makes another if it is a fork, or has
    /// closed its files. The old number may then be the program's, and is left alone.
    void deliver(std::string_view bytes) {
        if (owner_ == getpid() && sendAll(bytes)) return;
        socket_ = connectTo(path_).release();
        owner_ = getpid();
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

    std::string path_;
    std::mutex mutex_;
    int socket_ = -1;
    pid_t owner_ = 0;
    std::set<std::uint64_t> printed_;
};

} // namespace

void record(const Event& event) {
    // Never destroyed: programs call Vulkan from the destructors of their own globals.
    static Journal& journal = *new Journal;
    journal.record(event);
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
        } catch (const std::exception& error) {
            result = VK_ERROR_UNKNOWN;
            message = error.what();
        }
        const std::string_view kind = result == invalidUsage ? tools::invalidKind : tools::refusedKind;
        record({.findings = {tools::findingAbout(message, kind, message)}});
    } catch (...) {
        return result;
    }
    return result;
}

} // namespace vksg::driver
