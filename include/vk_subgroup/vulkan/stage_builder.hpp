#pragma once

#include "stage.hpp"

namespace vksg {
namespace detail {

/// Builds a stage from a shader and the verbs. It copies all that it is given, and reports any error in build().
/// Use it as StageBuilder with Vulkan-Hpp, or as c::StageBuilder with the C API.
template <class StageType>
class BasicStageBuilder : public Verbs<BasicStageBuilder<StageType>> {
public:
    using Stage = StageType;

    BasicStageBuilder(const EnabledCapabilities& caps, std::span<const std::uint32_t> spirv,
                      const Request& request = {})
        : BasicStageBuilder(caps, Shader{}, request) {
        Result<Module> read = Module::read(spirv);
        if (read) recipe_.spirv = std::move(*read);
        else this->fail(read.error());
    }

    BasicStageBuilder(const EnabledCapabilities& caps, const Module& spirv, const Request& request = {})
        : BasicStageBuilder(caps, Shader{}, request) {
        recipe_.spirv = spirv;
    }

    /// Takes a description of the specialized code in place of SPIR-V. The entry point is "main" unless one is named.
    BasicStageBuilder(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {})
        : Verbs<BasicStageBuilder>(request.terms()),
          recipe_{
              .caps = caps, .described = shader, .constants{request.constants().begin(), request.constants().end()}} {
        this->entryPoint(request.entryName(), request.entryStages());
        this->fail(request.mistake());
    }

    Result<Stage> build() const {
        Recipe recipe = recipe_;
        const Result<Shader> code = resolve(recipe);
        if (!code) return code.error();
        const Result<Plan> plan = choose(recipe.caps, *code, Request{this->terms()});
        if (!plan) return plan.error();
        Stage stage;
        stage.state_ = std::make_shared<const StageState>(std::move(recipe), this->terms(), code->stage, *plan);
        return stage;
    }

    /// capabilities(), request() and shader() give the three arguments of choose() and the other functions of core.hpp.
    [[nodiscard]] EnabledCapabilities capabilities() const { return recipe_.caps; }
    [[nodiscard]] Request request() const {
        Request request{this->terms()};
        request.entryPoint(recipe_.entryName, this->entryStages());
        for (const Constant& constant : recipe_.constants) request.specialize(constant);
        return request;
    }
    Result<Shader> shader() const {
        Recipe recipe = recipe_;
        return resolve(recipe);
    }

    /// The module that the builder was given; empty if it was made from a Shader.
    [[nodiscard]] std::optional<Module> spirv() const { return recipe_.spirv; }
    [[nodiscard]] std::string entryName() const { return recipe_.entryName; }
    [[nodiscard]] std::vector<Constant> constants() const { return recipe_.constants; }

private:
    friend Verbs<BasicStageBuilder>;
    void setEntryName(std::string_view name) { recipe_.entryName = name; }
    void setConstant(const Constant& constant) { recipe_.set(constant); }

    Result<Shader> resolve(Recipe& recipe) const {
        if (const auto mistake = this->mistake()) return *mistake;
        return recipe.resolve(this->entryStages());
    }

    Recipe recipe_;
};

} // namespace detail

namespace c {
using StageBuilder = detail::BasicStageBuilder<Stage>;
} // namespace c

/// Builds a stage from each builder in a container, all at the one exact size that commonSize() picks.
template <class Builders, class Builder = std::iter_value_t<decltype(std::declval<const Builders&>().begin())>>
Result<std::vector<typename Builder::Stage>> buildTogether(const Builders& builders) {
    const auto blame = [](Error error, std::size_t index) {
        error.shaderIndex = index;
        return error;
    };
    std::vector<typename Builder::Stage> stages;
    if (builders.begin() == builders.end()) return stages;
    std::vector<Pass> passes;
    for (const Builder& builder : builders) {
        const Result<Shader> shader = builder.shader();
        if (!shader) return blame(shader.error(), passes.size());
        passes.push_back({*shader, Request{builder.terms()}});
    }
    const Result<SubgroupSize> size = commonSize(builders.begin()->capabilities(), passes);
    if (!size) return size.error();
    for (Builder builder : builders) {
        auto stage = builder.requireSize(*size).build();
        if (!stage) return blame(stage.error(), stages.size());
        stages.push_back(std::move(*stage));
    }
    return stages;
}

template <class Stage>
Result<std::vector<Stage>> buildTogether(std::initializer_list<detail::BasicStageBuilder<Stage>> builders) {
    return buildTogether(std::span{builders});
}

} // namespace vksg
