#pragma once

#include "stage.hpp"

namespace vksg {
namespace detail {

/// A stage whose SPIR-V may be rewritten to emulate a subgroup size. Include <vk_subgroup/emulate.hpp> to use it.
template <class Native>
class EmulatingStage;

/// Whether this stage type lets its SPIR-V be rewritten to emulate a subgroup size, as the types in emulate.hpp do.
template <class Stage>
concept MayEmulate = requires { typename Stage::Emulator; };

/// Builds a stage from a shader and setters such as requireSize(). It copies its inputs, and reports errors in build().
/// Use it as StageBuilder with Vulkan-Hpp, or as c::StageBuilder with the C API.
template <class StageType>
class BasicStageBuilder : public Verbs<BasicStageBuilder<StageType>> {
public:
    using Stage = StageType;

    BasicStageBuilder(const EnabledCapabilities& caps, std::span<const std::uint32_t> spirv,
                      const Request& request = {})
        : BasicStageBuilder(caps, Shader{}, request) {
        Result<Module> read = Module::read(spirv);
        if (read) inputs_.spirv = std::move(*read);
        else this->fail(read.error());
    }

    BasicStageBuilder(const EnabledCapabilities& caps, const Module& spirv, const Request& request = {})
        : BasicStageBuilder(caps, Shader{}, request) {
        inputs_.spirv = spirv;
    }

    /// Takes the specialized shader's properties in place of its SPIR-V. The entry point is "main" unless one is named.
    BasicStageBuilder(const EnabledCapabilities& caps, const Shader& shader, const Request& request = {})
        : Verbs<BasicStageBuilder>(request.terms()),
          inputs_{
              .caps = caps, .description = shader, .constants{request.constants().begin(), request.constants().end()}} {
        this->entryPoint(request.entryName(), request.entryStages());
        this->fail(request.mistake());
    }

    /// Makes a builder from a request that allows emulation. `spirv` is a Module or a span of SPIR-V words.
    BasicStageBuilder(const EnabledCapabilities& caps, const auto& spirv, const EmulatingRequest& request)
        : BasicStageBuilder(caps, spirv, request.request) {
        static_assert(MayEmulate<Stage>, "This request has orEmulate(), so give it to an EmulatingStageBuilder.");
    }

    /// Returns a builder whose build() rewrites a compute shader to emulate an accepted subgroup size, if the device
    /// cannot run one. That builder has another type, whose stages cannot be paired with a shader module of yours.
    [[nodiscard]] auto orEmulate() const {
        return BasicStageBuilder<std::conditional_t<MayEmulate<Stage>, Stage, EmulatingStage<Stage>>>{*this};
    }

    [[nodiscard]] Result<Stage> build() const {
        StageInputs inputs = inputs_;
        const Result<Shader> code = resolve(inputs);
        if (!code) return code.error();
        Result<Plan> plan = choose(inputs.caps, *code, Request{this->terms()});
        if constexpr (MayEmulate<Stage>) {
            if (!plan) plan = Stage::Emulator::emulate(inputs, *code, this->terms(), plan.error());
        }
        if (!plan) return plan.error();
        Stage stage;
        static_cast<PlannedStage&>(stage).state_ =
            std::make_shared<const StageState>(std::move(inputs), this->terms(), code->stage, *plan);
        return stage;
    }

    /// The device's capabilities. With shader() and request(), they are the arguments for functions such as choose().
    [[nodiscard]] EnabledCapabilities capabilities() const { return inputs_.caps; }
    [[nodiscard]] Request request() const {
        Request request{this->terms()};
        request.entryPoint(inputs_.entryName, this->entryStages());
        for (const Constant& constant : inputs_.constants) request.specialize(constant);
        return request;
    }
    Result<Shader> shader() const {
        StageInputs inputs = inputs_;
        return resolve(inputs);
    }

    /// The SPIR-V module that the builder was given; empty if it was given only the shader's properties.
    [[nodiscard]] std::optional<Module> spirv() const { return inputs_.spirv; }
    [[nodiscard]] std::string entryName() const { return inputs_.entryName; }
    [[nodiscard]] std::vector<Constant> constants() const { return inputs_.constants; }

private:
    friend Verbs<BasicStageBuilder>;
    template <class>
    friend class BasicStageBuilder;

    template <class Native>
    explicit BasicStageBuilder(const BasicStageBuilder<Native>& other)
        : Verbs<BasicStageBuilder>(other.terms()), inputs_(other.inputs_) {
        this->entryPoint(other.inputs_.entryName, other.entryStages());
        this->fail(other.mistake());
    }

    void setEntryName(std::string_view name) { inputs_.entryName = name; }
    void setConstant(const Constant& constant) { inputs_.set(constant); }

    Result<Shader> resolve(StageInputs& inputs) const {
        if (const auto mistake = this->mistake()) return *mistake;
        return inputs.resolve(this->entryStages());
    }

    StageInputs inputs_;
};

} // namespace detail

/// Builds a shader stage from each builder in a container, all at one and the same subgroup size. If the device has no
/// size that suits them all and the builders allow emulation, a common size is emulated.
template <class Builders, class Builder = std::iter_value_t<decltype(std::declval<const Builders&>().begin())>>
Result<std::vector<typename Builder::Stage>> buildTogether(const Builders& builders) {
    using Stages = std::vector<typename Builder::Stage>;
    const auto buildAt = [&](SubgroupSize size) -> Result<Stages> {
        Stages stages;
        for (Builder builder : builders) {
            auto stage = builder.requireSize(size).build();
            if (!stage) return detail::aboutShader(stage.error(), stages.size());
            stages.push_back(std::move(*stage));
        }
        return stages;
    };
    if (builders.begin() == builders.end()) return Stages{};
    std::vector<Pass> passes;
    for (const Builder& builder : builders) {
        const Result<Shader> shader = builder.shader();
        if (!shader) return detail::aboutShader(shader.error(), passes.size());
        passes.push_back({*shader, Request{builder.terms()}});
    }
    const EnabledCapabilities caps = builders.begin()->capabilities();
    const Result<SubgroupSize> size = commonSize(caps, passes);
    if (size) return buildAt(*size);
    if constexpr (detail::MayEmulate<typename Builder::Stage>)
        return Builder::Stage::Emulator::together(caps, passes, buildAt);
    else return size.error();
}

template <class Stage>
Result<std::vector<Stage>> buildTogether(std::initializer_list<detail::BasicStageBuilder<Stage>> builders) {
    return buildTogether(std::span{builders});
}

} // namespace vksg
