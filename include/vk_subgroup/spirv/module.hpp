#pragma once

#include "../core/choose.hpp"
#include "../support/shared_pointer.hpp"
#include "reader.hpp"
#include "specialization.hpp"
#include "summary.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace vksg {

/// A SPIR-V module, read once for any number of builds. It is immutable, cheap to copy, and does not keep the words.
class Module {
public:
    static Result<Module> read(std::span<const std::uint32_t> spirv) {
        if (const auto obstacle = detail::checkHeader(spirv)) return *obstacle;
        Module result;
        if (const auto obstacle = detail::Reader{spirv, *result.summary_}.read()) return *obstacle;
        return result;
    }

    [[nodiscard]] std::span<const EntryPoint> entryPoints() const {
        return {summary_->entryPoints.data(), summary_->entryPoints.size()};
    }

    /// The index in entryPoints() of the one that the request names, or of the only one.
    Result<std::size_t> findEntryPoint(const Request& request) const {
        std::size_t matches = 0;
        std::size_t match = 0;
        for (std::size_t index = 0; index < entryPoints().size(); ++index) {
            const EntryPoint& entry = entryPoints()[index];
            if (!detail::has(request.entryStages(), entry.stage)) continue;
            if (!request.entryName().empty() && request.entryName() != entry.name) continue;
            ++matches;
            match = index;
        }
        if (matches == 1) return match;
        return entryPointError(request, matches);
    }

    /// The request's entry point under the request's constants. Choose for it with that same request.
    Result<Shader> shader(const Request& request) const {
        const Result<std::size_t> index = findEntryPoint(request);
        if (!index) return index.error();
        const std::optional<std::uint32_t> sizeConstant = request.terms().sizeConstant;
        if (const auto obstacle = detail::checkConstants(request.constants(), sizeConstant, summary_->specConstants))
            return *obstacle;

        const detail::EntrySummary& entry = summary_->entries[*index];
        const detail::FunctionSummary& function = summary_->functions[entry.function];
        Shader shader{.stage = entryPoints()[*index].stage,
                      .spirvVersion = summary_->version,
                      .declaredOperations = summary_->declaredOperations,
                      .features = summary_->features,
                      .uses = summary_->uses | function.modeUses};
        shader.uses.set(Use::eMeshShadingNV, entry.isMeshShadingNV);
        const detail::Indices clusters = followCalls(entry.function, shader);

        detail::Values values{summary_->nodes.size()};
        const auto shapeWith = [&](detail::Value size) {
            const auto specialized = [&](std::uint32_t id) {
                return id == sizeConstant ? size : detail::valueOf(request.constants(), id);
            };
            detail::evaluate(summary_->nodes, specialized, values);
            for (const detail::NodeIndex scope : summary_->matrixScopes) {
                // Workgroup scope has the stricter rules, so it stands in for one that cannot be computed.
                shader.uses.set(values[scope] == detail::spv::ScopeSubgroup ? Use::eSubgroupMatrix
                                                                            : Use::eWorkgroupMatrix);
            }
            return Shape{detail::hasWorkgroup(shader.stage) ? workgroup(function, values) : Workgroup{},
                         largestCluster(clusters, values)};
        };
        const Shape shape = shapeWith(std::nullopt);
        shader.workgroup = shape.workgroup;
        shader.clusterSize = shape.clusterSize;
        if (sizeConstant && feedsShape(*sizeConstant)) {
            shader.shapeBySize = shapesBySize([&](SubgroupSize size) { return shapeWith(size.value()); });
        }
        return shader;
    }

    [[nodiscard]] std::optional<SpecConstant> findConstant(std::uint32_t id) const {
        for (const SpecConstant& constant : summary_->specConstants) {
            if (constant.specId == id) return constant;
        }
        return std::nullopt;
    }

private:
    Module() : summary_(std::in_place) {}

    [[nodiscard]] Error entryPointError(const Request& request, std::size_t matches) const {
        Error error = detail::Obstacle{.code = ErrorCode::eAmbiguousEntryPoint,
                                       .problem = "{found} entry points could be meant; the module has {excerpt}",
                                       .remedy = "Name one, with its stage if several share the name",
                                       .found = matches};
        if (matches == 0) {
            error = detail::Obstacle{.code = ErrorCode::eNoSuchEntryPoint,
                                     .vuid = "VUID-VkPipelineShaderStageCreateInfo-pName-00707",
                                     .problem = "There is no entry point {excerpt}",
                                     .remedy = "Name one that it has"};
            error.excerpt.append(request.entryName().empty() ? "for the request" : request.entryName());
            if (request.entryStages() != VK_SHADER_STAGE_ALL) error.excerpt.append(" in that stage");
            error.excerpt.append(entryPoints().empty() ? "; the module has none" : "; the module has ");
        }
        for (const EntryPoint& entry : entryPoints()) {
            if (&entry != entryPoints().data()) error.excerpt.append(", ");
            error.excerpt.append(entry.name + " (");
            error.excerpt.append(detail::nameOfBit(detail::stageNames, entry.stage));
            error.excerpt.append(")");
        }
        return error;
    }

    /// Adds to `shader` what `root` and all that it calls do, and returns their cluster sizes.
    detail::Indices followCalls(std::uint32_t root, Shader& shader) const {
        detail::Indices clusters;
        detail::Indices pending;
        detail::Indices seen{summary_->functions.size()};
        for (pending.append(root); !pending.empty();) {
            const detail::FunctionSummary& function = summary_->functions[pending.back()];
            pending.pop();
            shader.operations |= function.operations;
            shader.uses = shader.uses | function.uses;
            for (std::uint32_t cluster = function.clusters.first; cluster < function.clusters.last; ++cluster)
                clusters.append(summary_->clusters[cluster]);
            for (std::uint32_t call = function.callees.first; call < function.callees.last; ++call) {
                const std::uint32_t callee = summary_->callees[call];
                if (std::exchange(seen[callee], 1U) == 0) pending.append(callee);
            }
        }
        return clusters;
    }

    /// Zeros unless every declaration that counts gives the same size.
    [[nodiscard]] Workgroup workgroup(const detail::FunctionSummary& function, const detail::Values& values) const {
        std::optional<Workgroup> agreed;
        const auto take = [&](const Workgroup& size) { agreed = agreed.value_or(size) == size ? size : Workgroup{}; };
        const auto computed = [&](const detail::WorkgroupNodes& nodes) {
            return Workgroup{narrow(values[nodes[0]]), narrow(values[nodes[1]]), narrow(values[nodes[2]])};
        };
        // The WorkgroupSize built-in beats any execution mode.
        for (const detail::WorkgroupNodes& nodes : summary_->builtInSizes) take(computed(nodes));
        if (agreed) return *agreed;
        if (function.localSize) take(*function.localSize);
        if (function.localSizeId) take(computed(*function.localSizeId));
        return agreed.value_or(Workgroup{});
    }

    static std::uint32_t largestCluster(const detail::Indices& clusters, const detail::Values& values) {
        std::uint32_t largest = 1;
        for (const detail::NodeIndex node : clusters) {
            const std::uint32_t size = narrow(values[node]);
            if (!detail::isPowerOfTwo(size)) return 0;
            if (size > largest) largest = size;
        }
        return largest;
    }

    static std::uint32_t narrow(detail::Value value) {
        return value > UINT32_MAX ? UINT32_MAX : static_cast<std::uint32_t>(value.value_or(0));
    }

    [[nodiscard]] bool feedsShape(std::uint32_t specId) const {
        for (const detail::Node& node : summary_->nodes) {
            if (node.opcode == detail::spv::OpSpecConstant && node.specId == specId) return true;
        }
        return false;
    }

    detail::SharedPointer<detail::ModuleSummary> summary_;
};

/// choose() for the entry point and constants that the request names.
inline Result<Plan> choose(const EnabledCapabilities& caps, const Module& spirv, const Request& request = {}) {
    const Result<Shader> shader = spirv.shader(request);
    if (!shader) return shader.error();
    return choose(caps, *shader, request);
}

} // namespace vksg
