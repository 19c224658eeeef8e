#pragma once

#include "../core/choose.hpp"
#include "../core/common_size.hpp"
#include "../spirv/module.hpp"
#include "hpp.hpp"
#include "recipe.hpp"
#include "stage.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace vksg {

/// From a shader and the verbs of a Request to a Stage. It copies all that it is given, and reports errors in build().
class StageBuilder : public detail::SizeVerbs<StageBuilder> {
public:
    StageBuilder(const EnabledCapabilities& caps, std::span<const std::uint32_t> spirv, const Request& request = {})
        : StageBuilder(caps, Shader{}, request) {
        const Result<Module> read = Module::read(spirv);
        if (read) recipe_.spirv = *read;
        else error_ = read.error();
    }

    StageBuilder(const EnabledCapabilities& caps, const Module& spirv, const Request& request = {})
        : StageBuilder(caps, Shader{}, request) {
        recipe_.spirv = spirv;
    }

    /// `shader` describes the code after specialization. Its entry point is "main" unless entryPoint() says otherwise.
    StageBuilder(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {})
        : SizeVerbs(request.terms()), recipe_{.caps = caps,
                                              .described = shader,
                                              .entryName = std::string{request.entryName()},
                                              .entryStages = request.entryStages()} {
        specialize(request.constants());
    }

    /// Needed when a module has several entry points; `stages` tells apart those of one name.
    StageBuilder& entryPoint(std::string_view name, vk::ShaderStageFlags stages = vk::ShaderStageFlagBits::eAll) {
        recipe_.entryName = name;
        recipe_.entryStages = static_cast<VkShaderStageFlags>(stages);
        return *this;
    }

    /// Sets one specialization constant, replacing an earlier value. Its type must be as wide as the shader's.
    template <class Value>
        requires std::is_arithmetic_v<Value>
    StageBuilder& specialize(std::uint32_t id, Value value) {
        const std::conditional_t<std::same_as<Value, bool>, VkBool32, Value> stored{value};
        recipe_.constants.set(id, &stored, sizeof stored);
        return *this;
    }

    /// Sets all of these constants. Takes a vk::SpecializationInfo too.
    StageBuilder& specialize(const VkSpecializationInfo& constants) {
        if (const auto obstacle = detail::checkEntries(constants)) error_ = error_.value_or(*obstacle);
        else recipe_.constants.setAll(constants);
        return *this;
    }

    Result<Stage> build() const {
        const Result<Shader> code = shader();
        if (!code) return code.error();
        const Result<Plan> plan = choose(capabilities(), *code, request());
        if (!plan) return plan.error();
        return Stage{
            detail::SharedPointer<const detail::StageState>{std::in_place, recipe_, terms(), code->stage, *plan}};
    }

    /// The three inputs of choose(), for use with the other functions of core. request() refers to this builder.
    [[nodiscard]] const EnabledCapabilities& capabilities() const { return recipe_.caps; }
    [[nodiscard]] Request request() const& { return recipe_.request(terms()); }
    Result<Shader> shader() const {
        if (error_) return *error_;
        return recipe_.shader(terms());
    }

private:
    detail::Recipe recipe_;
    std::optional<Error> error_;
};

/// Builds stages for one device that all run at one exact size; see commonSize(). Takes any container of builders.
/// `Stages` is a parameter so that only a caller pays for compiling it.
template <class Builders = std::initializer_list<StageBuilder>, class Stages = std::vector<Stage>>
Result<Stages> buildTogether(const Builders& builders) {
    const auto blame = [](Error error, std::size_t index) {
        error.shaderIndex = index;
        return error;
    };
    Stages stages;
    if (builders.begin() == builders.end()) return stages;
    detail::SmallVector<Pass, 4> passes;
    for (const StageBuilder& builder : builders) {
        const Result<Shader> shader = builder.shader();
        if (!shader) return blame(shader.error(), passes.size());
        passes.append(Pass{*shader, builder.request()});
    }
    const Result<SubgroupSize> size = commonSize(builders.begin()->capabilities(), {passes.begin(), passes.size()});
    if (!size) return size.error();
    for (StageBuilder builder : builders) {
        const Result<Stage> stage = builder.requireSize(*size).build();
        if (!stage) return blame(stage.error(), stages.size());
        stages.push_back(*stage);
    }
    return stages;
}

} // namespace vksg
