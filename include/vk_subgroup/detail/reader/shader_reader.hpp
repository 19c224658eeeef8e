#pragma once

#include "../../core/result.hpp"
#include "../rules/workgroup_rules.hpp"
#include "parser.hpp"

namespace vksg::detail {

/// Finds the largest cluster size in code that can run, given the constants and gl_SubgroupSize. It folds integer and
/// logical operations and variables that are stored once. A branch whose condition stays unknown may go either way.
class LiveCode {
public:
    /// The largest ClusterSize in reachable code, or 0 if any is invalid. `size` is gl_SubgroupSize's value, if known.
    static std::uint32_t largestCluster(const ParsedModule& parsed, const Facts& constants, Id entry, Value size) {
        const LiveCode pruned{parsed, constants, entry, size, false};
        return pruned.isOutOfOrder_ ? LiveCode{parsed, constants, entry, size, true}.largest_ : pruned.largest_;
    }

private:
    LiveCode(const ParsedModule& parsed, const Facts& constants, Id entry, Value size, bool allIsLive)
        : parsed_(parsed), facts_(&constants), allIsLive_(allIsLive) {
        for (const Id id : parsed.sizeVariables) facts_.edit(id) = {.bits = 32, .lanes = 1, .numbers = {{{size}}}};
        followCalls(parsed, entry, [this](const Function& function, std::vector<Id>& callees) {
            block_ = 0;
            isLive_ = true;
            for (const Instruction each : function.code) {
                if (each.is(OpLabel)) enter(each[1]);
                else if (isLive_) run(each, callees);
            }
        });
    }

    void enter(Id label) {
        const auto edge = edges_.lower_bound({label, 0});
        isLive_ = allIsLive_ || block_ == 0 || (edge != edges_.end() && edge->first == label);
        wasLive_[block_ = label] = isLive_;
    }

    void branchTo(Id label) {
        edges_.insert({label, block_});
        // SPIR-V allows a branch to an earlier block that was skipped as dead. All blocks must then count as live.
        if (wasLive_.contains(label) && !wasLive_[label]) isOutOfOrder_ = true;
    }

    void run(Instruction instruction, std::vector<Id>& callees) {
        if (const Fact& type = facts_[instruction[1]]; type.bits == 64 && definesType(type.definition))
            wideValues_.insert(instruction[2]);
        switch (instruction.opcode()) {
        case OpFunctionCall: callees.push_back(instruction[3]); break;
        case OpBranch: branchTo(instruction[1]); break;
        case OpBranchConditional:
            if (facts_.valueOf(instruction[1]) != 0U) branchTo(instruction[2]);
            if (facts_.valueOf(instruction[1]) != 1U) branchTo(instruction[3]);
            break;
        case OpSwitch: runSwitch(instruction); break;
        case OpPhi: runPhi(instruction); break;
        case OpLoad: copy(instruction[3], instruction[2]); break;
        case OpStore:
            if (parsed_.localWrites.contains(instruction[1]) && parsed_.localWrites.at(instruction[1]) == 1)
                copy(instruction[2], instruction[1]);
            break;
        default:
            if (has(operationOf(instruction), clusterBits)) noteCluster(facts_.valueOf(instruction[6]).value_or(0));
            else if (instruction.isWithin(OpVectorShuffle, OpNot)) facts_.fold(instruction);
        }
    }

    void runSwitch(Instruction instruction) {
        const Fact& selector = facts_[instruction[1]];
        const Value value = selector.numbers[0].value;
        const std::size_t literalWords = selector.bits == 64 || wideValues_.contains(instruction[1]) ? 2 : 1;
        bool mayDefault = true;
        for (std::size_t at = 3; at < instruction.size(); at += literalWords + 1) {
            const std::uint64_t literal = instruction[at] | std::uint64_t{instruction[at + 1]} << 32U;
            if (value && (literal & (UINT64_MAX >> (64 - selector.bits))) != *value) continue;
            branchTo(instruction[at + literalWords]);
            mayDefault = !value;
        }
        if (mayDefault) branchTo(instruction[2]);
    }

    /// Gives an OpPhi a known value if all the values that can arrive at it are known and equal.
    void runPhi(Instruction phi) {
        Id known = 0;
        for (std::size_t at = 3; at < phi.size(); at += 2) {
            const Id parent = phi[at + 1];
            if (parent != block_ && wasLive_.contains(parent) && !edges_.contains({block_, parent})) continue;
            const bool agrees = known == 0 || facts_.valueOf(known) == facts_.valueOf(phi[at]);
            if (!agrees || !facts_.valueOf(phi[at]) || facts_[phi[at]].lanes != 1) return;
            known = phi[at];
        }
        copy(known, phi[2]);
    }

    void copy(Id from, Id to) {
        if (facts_.valueOf(from)) facts_.edit(to) = facts_[from];
    }

    void noteCluster(std::uint64_t size) {
        const bool isValid = largest_ != 0 && std::has_single_bit(size) && size <= UINT32_MAX;
        largest_ = isValid ? (std::max)(largest_, static_cast<std::uint32_t>(size)) : 0;
    }

    const ParsedModule& parsed_;
    Facts facts_;
    bool allIsLive_;
    std::set<std::pair<Id, Id>> edges_; // The branches that can be taken, as labels (target, source).
    std::map<Id, bool> wasLive_;        // Whether each block that has been visited can run.
    std::set<Id> wideValues_;           // 64-bit values; a switch on one has two-word literals.
    Id block_ = 0;
    bool isLive_ = true;
    bool isOutOfOrder_ = false;
    std::uint32_t largest_ = 1;
};

/// Recomputes a module's constants and types under specialization. Constants that take the subgroup size get `size`.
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

/// Reflects one entry point's subgroup-related properties. The caller must have validated the specialization constants.
class ShaderReader {
public:
    ShaderReader(const ParsedModule& parsed, std::size_t index, Constants constants)
        : parsed_(parsed), entry_(parsed.entries[index][2]), constants_(constants), shader_(parsed.common) {
        shader_.stage = parsed.entryPoints[index].stage;
        shader_.origin = originOf(parsed.entryPoints[index].name, constants);
        shader_.uses.set(eMeshShadingNV, isOneOf(parsed.entries[index][1], ExecutionModelTaskNV, ExecutionModelMeshNV));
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
        // An unknown workgroup size is no error yet if a constant, still to be set to the subgroup size, may decide it.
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
        } else if (shape.clusterSize != 1 && shader_.uses.contains(eSubgroupSize)) {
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
            shader_.uses.set(facts.valueOf(scope) == ScopeSubgroup ? eSubgroupMatrix : eWorkgroupMatrix);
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
        sizes.reserve(parsed_.workgroupSizes.size());
        for (const Id id : parsed_.workgroupSizes) sizes.push_back({facts[id].at(0), facts[id].at(1), facts[id].at(2)});
        if (!sizes.empty()) return sizes;
        for (const Instruction mode : modes()) {
            if (mode[2] == ExecutionModeLocalSize) sizes.push_back({{{mode[3]}, {mode[4]}, {mode[5]}}});
            if (mode[2] == ExecutionModeLocalSizeId)
                sizes.push_back({facts[mode[3]].at(0), facts[mode[4]].at(0), facts[mode[5]].at(0)});
        }
        return sizes;
    }

    Result<Axes> workgroup(const Facts& facts) const {
        if (!hasWorkgroup(shader_.stage) || shader_.uses.contains(eTileShading)) return Axes{};
        const std::vector<Axes> sizes = declaredWorkgroups(facts);
        if (sizes.empty()) {
            return errorOf({eInvalidWorkgroup, "VUID-StandaloneSpirv-None-10685"},
                           "The shader declares no workgroup size", "Give it a local_size_x");
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Number number = sizes[0][axis];
            const bool differs =
                std::ranges::any_of(sizes, [&](const Axes& other) { return other[axis].value != number.value; });
            if (number.value && !differs) continue;
            return errorOf({eInvalidWorkgroup}, {.name = axisNames[axis]},
                           differs ? "The shader declares {name} twice, with different values"
                                   : "{name} is undefined, as after a division by zero",
                           "Correct the shader, or the specialization constants that it depends on");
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
            const Fact& size = facts[type[3]];
            const auto [value, specId] = size.at(0);
            const bool isNegative = value && (size.isSigned || size.bits >= 32) && signExtend(*value, size.bits) < 0;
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
