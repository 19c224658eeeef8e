#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Ends the program with exit code 2 and one line that names the file or option, then the cause.
struct BadInput : std::runtime_error {
    BadInput(std::string_view subject, std::string_view cause)
        : std::runtime_error(std::string{subject}.append(": ").append(cause)) {}
};

/// The bytes of a file of at most 256 MiB.
std::string readFile(const std::string& path);

/// A file itself, or the JSON files in and below a folder, in the order of their names.
std::vector<std::string> jsonFiles(const std::string& path);

} // namespace cli
