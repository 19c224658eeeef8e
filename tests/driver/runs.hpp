#pragma once

#include "cli/program.hpp"

#include <regex>
#include <vector>

namespace test {

inline std::ptrdiff_t occurrences(const std::string& text, const std::string& pattern) {
    const std::regex wanted{pattern};
    return std::distance(std::sregex_iterator{text.begin(), text.end(), wanted}, std::sregex_iterator{});
}

/// The value of `key` in each of some objects.
inline Json column(const Json& objects, const std::string& key) {
    Json values = Json::array();
    for (const Json& object : objects) values.push_back(object.at(key));
    return values;
}

/// The faults or the notes of a JSON report in short, as in "race@7 invalid". The number is the line.
inline std::string faultsOf(const Json& report, const std::string& list = "faults") {
    std::string text;
    for (const Json& fault : report.at(list)) {
        text += (text.empty() ? "" : " ") + fault.at("kind").get<std::string>();
        if (!fault.at("line").is_null()) text += "@" + fault.at("line").dump();
    }
    return text;
}

struct Runs : Shell {
    /// Runs `vk-subgroup run --json` as expect() does, and gives its report.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    Json report(int status, const std::string& arguments) const {
        return Json::parse(expect(status, "--json " + arguments).out);
    }

    /// Runs `vk-subgroup run`, with $DISPATCH for the program of dispatch.cpp, and expects that exit code and each
    /// pattern once in the text report.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    Output expect(int status, const std::string& arguments, const std::vector<std::string>& patterns = {}) const {
        Output output = shell("export DISPATCH='" DISPATCH "'; '" PROGRAM "' run " + arguments);
        INFO(arguments, "\n", output.out, output.err);
        CHECK(output.status == status);
        for (const std::string& pattern : patterns) CHECK_MESSAGE(occurrences(output.err, pattern) == 1, pattern);
        return output;
    }
};

} // namespace test
