#pragma once

/// Reflects a shader's subgroup-related properties from SPIR-V. This header needs only vulkan_core.h, not Vulkan-Hpp.

#include "core.hpp"

#ifdef VK_SUBGROUP_VERSION
#include "detail/reader/shader_reader.hpp"

#include <memory>

namespace vksg {
namespace detail {

struct StageInputs;
class Emulator;

/// A shared_ptr that is copied where it would be moved, so that an object that was moved from stays usable.
template <class T>
struct Shared : std::shared_ptr<T> {
    Shared() = default;
    template <class Other>
    Shared(const std::shared_ptr<Other>& other) : std::shared_ptr<T>(other) {}
    Shared(const Shared&) = default;
    Shared& operator=(const Shared&) = default;
};

/// A span into a Module that keeps the module alive, so that it is safe to take from a temporary.
template <class T>
class ModuleSpan : public std::span<const T> {
public:
    ModuleSpan(std::span<const T> items, const Shared<const void>& owner) : std::span<const T>(items), owner_(owner) {}

private:
    Shared<const void> owner_;
};

} // namespace detail

/// A parsed SPIR-V module, to build any number of stages from. It owns its words, is immutable, and is cheap to copy.
class Module {
public:
    static Result<Module> read(std::span<const std::uint32_t> spirv) {
        const auto parsed = std::make_shared<detail::ParsedModule>();
        if (const auto violation = detail::Parser{*parsed}.read(spirv)) return *violation;
        return Module{parsed};
    }

    [[nodiscard]] detail::ModuleSpan<std::uint32_t> words() const { return {parsed_->words, parsed_}; }
    [[nodiscard]] detail::ModuleSpan<EntryPoint> entryPoints() const { return {parsed_->entryPoints, parsed_}; }
    /// The module's specialization constants, in the order of their declaration. Several may share an id.
    [[nodiscard]] detail::ModuleSpan<SpecConstant> constants() const { return {parsed_->specConstants, parsed_}; }

    [[nodiscard]] std::optional<SpecConstant> findConstant(std::uint32_t id) const {
        const auto found = std::ranges::find(parsed_->specConstants, id, &SpecConstant::specId);
        return found == parsed_->specConstants.end() ? std::nullopt : std::optional{*found};
    }

    /// The index in entryPoints() of the entry point that the request names, or of the only one if it names none.
    Result<std::size_t> findEntryPoint(const Request& request) const {
        if (const auto mistake = request.mistake()) return *mistake;
        return findEntryPoint(request.entryName(), request.entryStages());
    }

    /// Reflects the entry point that `request` names, specialized with its constants; the result is valid only for
    /// those. Operations, clusters, shared memory and execution modes count only if the entry point reaches them.
    /// Capabilities, extensions, array lengths, cooperative matrices and all else count for the whole module.
    Result<Shader> shader(const Request& request = {}) const {
        if (const auto mistake = request.mistake()) return *mistake;
        std::string name{request.entryName()};
        std::vector<Constant> given{request.constants().begin(), request.constants().end()};
        return resolve(name, request.entryStages(), given);
    }

private:
    friend detail::StageInputs;
    friend detail::Emulator;
    explicit Module(const detail::Shared<const detail::ParsedModule>& parsed) : parsed_(parsed) {}

    /// Reflects the specialized entry point. Also fills in its `name`, and the byte size of subgroup size constants.
    Result<Shader> resolve(std::string& name, VkShaderStageFlags stages, std::vector<Constant>& constants) const {
        const Result<std::size_t> index = findEntryPoint(name, stages);
        if (!index) return index.error();
        name = parsed_->entryPoints[*index].name;
        if (const auto violation = detail::checkSizeConstantsAreFree(constants)) return *violation;
        for (Constant& constant : constants) {
            const std::optional<SpecConstant> first = findConstant(constant.id);
            if (!first && constant.ifAbsent == IfAbsent::eReject) return noSuchConstant(constant.id);
            if (constant.isSize()) constant.bytes = static_cast<std::uint16_t>(first.value_or(SpecConstant{}).bytes);
            for (const SpecConstant& declared : parsed_->specConstants) {
                if (declared.specId != constant.id) continue;
                if (const auto violation = detail::checkConstant(constant, declared)) return *violation;
            }
        }
        return detail::ShaderReader{*parsed_, *index, constants}.read();
    }

    [[nodiscard]] Error noSuchConstant(std::uint32_t id) const {
        std::set<std::uint32_t> ids;
        for (const SpecConstant& constant : parsed_->specConstants) ids.insert(constant.specId);
        std::string list;
        for (const std::uint32_t each : ids) list.append(list.empty() ? "" : ", ").append(std::to_string(each));
        return detail::errorOf({ErrorCode::eNoSuchConstant}, {.id = id},
                               "The shader has no specialization constant {id}; it has {quote}",
                               "Correct the id, or add {ignoreAbsent} if an optimizer removed the constant",
                               list.empty() ? std::string_view{"none"} : list);
    }

    Result<std::size_t> findEntryPoint(std::string_view name, VkShaderStageFlags stages) const {
        const std::vector<EntryPoint>& all = parsed_->entryPoints;
        const auto isMeant = [&](const EntryPoint& entry) {
            return detail::has(stages, entry.stage) && (name.empty() || name == entry.name);
        };
        const auto matches = static_cast<std::size_t>(std::ranges::count_if(all, isMeant));
        if (matches == 1) return static_cast<std::size_t>(std::ranges::find_if(all, isMeant) - all.begin());

        std::string list;
        for (const EntryPoint& entry : all)
            list.append(list.empty() ? "" : ", ").append(entry.name).append(" (").append(stageName(entry.stage)) += ')';
        if (matches > 1) {
            return detail::errorOf({ErrorCode::eAmbiguousEntryPoint}, {.found = matches},
                                   "{found} entry points could be meant; the module has {quote}",
                                   "Name one with {entryPoint}, and {entryStage} if several share the name", list);
        }
        std::string quote{name.empty() ? "to use" : name};
        quote.append(stages == VK_SHADER_STAGE_ALL ? "" : " in that stage").append("; the module has ");
        return detail::errorOf({ErrorCode::eNoSuchEntryPoint, "VUID-VkPipelineShaderStageCreateInfo-pName-00707"},
                               "There is no entry point {quote}", "Name one that it has",
                               quote + (all.empty() ? "none" : list));
    }

    detail::Shared<const detail::ParsedModule> parsed_;
};

/// Reflects the entry point that `request` names, and finds the subgroup flags and required size that meet `request`.
inline Result<Plan> choose(const EnabledCapabilities& caps, const Module& spirv, const Request& request = {}) {
    const Result<Shader> shader = spirv.shader(request);
    return shader ? choose(caps, *shader, request) : shader.error();
}

} // namespace vksg
#endif
