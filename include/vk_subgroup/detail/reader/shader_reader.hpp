#pragma once

#include "../../core/result.hpp"
#include "../rules/workgroup_rules.hpp"
#include "live_code.hpp"

namespace vksg::detail {

/// Recomputes a module's constants and types under `constants`. `size` is the subgroup size for any sizeConstant().
inline Facts specialize(const ParsedModule& parsed, Constants constants, Value size) {
    Facts facts{&parsed.defaults};
    for (const Instruction instruction : parsed.specializable) {
        const std::optional<std::uint32_t> specId = facts[instruction[2]].decorations.specId;
        const Constant* given = specId ? findConstant(constants, *specId) : nullptr;
        if (definesType(instruction)) facts.defineType(instruction);
        else if (given == nullptr) facts.defineConstant(instruction);
        else facts.defineConstant(instruction, given->isSize() ? size : given->bits);
    }
    return facts;
}

/// Makes the Shader of one entry point. The constants must already have been checked against the module.
class ShaderReader {
public:
    ShaderReader(const ParsedModule& parsed, std::size_t index, Constants constants)
        : parsed_(parsed), entry_(parsed.entries[index][2]), constants_(constants), shader_(parsed.common) {
        shader_.stage = parsed.entryPoints[index].stage;
        shader_.origin = originOf(parsed.entryPoints[index].name, constants);
        shader_.uses.set(Use::eMeshShadingNV,
                         isOneOf(parsed.entries[index][1], ExecutionModelTaskNV, ExecutionModelMeshNV));
        for (const Instruction mode : modes()) shader_.uses = shader_.uses | usesOfMode(mode[2]);
        followCalls(parsed, entry_, [this](const Function& function, std::vector<Id>& callees) {
            shader_.operations |= function.operations;
            shader_.uses = shader_.uses | function.uses;
            sharedVariables_.insert(function.sharedVariables.begin(), function.sharedVariables.end());
            callees.insert(callees.end(), function.callees.begin(), function.callees.end());
        });
    }

    Result<Shader> read() {
        const bool hasSizeConstant = std::ranges::any_of(constants_, &Constant::isSize);
        const Facts facts = specialize(parsed_, constants_, {});
        const Result<Axes> axes = workgroup(facts);
        for (std::size_t axis = 0; axes && axis < 3; ++axis) shader_.workgroupConstants[axis] = (*axes)[axis].specId;
        // With sizeConstant(), the default values may leave the workgroup undefined, since a real size replaces them.
        if (!axes && (!hasSizeConstant || !axes.error().vuid.empty())) return axes.error();

        const Shape shape = shapeUnder(facts, {});
        shader_.workgroup = shape.workgroup;
        shader_.clusterSize = shape.clusterSize;
        shader_.sharedMemory = shape.sharedMemory;
        shader_.emptyArray = shape.emptyArray;
        if (hasSizeConstant) {
            shader_.shapeBySize = shapesBySize([this](SubgroupSize size) {
                return shapeUnder(specialize(parsed_, constants_, size.value()), size.value());
            });
        } else if (shape.clusterSize != 1 && shader_.uses.contains(Use::eSubgroupSize)) {
            auto& clusters = shader_.clusterBySize.emplace();
            for (const SubgroupSize size : SizeSet::all()) clusters[size.log2()] = largestCluster(facts, size.value());
        }
        return shader_;
    }

private:
    using Axes = std::array<Number, 3>;

    [[nodiscard]] const Instructions& modes() const { return parsed_.functions.at(entry_).modes; }

    Shape shapeUnder(const Facts& facts, Value size) {
        for (const Id scope : parsed_.matrixScopes) {
            // A scope that cannot be computed is treated as Workgroup scope, which has the stricter rules.
            shader_.uses.set(facts.valueOf(scope) == ScopeSubgroup ? Use::eSubgroupMatrix : Use::eWorkgroupMatrix);
        }
        Shape shape{{}, largestCluster(facts, size), sharedMemory(facts), emptyArray(facts)};
        const Axes axes = workgroup(facts).value_or({});
        for (std::size_t axis = 0; axis < 3; ++axis)
            shape.workgroup[axis] =
                static_cast<std::uint32_t>((std::min<std::uint64_t>)(axes[axis].value.value_or(0), UINT32_MAX));
        return shape;
    }

    [[nodiscard]] std::uint32_t largestCluster(const Facts& facts, Value size) const {
        return has(shader_.operations, clusterBits) ? LiveCode::largestCluster(parsed_, facts, entry_, size) : 1;
    }

    /// Every workgroup size that the entry point declares. The WorkgroupSize built-in overrides all execution modes.
    [[nodiscard]] std::vector<Axes> declaredWorkgroups(const Facts& facts) const {
        std::vector<Axes> sizes;
        sizes.reserve(parsed_.builtInWorkgroups.size());
        for (const Id id : parsed_.builtInWorkgroups)
            sizes.push_back({facts[id].at(0), facts[id].at(1), facts[id].at(2)});
        if (!sizes.empty()) return sizes;
        for (const Instruction mode : modes()) {
            if (mode[2] == ExecutionModeLocalSize) sizes.push_back({{{mode[3]}, {mode[4]}, {mode[5]}}});
            if (mode[2] == ExecutionModeLocalSizeId)
                sizes.push_back({facts[mode[3]].at(0), facts[mode[4]].at(0), facts[mode[5]].at(0)});
        }
        return sizes;
    }

    Result<Axes> workgroup(const Facts& facts) const {
        if (!hasWorkgroup(shader_.stage) || shader_.uses.contains(Use::eTileShading)) return Axes{};
        const std::vector<Axes> sizes = declaredWorkgroups(facts);
        if (sizes.empty()) {
            return errorOf({eInvalidWorkgroup, "VUID-StandaloneSpirv-None-10685"},
                           {"The shader declares no workgroup size", "Give it a local_size_x"});
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Number number = sizes[0][axis];
            const bool differs =
                std::ranges::any_of(sizes, [&](const Axes& other) { return other[axis].value != number.value; });
            if (number.value && !differs) continue;
            return errorOf({eInvalidWorkgroup},
                           {differs ? "The shader declares {name} twice, with different values"
                                    : "{name} is undefined, as after a division by zero",
                            "Correct the shader, or the specialization constants that it depends on"},
                           {.name = axisName(axis)});
        }
        return sizes[0];
    }

    /// The bytes of shared memory in use. Variables decorated Block overlap, and the others lie one after another.
    [[nodiscard]] std::uint64_t sharedMemory(const Facts& facts) const {
        std::uint64_t blocks = 0;
        std::uint64_t others = 0;
        for (const Id variable : sharedVariables_) {
            const Fact& type = facts[parsed_.sharedTypes.at(variable)];
            if (!type.hasSize) return Shader::unknownMemory;
            if (type.decorations.isBlock) blocks = (std::max)(blocks, type.bytes);
            else others = roundUp(others, type.alignment) + type.bytes;
        }
        return blocks + others;
    }

    /// The id of a specialization constant that makes some array's length zero, negative or undefined, if there is one.
    [[nodiscard]] std::optional<std::uint32_t> emptyArray(const Facts& facts) const {
        for (const Instruction type : parsed_.specializable) {
            if (!type.is(OpTypeArray, OpTypeVectorIdEXT)) continue;
            const Fact& length = facts[type[3]];
            const auto [value, specId] = length.at(0);
            const bool isNegative =
                value && (length.isSigned || length.bits >= 32) && signExtend(*value, length.bits) < 0;
            if (specId && (value ? *value == 0 || isNegative : !parsed_.hasMatrixLengths)) return specId;
        }
        return std::nullopt;
    }

    const ParsedModule& parsed_;
    Id entry_;
    Constants constants_;
    Shader shader_;
    std::set<Id> sharedVariables_;
};

} // namespace vksg::detail
