#pragma once

#include "../gpu/stage_state.hpp"
#include "rewrite.hpp"

namespace vksg::detail {

/// Chooses the subgroup size to emulate, and the hardware subgroup size to run it on. The rewritten module is checked
/// against the device like any other module, by reading it and calling choose().
class Emulator {
public:
    /// Calls `buildAt` with each subgroup size that all shaders accept, in the order that the first shader prefers, and
    /// returns the first successful result.
    static auto together(const EnabledCapabilities& caps, std::span<const Pass> passes, auto buildAt)
        -> decltype(buildAt(SubgroupSize{1})) {
        Terms terms = passes[0].request.terms().on(caps.supported);
        for (std::size_t index = 0; index < passes.size(); ++index) {
            const SizeSet accepted = passes[index].request.terms().on(caps.supported).sizes;
            if (!terms.sizes.containsAny(accepted)) return aboutShader(noSizeInCommon(terms.sizes, accepted), index);
            terms.sizes = terms.sizes & accepted;
        }
        Violation firstError;
        for (const SubgroupSize size : sizesToTry(caps.supported, terms)) {
            auto stages = buildAt(size);
            if (stages) return stages;
            if (!firstError) firstError = stages.error();
        }
        return firstError.value_or(Error{});
    }

    /// Plans emulation for a shader that the device cannot run as it is, and puts the rewritten SPIR-V in `inputs`.
    static Result<Plan> emulate(StageInputs& inputs, const Shader& shader, const Terms& terms, const Error& rejection) {
        if (!inputs.spirv || shader.stage != VK_SHADER_STAGE_COMPUTE_BIT) {
            const char* cause = "{quote} Emulation takes only compute shaders, and this is a {name} shader";
            if (!inputs.spirv) cause = "{quote} Emulation needs the SPIR-V, and this builder has only a Shader";
            return errorOf({eCannotEmulate}, {.name = stageName(shader.stage), .workingSizes = rejection.workingSizes},
                           cause, "", rejection.cause());
        }
        Violation firstError;
        for (const SubgroupSize size : sizesToTry(inputs.caps.supported, terms)) {
            Result<Plan> plan = planAsEmulated(inputs.caps, shader, terms, size);
            if (plan) plan = Emulator{inputs, *plan}.run();
            if (plan) return plan;
            if (!firstError) firstError = plan.error();
        }
        Error error = firstError.value_or(rejection);
        error.workingSizes = error.code == eCannotEmulate ? rejection.workingSizes : SizeSet{};
        error.canEmulate = false;
        return error;
    }

private:
    /// Orders the accepted subgroup sizes to emulate: the caller's preferred ones, then the rest by nearness to the
    /// size that the caller gave to clampSize(). If it gave none, sizes that fit in a hardware subgroup come next,
    /// largest first, and then the others, smallest first.
    static std::vector<SubgroupSize> sizesToTry(const Capabilities& device, const Terms& terms) {
        std::vector<SubgroupSize> order;
        SizeSet left = terms.on(device).sizes;
        const auto take = [&](SubgroupSize size) {
            if (left.contains(size)) order.push_back(size);
            left.set(size, false);
        };
        for (const std::uint8_t lanes : terms.preferred) {
            if (const auto size = SubgroupSize::from(lanes)) take(*size);
        }
        const SizeSet splittable = widths(device).empty() ? SizeSet{} : SizeSet::between(1, widths(device).largest());
        while (!left.empty()) {
            if (terms.clampTo) take(left.nearest(*terms.clampTo));
            else take((left & splittable).empty() ? left.smallest() : (left & splittable).largest());
        }
        return order;
    }

    Emulator(StageInputs& inputs, const Plan& plan) : inputs_(inputs), specialized_(inputs), plan_(plan) {
        for (Constant& constant : specialized_.constants) {
            if (constant.isSize()) constant.type = Constant::Type::eBytes, constant.bits = plan.minSize.value();
        }
    }

    /// Tries to rewrite the shader for each hardware subgroup size in turn. Sizes that hold a whole emulated subgroup
    /// are cheapest and come first, ascending. Smaller ones follow, descending to 1, which needs no subgroup support.
    Result<Plan> run() {
        const Result<Shader> shader = specialized_.resolve(VK_SHADER_STAGE_COMPUTE_BIT);
        if (!shader) return shader.error();
        const SizeSet wide = SizeSet::between(plan_.minSize, 128);
        Violation firstError;
        SizeSet left = SizeSet{1} | (plan_.minSize == 1 ? SizeSet{} : widths(inputs_.caps.supported));
        while (!left.empty()) {
            const SubgroupSize width = left.containsAny(wide) ? (left & wide).smallest() : left.largest();
            left.set(width, false);
            const Result<Plan> plan = runOn(width, *shader);
            if (plan) return plan;
            // Skip errors about missing subgroup support, since the last attempt uses no hardware subgroups at all.
            const ErrorCode code = plan.error().code;
            if (!firstError && (left.empty() || code == eCannotEmulate || code == eSharedMemoryTooLarge))
                firstError = plan.error();
        }
        return firstError.value_or(Error{});
    }

    Result<Plan> runOn(SubgroupSize width, const Shader& shader) {
        const EnabledCapabilities& caps = inputs_.caps;
        const emulation::Target target{caps, shader, plan_.minSize.value(), width.value()};
        Request request;
        if (width != 1) {
            // Before the costly rewrite, check with an empty shader that the device can run full subgroups of `width`.
            const Shader empty{
                .spirvVersion = shader.spirvVersion, .workgroup = {target.launched(), 1, 1}, .isComplete = true};
            if (const auto plan = choose(caps, empty, request.requireSize(width).fullSubgroups()); !plan) return plan;
        }

        const Module original = *inputs_.spirv; // NOLINT(bugprone-unchecked-optional-access): emulate() has checked.
        const ParsedModule& parsed = *original.parsed_;
        const std::size_t entry = *original.findEntryPoint(inputs_.entryName, VK_SHADER_STAGE_COMPUTE_BIT);
        const Facts constants = specialize(parsed, specialized_.constants, {});
        const Result<Module> code = emulation::rewrite(parsed, parsed.entries[entry], constants, target);
        if (!code) return code.error();
        StageInputs rewritten = specialized_;
        rewritten.spirv = *code;
        const Result<Shader> result = rewritten.resolve(VK_SHADER_STAGE_COMPUTE_BIT);
        if (!result) return result.error();
        const std::uint64_t added = result->sharedMemory - (std::min)(shader.sharedMemory, result->sharedMemory);
        if (result->sharedMemory > target.memoryLimit) {
            return errorOf({eSharedMemoryTooLarge, {}, computeLimitRule.memoryName},
                           {.found = added, .allowed = target.memoryLimit - shader.sharedMemory},
                           "Emulation needs {found} bytes of shared memory, and the shader leaves {allowed} of this "
                           "device's {limit}",
                           "Shrink its shared arrays");
        }
        const Result<Plan> hardware = choose(caps, *result, request);
        if (!hardware) return hardware;

        inputs_ = rewritten;
        Plan plan = plan_;
        plan.requiredSize = hardware->requiredSize;
        plan.allowVarying = hardware->allowVarying;
        plan.requireFull = hardware->requireFull;
        plan.emulation = {width < plan.minSize ? Emulation::Method::eJoin : Emulation::Method::eSplit, width,
                          static_cast<std::uint32_t>(added)};
        return plan;
    }

    StageInputs& inputs_;
    StageInputs specialized_; // A copy of `inputs_` whose subgroup size constants are set to the emulated size.
    Plan plan_;
};

} // namespace vksg::detail
