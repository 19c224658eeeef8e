#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Describes a subcommand and its options as plain data, so that only main.cpp depends on the command-line parser.
namespace tools {

/// The program's exit code.
enum class Exit { ePassed = 0, eFailed = 1, eNoAnswer = 2 };

constexpr Exit passedIf(bool passed) { return passed ? Exit::ePassed : Exit::eFailed; }

struct Option {
    /// The variable that receives an option's unparsed value: for a flag, a single option or a repeatable option.
    using Target = std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*>;

    /// The type of TOML value that a manifest must give for an option.
    enum class Form {
        eNumbers,      ///< The manifest gives whole numbers or strings.
        eText,         ///< The manifest gives strings.
        ePairs,        ///< The manifest gives a table, whose entries become NAME=VALUE arguments.
        eNamesOrPairs, ///< The manifest gives a table of NAME=VALUE entries, or a list of names.
    };

    std::string name;
    std::string value; ///< The placeholder for the value in --help, such as "FILE". Empty for a flag.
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
    std::vector<std::string>* target = nullptr; ///< The list that receives the arguments; null if there are none.
};

struct Command {
    std::string name;
    std::string help;
    Operands operands{};
    std::vector<Option> options{};
    std::string footer{};
    /// Runs the command, and keeps alive the variables that its options write to. An exception gives exit code 2.
    std::function<Exit()> run{};
};

} // namespace tools
