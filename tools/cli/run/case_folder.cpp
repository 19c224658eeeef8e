// Writes the folder of `run --save`: recorded dispatches' shaders and buffers, and a TOML manifest that lists them.

#include "cli/run/cases.hpp"
#include "report/json.hpp"
#include "report/sizes_text.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <vk_subgroup/spirv.hpp>

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <filesystem>
#include <set>

namespace tools::runner {
namespace {

/// Quotes text as a TOML string. JSON's quoting is valid TOML, provided that non-ASCII stays raw and DEL is escaped.
std::string stringOf(std::string_view text) {
    std::string quoted;
    for (const char letter : Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
        quoted += letter == '\x7F' ? "\\u007F" : std::string{letter};
    return quoted;
}

/// Makes a TOML comment. Comments have no escapes, so every byte that is not printable ASCII becomes '?'.
std::string commentOf(std::string text) {
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return "# " + text + '\n';
}

/// Turns text into a name that is valid as a TOML key, as a file's name on any system, and as a C++ identifier.
std::string identifierOf(std::string_view text) {
    std::string name;
    for (const char letter : text.substr(0, 48)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) name += letter;
        else if (!name.empty() && !name.ends_with('_')) name += '_';
    }
    if (name.ends_with('_')) name.pop_back();
    if (name.empty()) return "shader";
    return name.front() <= '9' ? "shader_" + name : name;
}

std::string constantText(std::uint64_t bits, const vksg::SpecConstant& type) {
    using enum vksg::SpecConstant::Kind;
    if (type.kind == eBool) return bits == 0 ? "false" : "true";
    if (type.kind == eInteger && (type.isSigned || type.bytes < 8))
        return scalarText(bits, {type.isSigned ? ScalarType::Kind::eSigned : ScalarType::Kind::eUnsigned, type.bytes});
    return fmt::format("\"{:#x}\"", bits);
}

/// Formats a manifest entry's specialization constants. Ids that the shader lacks are omitted, as they would be errors.
std::string constantsText(const Case& saved) {
    std::vector<std::uint32_t> words(saved.spirv->size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), saved.spirv->data(), words.size() * sizeof(std::uint32_t));
    const vksg::Result<vksg::Module> module = vksg::Module::read(words);
    std::vector<std::string> pairs;
    for (const auto& [id, bits] : saved.capture.constants) {
        if (const auto type = module ? module->findConstant(id) : std::nullopt)
            pairs.push_back(fmt::format("{} = {}", id, constantText(bits, *type)));
    }
    return pairs.empty() ? "" : fmt::format("spec = {{ {} }}\n", fmt::join(pairs, ", "));
}

/// Formats the manifest line that names, as the reference, a subgroup size at which the program passed. Returns "" if
/// the program passed at no size, or ran at several sizes and passed at all of them.
std::string referenceText(const Case& saved) {
    const vksg::SizeSet claimed = saved.capture.widths;
    const vksg::SizeSet passed = saved.passedWidths & claimed;
    if (passed.empty() || (passed == claimed && claimed.hasSeveral())) return "";
    return fmt::format("verify.reference = {}\n", passed.nearest(32).value());
}

/// Builds the manifest of `run --save`, with an entry for each saved dispatch, and collects the files that it names.
class CaseManifest {
public:
    void add(const Case& saved) {
        const vksg::driver::Capture& capture = saved.capture;
        const std::string name = newName(identifierOf(capture.name) + '_' + identifierOf(saved.devices.front()));
        text += '\n' + commentOf(fmt::format("{} on {}", capture.name, fmt::join(saved.devices, ", ")));
        if (!saved.faults.empty()) text += commentOf(fmt::format("It had {}", fmt::join(saved.faults, ", ")));
        text += fmt::format("[shaders.{}]\nfile = \"{}\"\nentry = {}\nsize = \"{}\"\n", name, moduleOf(saved),
                            stringOf(capture.entry), sizesText(capture.widths));
        if (capture.full) text += "full = true\n";
        text += constantsText(saved) + referenceText(saved);
        if (capture.mayBeShort) text += "verify.short = true\n";
        text += fmt::format("verify.groups = [{}]\n", fmt::join(capture.groups, ", "));
        for (const std::string& flag : capture.flags) text += fmt::format("verify.{} = true\n", flag);
        if (capture.stepLimit != 0)
            text += fmt::format("verify.max-steps = {}\n", std::min<std::uint64_t>(capture.stepLimit, INT64_MAX));
        if (!saved.allowed.empty())
            text += fmt::format("verify.allow = [{}]\n", fmt::join(mapped<std::string>(saved.allowed, stringOf), ", "));
        for (std::size_t index = 0; index < capture.inputs.size(); ++index)
            addInput(name, capture.inputs[index], saved.files[index]);
    }

    std::string text = commentOf("Dispatches that `vk-subgroup run --save` saw. Check them with `verify --manifest`.");
    std::map<std::string, Blob> files;

private:
    /// An input file below this many bytes is not shared between manifest entries, so it can be edited by itself.
    static constexpr std::size_t smallFile = 4096;

    void addInput(const std::string& entry, const vksg::driver::Input& input, const Blob& file) {
        const bool isInTable = !input.name.empty();
        const std::string fileName = fmt::format("{}.{}.bin", entry, isInTable ? input.name : "push");
        text += fmt::format(
            "verify.{}{} = \"{}{}\"\n", input.key, isInTable ? '.' + stringOf(input.name) : "", input.text,
            file ? fileOf(file->size() < smallFile ? std::make_shared<std::string>(*file) : file, fileName) : "");
    }

    /// Adds a dispatch's SPIR-V file and returns its name. The name omits the device, as devices may share the file.
    std::string moduleOf(const Case& saved) {
        const bool isNew = !nameOfFile_.contains(saved.spirv);
        return fileOf(saved.spirv, isNew ? newName(identifierOf(saved.capture.name)) + ".spv" : "");
    }

    /// Makes a name unique by appending a number. Names are compared ignoring case, as some file systems do.
    std::string newName(const std::string& wanted) {
        std::string name = wanted;
        for (std::size_t& copies = copiesOfName_[upperCase(wanted)]; !names_.insert(upperCase(name)).second;)
            name = fmt::format("{}_{}", wanted, ++copies + 1);
        return name;
    }

    /// Adds a file to save as `wanted`, and returns its name, or the earlier name if these bytes were already added.
    std::string fileOf(const Blob& bytes, const std::string& wanted) {
        const auto [known, isNew] = nameOfFile_.emplace(bytes, wanted);
        if (isNew) files[wanted] = bytes;
        return known->second;
    }

    std::set<std::string> names_;
    std::map<std::string, std::size_t> copiesOfName_;
    std::map<Blob, std::string> nameOfFile_;
};

} // namespace

void prepareFolder(const std::string& folder) {
    try {
        std::filesystem::create_directories(folder);
        vksg::driver::checked(access(folder.c_str(), W_OK | X_OK));
        if (!std::filesystem::is_empty(folder))
            throw BadInput{"--save " + folder, "This folder is not empty, and nothing is overwritten. Name a new one."};
    } catch (const std::system_error& error) {
        throw BadInput{"--save " + folder, "No folder can be written there: " + error.code().message() + "."};
    }
}

Saved writeFolder(const std::string& folder, const Cases& cases) {
    const std::vector<Case> all = cases.all();
    Saved saved{.entries = all.size(), .leftOut = cases.leftOut()};
    if (all.empty()) return saved;
    CaseManifest manifest;
    for (const std::string& sentence : saved.leftOut) manifest.text += commentOf(sentence);
    for (const Case& one : all) manifest.add(one);
    saved.manifest = std::filesystem::path{folder} / "shaders.toml";

    std::vector<std::filesystem::path> created;
    const auto writeNew = [&](const std::filesystem::path& path, const std::string& bytes) {
        std::error_code ignored;
        if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
            throw BadInput{path.string(), "File exists."};
        writeFile(path, bytes);
        created.push_back(path);
    };
    try {
        for (const auto& [name, bytes] : manifest.files) writeNew(std::filesystem::path{folder} / name, *bytes);
        writeNew(saved.manifest, manifest.text);
    } catch (const BadInput& error) {
        for (const std::filesystem::path& path : created) unlink(path.c_str());
        throw BadInput{"Nothing was saved", error.what()};
    }
    return saved;
}

} // namespace tools::runner
