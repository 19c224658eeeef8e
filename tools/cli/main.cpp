#include "cli/commands.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <iostream>
#include <new>
#include <span>

namespace tools {
namespace {

std::vector<Command> allCommands() {
#ifdef HAS_DRIVER
    return {checkCommand(), emulateCommand(), verifyCommand(), runCommand(), infoCommand(), probeCommand()};
#else
    return {checkCommand(), emulateCommand(), verifyCommand(), infoCommand(), probeCommand()};
#endif
}

void addOption(CLI::App& parser, const Option& option, bool& flag) { parser.add_flag(option.name, flag, option.help); }

/// Adds an option that takes exactly one value at each use, so that a positional argument may follow it.
void addOption(CLI::App& parser, const Option& option, auto& text) {
    parser.add_option(option.name, text, option.help)->option_text(option.value)->allow_extra_args(false);
}

void addCommand(CLI::App& app, const Command& command) {
    CLI::App& parser = *app.add_subcommand(command.name, command.help)->footer(command.footer);
    if (const auto& [name, help, target] = command.operands; target != nullptr)
        parser.add_option(name, *target, help)->option_text("...");
    for (const Option& option : command.options)
        std::visit([&](auto* target) { addOption(parser, option, *target); }, option.target);
}

Exit run(std::span<char*> words) {
    CLI::App app{"Which subgroup sizes a Vulkan shader is right at, and which GPUs give them.", "vk-subgroup"};
    app.set_version_flag("--version", "vk-subgroup " PROGRAM_VERSION);
    app.require_subcommand(0, 1);
    const std::vector<Command> commands = allCommands();
    for (const Command& command : commands) addCommand(app, command);

    // Arguments after "--" may belong to another program, so hide them from CLI11, which would split one like [a,b].
    const auto dashes = std::ranges::find(words, std::string_view{"--"}, [](char* w) { return std::string_view{w}; });
    try {
        app.parse(static_cast<int>(dashes - words.begin()), words.data());
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Exit::ePassed;
    } catch (const CLI::ArgumentMismatch& error) {
        const std::string_view text = error.what(); // CLI11's message begins with the option's name and a colon.
        throw BadInput{text.substr(0, text.find(':')), "This option takes exactly one value. See --help."};
    } catch (const CLI::ParseError& error) {
        throw std::runtime_error(error.what() + std::string{". See --help."});
    }
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        names.push_back(command.name);
        if (!app.got_subcommand(command.name)) continue;
        if (dashes == words.end()) return command.run();
        if (command.operands.target == nullptr) throw BadInput{command.name, "This command takes nothing after --."};
        command.operands.target->insert(command.operands.target->end(), dashes + 1, words.end());
        return command.run();
    }
    throw BadInput{"No command", "Name " + join(names, " or ") + ", or see --help."};
}

} // namespace
} // namespace tools

int main(int argc, char** argv) {
    try {
        const tools::Exit exit = tools::run({argv, static_cast<std::size_t>(argc)});
        if (!std::cout.flush()) throw tools::BadInput{"Standard output", "It cannot be written."};
        return static_cast<int>(exit);
    } catch (const std::bad_alloc&) {
        tools::printProblem("There is not enough memory.");
    } catch (const std::logic_error& error) {
        tools::printProblem(std::string{"This is a bug in vk-subgroup. Please report it: "} + error.what());
    } catch (const std::exception& error) {
        tools::printProblem(error.what());
    }
    return static_cast<int>(tools::Exit::eNoAnswer);
}
