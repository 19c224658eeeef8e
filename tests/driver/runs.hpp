#pragma once

#include "cli/program.hpp"

#include <regex>
#include <vector>

namespace test {

inline std::ptrdiff_t occurrences(const std::string& text, const std::string& pattern) {
    const std::regex wanted{pattern};
    return std::distance(std::sregex_iterator{text.begin(), text.end(), wanted}, std::sregex_iterator{});
}

struct Runs : Shell {
    /// Runs `vk-subgroup run`, with $DISPATCH for the program of dispatch.cpp, and expects that exit code and each
    /// pattern once in the report.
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
