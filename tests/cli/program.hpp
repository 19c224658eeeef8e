#pragma once

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

#include <sys/wait.h>

/// Runs the program as a user does.
namespace test {

using Json = nlohmann::json;

inline std::string read(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream{path, std::ios::binary}.rdbuf();
    return bytes.str();
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

struct Output {
    int status;
    std::string out;
    std::string err;
};

/// A working folder of the test's own, with the compiled shaders in it.
class Shell {
public:
    Shell() {
        REQUIRE(mkdtemp(folder_.data()) != nullptr);
        for (const auto& entry : std::filesystem::directory_iterator{WORK}) {
            if (entry.path().extension() == ".spv") std::filesystem::copy(entry, folder_);
        }
    }
    Shell(const Shell&) = delete;
    Shell& operator=(const Shell&) = delete;
    ~Shell() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ + "/" + name; }

    void write(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories(path(name).parent_path());
        std::ofstream{path(name), std::ios::binary} << bytes;
    }

    [[nodiscard]] Output shell(const std::string& command) const {
        // NOLINTNEXTLINE(cert-env33-c, bugprone-command-processor): the tests are written as command lines.
        const int status = std::system(("cd '" + folder_ + "' && (" + command + ") >out 2>err").c_str());
        return {WEXITSTATUS(status), read(path("out")), read(path("err"))};
    }

    [[nodiscard]] Output run(const std::string& arguments) const { return shell("'" PROGRAM "' " + arguments); }

    /// The results of `check --json`, whose exit code must agree with them.
    [[nodiscard]] Json check(const std::string& arguments) const {
        const Output output = run("check --json " + arguments);
        INFO(arguments, ": ", output.err);
        REQUIRE(output.status <= 1);
        Json results = Json::parse(output.out);
        const bool allRun = std::ranges::all_of(results, [](const Json& result) {
            return result.at("ok") == true || !result.value("excuse", Json()).is_null();
        });
        CHECK(output.status == (allRun ? 0 : 1));
        return results;
    }

    [[nodiscard]] Json checkOn(const Json& file, const std::string& arguments) const {
        write("devices.json", file.dump());
        return check(arguments + " --devices devices.json");
    }

    /// Exit code 2, and nothing but one line that has both texts in it.
    void expectRefusal(const std::string& arguments, const std::string& subject, const std::string& cause) const {
        const Output output = run(arguments);
        INFO(arguments, ": ", output.err);
        CHECK(output.status == 2);
        CHECK(output.out.empty());
        CHECK(std::ranges::count(output.err, '\n') == 1);
        CHECK(contains(output.err, subject));
        CHECK(contains(output.err, cause));
    }

private:
    std::string folder_ = WORK "/run-XXXXXX";
};

/// A result in short: its error code, or the sizes that may run and what is set, as in "32..32 required full-flag".
inline std::string outcome(const Json& result) {
    if (result.at("ok") == false) return result.at("error").at("code");
    return result.at("minSize").dump() + ".." + result.at("maxSize").dump() +
           (result.at("requiredSize").is_null() ? "" : " required") +
           (result.at("allowVarying") == true ? " varying" : "") +
           (result.at("requireFull") == true ? " full-flag" : "");
}

inline std::string message(const Json& result) { return result.at("error").at("message"); }

/// Whether the result is unknown for want of these facts, which its message names.
inline bool lacks(const Json& result, std::initializer_list<std::string_view> facts) {
    const auto isNamed = [&](std::string_view fact) { return contains(message(result), fact); };
    return outcome(result) == "unknown" && std::ranges::all_of(facts, isNamed);
}

/// The result for the device with that label.
inline Json on(const Json& results, const std::string& label) {
    const auto found = std::ranges::find_if(results, [&](const Json& result) { return result.at("label") == label; });
    REQUIRE(found != results.end());
    return *found;
}

inline std::ptrdiff_t countOf(const Json& results, const std::string& wanted) {
    return std::ranges::count(results, wanted, outcome);
}

/// With each run of spaces and line breaks as one space.
inline std::string squeezed(const std::string& text) {
    std::istringstream words{text};
    std::string line;
    for (std::string word; words >> word;) line.append(line.empty() ? "" : " ").append(word);
    return line;
}

} // namespace test
