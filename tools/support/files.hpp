#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tools {

/// An error in the user's input. The program prints the file or option and the cause on one line, and exits with 2.
struct BadInput : std::runtime_error {
    BadInput(std::string_view subject, std::string_view cause)
        : std::runtime_error(std::string{subject}.append(": ").append(cause)) {}
};

inline BadInput outOfMemory(std::string_view path) { return {path, "There is not enough memory to read this file."}; }

/// Reads a file or pipe, where "-" is standard input. Throws BadInput on an error, or if it exceeds 256 MiB.
std::string readFile(const std::string& path);

/// Replaces a file in one step, so that a failure such as a full disk leaves the old one whole. Throws BadInput.
/// A file that has these bytes already is left alone, so that a build sees no change. Links are followed.
void writeFile(const std::string& path, const std::string& bytes);

/// The JSON files and the broken links in and below a folder, in the order of their names. Links are followed.
std::vector<std::string> jsonFiles(const std::string& folder);

} // namespace tools
