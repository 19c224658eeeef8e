#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// The options of `check`, as typed.
struct CheckOptions {
    std::vector<std::string> shaders;
    std::optional<std::string> size;
    bool any = false;
    std::optional<std::string> clamp;
    std::vector<std::string> prefer;
    bool full = false;
    std::optional<std::string> sizeConstant;
    std::vector<std::string> constants;
    std::string entry;
    std::optional<std::string> stage;
    std::vector<std::string> devices;
    bool local = false;
};

/// What a command has to say.
struct Answer {
    std::string output;
    bool ok = true;
};

Answer check(const CheckOptions& options, bool json);

} // namespace cli
