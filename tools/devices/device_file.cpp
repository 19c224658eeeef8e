#include "devices/device_file.hpp"

#include "devices/json_formats.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <string_view>

namespace tools {
namespace {

using json::Json;

constexpr std::string_view expected =
    "A device file is JSON in UTF-8: the file that `vulkaninfo --json` writes, or a report or profile from "
    "vulkan.gpuinfo.org.";

/// While this lives, running out of memory ends the program with a message. An exception would not get far, because
/// a JSON value needs memory to be destroyed.
class MemoryGuard {
public:
    explicit MemoryGuard(const std::string& path) {
        message() = problemLine(outOfMemory(path).what());
        before_ = std::set_new_handler([] {
            static_cast<void>(std::fputs(message().c_str(), stderr));
            std::_Exit(2);
        });
    }
    MemoryGuard(const MemoryGuard&) = delete;
    MemoryGuard& operator=(const MemoryGuard&) = delete;
    ~MemoryGuard() { std::set_new_handler(before_); }

private:
    static std::string& message() {
        static std::string text;
        return text;
    }

    std::new_handler before_ = nullptr;
};

/// Runs before the parser, whose own hook for depth takes quadratic time in a file of many profiles.
void checkNesting(std::string_view text) {
    constexpr int deepest = 64;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1U : 0U;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > deepest) {
            throw std::runtime_error("It is nested deeper than the limit of " + std::to_string(deepest) + " levels.");
        }
    }
}

Json parse(const std::string& text) {
    checkNesting(text);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw BadInput{"Not valid JSON",
                       printable(cause.substr(cause.find(' ') + 1), 200).append(". ").append(expected)};
    }
}

} // namespace

std::vector<Device> readDeviceFile(const std::string& path) {
    const MemoryGuard guard{path};
    const std::string text = readFile(path);
    try {
        const Json file = parse(text);
        if (json::member(file, "properties").contains("apiVersion"))
            return {json::readReport(file, std::filesystem::path{path}.filename().string())};
        const Json& profiles = json::member(file, "profiles");
        if (profiles.is_object() && !profiles.empty()) return json::readProfiles(file);
    } catch (const std::runtime_error& error) {
        throw BadInput{path, error.what()};
    }
    throw BadInput{path, "It describes no device. " + std::string{expected}};
}

} // namespace tools
