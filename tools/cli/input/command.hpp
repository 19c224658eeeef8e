#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// A command describes itself as plain data, so that only main.cpp needs the option parser.
namespace tools {

/// The program's exit code.
enum class Exit { ePassed = 0, eFailed = 1, eNoAnswer = 2 };

constexpr Exit passedIf(bool passed) { return passed ? Exit::ePassed : Exit::eFailed; }

struct Option {
    /// The variable that receives an option's unparsed value: for a flag, a single option or a repeatable option.
    using Target = std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*>;

    /// The type of TOML value that a manifest must give for an option.
    enum class Form {
        eNumbers,      ///< Whole numbers or strings.
        eText,         ///< Strings.
        ePairs,        ///< A table, for NAME=VALUE.
        eNamesOrPairs, ///< A table, or names alone.
    };

    std::string name;
    std::string value; ///< How the help names the value. Empty for a flag.
    std::string help;
    Target target;
    Form form = Form::eNumbers;
};

inline std::vector<Option> joinOptions(std::initializer_list<std::vector<Option>> lists) {
    std::vector<Option> options;
    for (const std::vector<Option>& list : lists) options.insert(options.end(), list.begin(), list.end());
    return options;
}

/// A command's positional arguments. Arguments after `--` are passed on without being parsed.
struct Operands {
    std::string name{};
    std::string help{};
    std::vector<std::string>* target = nullptr; ///< Null if the command takes none.
};

struct Command {
    std::string name;
    std::string help;
    Operands operands{};
    std::vector<Option> options{};
    std::string footer{};
    /// Runs the command and owns its options' variables. Prints to std::cout. An exception gives exit code 2.
    std::function<Exit()> run{};
};

} // namespace tools
