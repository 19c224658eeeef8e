#include "journal.hpp"

#include "environment.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <new>

namespace vksg::driver {
namespace {

/// One write() to a file in append mode, which the writes of other processes cannot split.
bool append(const std::string& path, const std::string& text) {
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0) return false;
    const bool whole = write(file, text.data(), text.size()) == std::ssize(text);
    return close(file) == 0 && whole;
}

class Journal {
public:
    Journal() {
        if (const char* path = std::getenv(reportVariable)) path_ = path;
    }

    void record(const Report& report) {
        const std::scoped_lock lock{mutex_};
        Report entry = report;
        entry.findings = {};
        std::string news;
        for (const Finding& finding : report.findings.all()) {
            if (told_.insert(finding.place).second) {
                entry.findings.add(finding);
                news += "vk-subgroup: " + describe(finding);
            } else {
                entry.findings.add({finding.place, finding.kind, finding.note, finding.count, finding.shaders});
            }
        }
        if (!append(path_, serialize(entry))) static_cast<void>(std::fputs(news.c_str(), stderr));
    }

private:
    std::string path_;
    std::mutex mutex_;
    std::set<std::uint64_t> told_;
};

} // namespace

void record(const Report& report) {
    // Never destroyed: programs call Vulkan from the destructors of their own globals.
    static Journal& journal = *new Journal;
    journal.record(report);
}

Finding findingAbout(const std::string& topic, std::string_view kind, const std::string& message) {
    return {.place = std::hash<std::string>{}(topic), .kind = std::string{kind}, .message = message};
}

VkResult recordFailure() noexcept {
    const auto tell = [](VkResult result, const std::string& message) {
        Report report;
        report.findings.add(findingAbout(message, result == invalidUsage ? invalidKind : refusedKind, message));
        record(report);
        return result;
    };
    try {
        try {
            throw;
        } catch (const Failure& failure) {
            return tell(failure.result, failure.what());
        } catch (const std::bad_alloc&) {
            return tell(VK_ERROR_OUT_OF_HOST_MEMORY, "The simulator has run out of memory.");
        } catch (const std::exception& error) {
            return tell(VK_ERROR_UNKNOWN, error.what());
        }
    } catch (...) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
}

} // namespace vksg::driver
