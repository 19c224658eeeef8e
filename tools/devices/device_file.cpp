#include "devices/json_facts.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <string_view>

namespace tools::json {
namespace {

constexpr std::string_view expected =
    "A device file is JSON in UTF-8: the file that `vulkaninfo --json` writes, or a report or profile from "
    "vulkan.gpuinfo.org.";

/// While a MemoryGuard exists, running out of memory ends the program with a message. Throwing std::bad_alloc would not
/// work, because destroying a JSON value during unwinding allocates memory too.
class MemoryGuard {
public:
    explicit MemoryGuard(const std::string& path) {
        message = problemLine(outOfMemory(path).what());
        before_ = std::set_new_handler([] {
            static_cast<void>(std::fputs(message.c_str(), stderr));
            std::_Exit(2);
        });
    }
    MemoryGuard(const MemoryGuard&) = delete;
    MemoryGuard& operator=(const MemoryGuard&) = delete;
    ~MemoryGuard() { std::set_new_handler(before_); }

private:
    static inline std::string message;
    std::new_handler before_ = nullptr;
};

/// Rejects deeply nested JSON before parsing. The parser's callback could too, but takes quadratic time on large files.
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

/// Reads a device from a JSON report in the format of vulkan.gpuinfo.org.
Device readReport(const Json& report, const std::string& key) {
    const Json& properties = member(report, "properties");
    Description description;
    for (const Json& extension : elements(member(report, "extensions"), "extensions"))
        readExtension(textOf(extension, "extensionName"), member(extension, "specVersion"), description);
    for (const char* name : {"limits", "subgroupProperties"}) readStruct(member(properties, name), name, description);
    for (const Json* part : {&report, &member(report, "core11"), &member(report, "core12"), &member(report, "core13"),
                             &member(report, "core14")}) {
        for (const char* name : {"features", "properties"}) readStruct(member(*part, name), name, description);
    }
    for (const auto& [list, valueName] : {std::pair{"devicefeatures2", "supported"}, {"deviceproperties2", "value"}}) {
        for (const Json& item : elements(member(member(report, "extended"), list), list)) {
            readMember(textOf(item, "name"), member(item, valueName), textOf(item, "extension").starts_with("VK_NV_"),
                       description);
        }
    }
    const std::string label = textOf(properties, "deviceName") + " (" + textOf(member(report, "environment"), "name") +
                              ", " + textOf(properties, "driverVersionText") + ")";
    return description.device(key, label,
                              VK_API_VERSION_MINOR(readNumber(member(properties, "apiVersion"), "apiVersion")));
}

} // namespace
} // namespace tools::json

std::vector<tools::Device> tools::readDeviceFile(const std::string& path) {
    using namespace json;
    const MemoryGuard guard{path};
    const std::string text = readFile(path);
    try {
        const Json file = parse(text);
        if (member(file, "properties").contains("apiVersion"))
            return {readReport(file, std::filesystem::path{path}.filename().string())};
        const Json& profiles = member(file, "profiles");
        if (profiles.is_object() && !profiles.empty()) return readProfiles(file);
    } catch (const std::runtime_error& error) {
        throw BadInput{path, error.what()};
    }
    throw BadInput{path, "It describes no device. " + std::string{expected}};
}
