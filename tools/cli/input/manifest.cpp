#include "cli/input/manifest.hpp"

#include "cli/input/fleet_options.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

namespace tools {
namespace {

namespace fs = std::filesystem;

using TableEntry = std::pair<std::string, const toml::node*>;

/// Returns a table's entries in the order of the file, since toml::table sorts them by key.
std::vector<TableEntry> entriesOf(const toml::table& table) {
    std::vector<TableEntry> entries;
    for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
    std::ranges::sort(entries, {}, [](const TableEntry& entry) {
        const toml::source_position start = entry.second->source().begin;
        return std::tuple{start.line, start.column, std::string_view{entry.first}};
    });
    return entries;
}

/// Returns a TOML string, number or Boolean as command-line text, or nothing for any other type.
std::optional<std::string> scalarText(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    if (const auto* number = node.as_floating_point()) return floatText(number->get());
    return std::nullopt;
}

std::vector<const toml::node*> itemsOf(const toml::node& node) {
    if (!node.is_array()) return {&node};
    return mapped<const toml::node*>(*node.as_array(), [](const toml::node& item) { return &item; });
}

std::string withCommas(const std::vector<std::string>& texts) { return fmt::to_string(fmt::join(texts, ",")); }

/// Reads a TOML file that lists shaders, passing each key's value to the command-line option of the same name.
class Reader {
public:
    Reader(const std::string& path, const std::optional<std::string>& shaderFolder)
        : path_(path), folder_(fs::path{path}.parent_path()), shaderFolder_(shaderFolder.value_or(folder_.string())) {}

    Manifest read() && {
        const toml::table file = parse();
        manifest_.fleet.folder = folder_;
        const std::vector<Option> options = fleetOptions(manifest_.fleet);
        for (const auto& [key, node] : entriesOf(file)) {
            if (key == "shaders") {
                expect(node->is_table(), *node, key, "a table");
                for (const auto& [name, shader] : entriesOf(*node->as_table())) readShader(name, *shader);
                continue;
            }
            assign(options, key, *node, {"shaders"});
            expect(key != "devices" || !manifest_.fleet.devices.empty(), *node, key, "a list of one device or more");
            atLineOf(*node, [&] { validate(manifest_.fleet); });
        }
        if (manifest_.shaders.empty())
            throw BadInput{
                path_, "The manifest names no shader. Add a table such as [shaders.scan], with file = \"scan.spv\"."};
        linkFallbacks();
        return std::move(manifest_);
    }

private:
    [[nodiscard]] toml::table parse() const {
        try {
            return toml::parse(readFile(path_));
        } catch (const toml::parse_error& error) {
            throw BadInput{path_ + ':' + std::to_string(error.source().begin.line),
                           std::string{error.description()} + ". A manifest is TOML in UTF-8."};
        }
    }

    [[nodiscard]] std::string placeOf(const toml::node& node) const {
        return path_ + ':' + std::to_string(node.source().begin.line);
    }

    void expect(bool holds, const toml::node& node, const std::string& key, std::string_view kind) const {
        if (!holds) throw BadInput{placeOf(node), '"' + key + "\" must be " + std::string{kind} + '.'};
    }

    void atLineOf(const toml::node& node, const auto& check) const {
        try {
            check();
        } catch (const BadInput& error) {
            throw BadInput{placeOf(node), error.what()};
        }
    }

    [[nodiscard]] std::string stringOf(const toml::node& node, const std::string& key) const {
        expect(node.is_string(), node, key, "a string, in quotes");
        return node.as_string()->get();
    }

    /// Flattens a TOML table to NAME=VALUE strings. Dotted names such as light.count, which TOML nests, are rejoined.
    [[nodiscard]] std::vector<std::string> pairsOf(const toml::node& table, const std::string& key) const {
        expect(table.is_table(), table, key, "a table, such as { 0 = 64 }");
        std::vector<std::string> pairs;
        std::vector<TableEntry> entries = entriesOf(*table.as_table());
        for (std::size_t index = 0; index < entries.size(); ++index) {
            const auto [name, node] = entries[index];
            if (const auto* inner = node->as_table(); inner != nullptr && !inner->empty()) {
                for (const auto& [part, value] : entriesOf(*inner))
                    entries.emplace_back(std::string{name}.append(".").append(part), value);
                continue;
            }
            std::vector<std::string> values;
            for (const toml::node* item : itemsOf(*node)) {
                const std::optional<std::string> text = scalarText(*item);
                expect(text.has_value(), *item, name, "a number, a string, true or false");
                values.push_back(text.value_or(""));
            }
            pairs.push_back(name + '=' + withCommas(values));
        }
        return pairs;
    }

    [[nodiscard]] std::vector<std::string> textsOf(const Option& option, const std::string& key,
                                                   const toml::node& node) const {
        if (option.form == Option::Form::ePairs || (option.form == Option::Form::eNamesOrPairs && node.is_table()))
            return pairsOf(node, key);
        const bool isText = option.form == Option::Form::eText;
        if (isText && std::holds_alternative<std::optional<std::string>*>(option.target)) return {stringOf(node, key)};
        std::vector<std::string> texts;
        for (const toml::node* item : itemsOf(node)) {
            expect(isText || item->is_integer() || item->is_string(), *item, key,
                   "a whole number or a string, or a list of them");
            texts.push_back(isText ? stringOf(*item, key) : scalarText(*item).value_or(""));
        }
        return texts;
    }

    void assign(const std::vector<Option>& options, const std::string& key, const toml::node& node,
                std::vector<std::string_view> otherKeys) const {
        const auto option = std::ranges::find(options, "--" + key, &Option::name);
        if (option == options.end()) {
            for (const Option& known : options) otherKeys.push_back(std::string_view{known.name}.substr(2));
            throw BadInput{placeOf(node),
                           "There is no key \"" + key + "\" here. The keys are " + join(otherKeys, " and ") + '.'};
        }
        if (bool* const* flag = std::get_if<bool*>(&option->target)) {
            expect(node.is_boolean(), node, key, "true or false, without quotes");
            **flag = node.as_boolean()->get();
        } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&option->target)) {
            **list = textsOf(*option, key, node);
        } else {
            *std::get<std::optional<std::string>*>(option->target) = withCommas(textsOf(*option, key, node));
        }
    }

    void readVerify(const toml::node& node, ManifestShader& shader) const {
        expect(node.is_table() || node.is_boolean(), node, "verify", "a table, or false");
        shader.verify = node.is_table() || node.as_boolean()->get();
        if (!node.is_table()) return;
        for (const auto& [key, value] : entriesOf(*node.as_table()))
            assign(verifyOptions(shader.options), key, *value, {});
    }

    void readShader(const std::string& name, const toml::node& table) {
        expect(table.is_table(), table, name, "a table with a file, as in [shaders.scan]");
        ManifestShader shader{name, placeOf(table)};
        shader.options.folder = folder_;
        const std::vector<Option> options =
            joinOptions({claimOptions(shader.options.claim), pipelineOptions(shader.options.claim)});
        for (const auto& [key, node] : entriesOf(*table.as_table())) {
            if (key == "file") {
                expect(!stringOf(*node, key).empty(), *node, key, "the path of a SPIR-V file");
                shader.file = (shaderFolder_ / stringOf(*node, key)).string();
            } else if (key == "fallback") {
                fallbacks_[manifest_.shaders.size()] = {stringOf(*node, key), node};
            } else if (key == "except") {
                for (const toml::node* item : itemsOf(*node)) shader.except.push_back(stringOf(*item, key));
                shader.placeOfExcept = placeOf(*node);
            } else if (key == "verify") {
                readVerify(*node, shader);
            } else {
                assign(options, key, *node, {"file", "fallback", "except", "verify"});
                atLineOf(*node, [&] { parseClaim(shader.options.claim); });
            }
        }
        if (shader.file.empty()) throw BadInput{shader.place, "The shader \"" + name + R"(" has no "file".)"};
        manifest_.shaders.push_back(std::move(shader));
    }

    void linkFallbacks() {
        std::vector<ManifestShader>& shaders = manifest_.shaders;
        std::map<std::string_view, std::size_t> places;
        for (const ManifestShader& shader : shaders) places.emplace(shader.name, places.size());
        for (const auto& [index, entry] : fallbacks_) {
            const auto& [name, node] = entry;
            const auto found = places.find(name);
            if (found == places.end())
                throw BadInput{placeOf(*node), "The manifest has no shader \"" + name + "\" to fall back to."};
            for (std::optional next = found->second; next; next = shaders[*next].fallback)
                if (*next == index)
                    throw BadInput{placeOf(*node), "This fallback leads back to \"" + shaders[index].name + "\"."};
            shaders[index].fallback = found->second;
        }
    }

    const std::string& path_;
    fs::path folder_;
    fs::path shaderFolder_;
    Manifest manifest_;
    std::map<std::size_t, TableEntry> fallbacks_; // The name of each shader's fallback shader, by shader index.
};

bool isGiven(const Option& option) {
    return std::visit([]<class Value>(const Value* value) { return *value != Value{}; }, option.target);
}

} // namespace

std::vector<Option> manifestOptions(ManifestOptions& options) {
    return {{"--manifest", "FILE", "Take the shaders and their options from this TOML file", &options.path},
            {"--shader-folder", "FOLDER", "Where the manifest's shaders are, if not beside it", &options.shaderFolder}};
}

void refuseGiven(const std::vector<Option>& options, std::string_view reason) {
    if (const auto given = std::ranges::find_if(options, isGiven); given != options.end())
        throw BadInput{given->name, reason};
}

void refuseBesideManifest(const std::vector<std::string>& shaders, const std::vector<Option>& options) {
    if (!shaders.empty()) throw BadInput{shaders[0], "Give either shaders or --manifest, not both."};
    refuseGiven(options, "With --manifest, this belongs in the manifest, as a key of each shader.");
}

Manifest readManifest(const std::string& path, const std::optional<std::string>& shaderFolder) {
    return Reader{path, shaderFolder}.read();
}

} // namespace tools
