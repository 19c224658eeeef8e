// Taint analysis: finds the inputs that each value may depend on. It is flow-insensitive, so it may find too many.

#include "../decode/analysis.hpp"
#include "../execute/scalar.hpp"
#include "probes.hpp"

#include <spirv/unified1/spirv.hpp>

namespace vksg::sim {
namespace {

// A taint is the set of shader inputs that a value depends on. Its top four bits are the flags declared below.
using Taint = Origins;
enum TaintFlag : std::uint8_t { eOfSize = 252, eOfBuiltIn, eOfOtherLanes, eOfScaledId };
const Taint originBits = Taint{}.set() >> 4;
const Taint subgroupBits = Taint{}.set(eOfBuiltIn).set(eOfOtherLanes);

bool crossesLanes(const Op& op) {
    return op.is<Ballot>() || op.is<Match>() || op.is<FirstLane>() || op.is<Shuffle>() || op.is<Combine>();
}

bool writesMemory(const Op& op) { return op.is<Store>() || op.is<Atomic>() || op.is<WriteImage>(); }

class TaintAnalysis {
public:
    TaintAnalysis(const Program& program, Slot temporaries)
        : program_(&program), loops_(program.ops), taints_(program.registers + temporaries + 1),
          lastRead_(taints_.size()), shared_(program.variables.size()) {
        for (Slot slot = 0; slot < program.registers; ++slot) homes_.push_back(slot);
        for (const Variable& variable : program.variables)
            if (variable.isIndexed)
                std::fill_n(homes_.begin() + variable.start, variable.block.layout->bytes, variable.start);
        for (Position i = 0; i < program.ops.size(); ++i) {
            for (const Slot slot : program.ops[i].in) lastRead_[indexOf(slot)] = i;
            if (program.ops[i].is<LoadLocal>()) lastRead_[variableOf(program.ops[i]).start] = i;
        }
        for (const auto [slot, which, component] : program.builtIns) {
            const bool isSize = which == spv::BuiltInSubgroupSize || which == spv::BuiltInNumSubgroups;
            const bool isWorkgroup = which == spv::BuiltInWorkgroupId || which == spv::BuiltInNumWorkgroups;
            const bool isLocal = which == spv::BuiltInLocalInvocationId || which == spv::BuiltInLocalInvocationIndex;
            taints_[slot].set(0, isWorkgroup).set(eOfSize, isSize).set(eOfBuiltIn, !isWorkgroup && !isLocal);
        }
    }

    Probes run() && {
        constexpr int mostPasses = 16;
        for (int pass = 0; pass < mostPasses && std::exchange(changed_, false); ++pass) walk(&TaintAnalysis::propagate);
        result_.sites.resize(program_->ops.size());
        result_.inBlock.resize(program_->blocks.size());
        walk(&TaintAnalysis::describe);
        return std::move(result_);
    }

private:
    [[nodiscard]] std::size_t indexOf(Slot slot) const {
        if (isConstant(slot)) return taints_.size() - 1;
        return isTemporary(slot) ? program_->registers + (slot ^ temporaryBit) : homes_[slot];
    }
    [[nodiscard]] const Variable& variableOf(const Op& op) const { return program_->variables[op.access()->variable]; }
    [[nodiscard]] Taint taintOf(std::span<const Slot> slots) const {
        Taint taint;
        for (const Slot slot : slots) taint |= taints_[indexOf(slot)];
        return taint;
    }
    [[nodiscard]] Taint addressOf(const Op& op) const {
        if (op.is<Store>() || op.is<Atomic>()) return taintOf(op.in.first(op.access()->addressOperands()));
        // The last four operands of a write to an image are the texel.
        return taintOf(op.in.first(op.in.size() - (op.is<WriteImage>() ? std::min<std::size_t>(op.in.size(), 4) : 0)));
    }
    /// The combined taint of the conditions of the enclosing branches whose paths rejoin at or before `position`.
    [[nodiscard]] Taint branchesUpTo(Position position) const {
        Taint taint;
        for (const auto& [rejoin, condition] : branches_)
            if (rejoin <= position) taint |= condition;
        return taint;
    }
    [[nodiscard]] Taint nearestTestOfData() const {
        const auto found = std::ranges::find_if(branches_, [](const auto& x) { return (x.second & originBits).any(); });
        return found != branches_.end() ? found->second : Taint{};
    }
    void add(Taint& taint, const Taint& more) {
        changed_ = changed_ || (more & ~taint).any();
        taint |= more;
    }

    void walk(void (TaintAnalysis::*visit)(const Op&, Position)) {
        for (Position i = 0; i < program_->ops.size(); ++i) {
            const Op& op = program_->ops[i];
            branches_.erase(branches_.begin(), branches_.upper_bound(i));
            (this->*visit)(op, i);
            if (!op.is<Branch>()) continue;
            const Position rejoin = op.as<Branch>().rejoin;
            branches_[rejoin] |= taintOf(op.in.first(1));
            for (const auto* loop = loops_.around(i); loop != nullptr && loop->end <= rejoin; loop = loop->outer)
                add(loopEnds_[loop], taintOf(op.in.first(1)));
        }
    }

    /// Returns the taint for one scalar that `op` reads from an input, such as a buffer, and registers that input.
    Taint originOf(const Op& op, std::size_t scalar) {
        const Access& access = *op.access();
        Origin origin{Origin::Kind::eAddress};
        if (variableOf(op).home == Variable::Home::ePushConstants) origin = {Origin::Kind::ePushConstants};
        if (variableOf(op).home == Variable::Home::eBuffer) origin = {Origin::Kind::eBuffer, variableOf(op).start};
        if (op.is<ArrayLength>() || op.is<MeasureImage>()) origin.kind = Origin::Kind::eLengthOfBuffer;
        else if (access.subscripts.empty() && !op.is<ReadImage>())
            origin.offset = access.offset + scalar * access.bytes;
        std::vector<Origin>& origins = result_.survey.origins;
        const auto index = static_cast<std::size_t>(std::ranges::find(origins, origin) - origins.begin());
        if (index == origins.size() && index < eOfSize) origins.push_back(origin);
        return Taint{}.set(std::min<std::size_t>(index, eOfSize - 1)).set(0, access.isAtomic);
    }

    void set(std::size_t index, const Taint& taint, Position position) {
        add(taints_[index], taint);
        if (index >= program_->registers) return;
        add(taints_[index], branchesUpTo(lastRead_[index]));
        if (const auto* loop = loops_.around(position)) add(taints_[index], loopEnds_[loop]);
    }

    /// Whether an operation multiplies or divides two values, of which exactly one depends on the workgroup's id.
    [[nodiscard]] bool scales(const Op& op) {
        if (!op.is<Arithmetic>() || op.in.size() != 2) return false;
        const auto is = [&](Code code) { return op.as<Arithmetic>().operation == findScalar(code); };
        return (is(spv::OpIMul) || is(spv::OpUDiv) || is(spv::OpSDiv)) &&
               taintOf(op.in.first(1))[0] != taintOf(op.in.last(1))[0];
    }

    void propagate(const Op& op, Position position) {
        if (op.is<Poison>()) return;
        if (crossesLanes(op) || op.is<WorkgroupBarrier>() || op.is<SubgroupBarrier>() ||
            (writesMemory(op) && ((addressOf(op) | branchesUpTo(nowhere)) & subgroupBits).any()))
            critical_.insert(op.instruction);
        Taint taint = taintOf(op.in);
        // A subgroup operation's result depends on the conditions of enclosing branches, which choose the active lanes.
        // A broadcast from the first active lane is exempt, since some lane is first whatever the input is.
        if (crossesLanes(op)) taint.set(eOfOtherLanes) |= op.is<FirstLane>() ? Taint{} : branchesUpTo(nowhere);
        if (taint[0] && taint[eOfSize] && scales(op)) taint.set(eOfScaledId);
        bool isOutside = false;
        if (op.access() != nullptr && !op.is<LocateTexel>()) {
            const Variable::Home home = variableOf(op).home;
            Taint& inShared = shared_[op.access()->variable];
            if (home == Variable::Home::eShared && writesMemory(op)) add(inShared, taint | branchesUpTo(nowhere));
            if (op.is<StoreLocal>()) set(variableOf(op).start, taint, position);
            taint |= op.is<LoadLocal>() ? taints_[variableOf(op).start] : inShared;
            isOutside = !op.is<LoadLocal>() && home != Variable::Home::eShared && home != Variable::Home::eTable;
        }
        for (std::size_t i = 0; i < op.out.size(); ++i)
            set(indexOf(op.out[i]), isOutside ? originOf(op, i) : taint, position);
    }

    std::uint32_t probe(Probe::Kind kind, std::uint32_t instruction, const Taint& first = {}, const Taint& second = {},
                        Slot constant = 0) {
        std::vector<Probe>& probes = result_.survey.probes;
        const Probe wanted{kind, instruction, {first & originBits, second & originBits}};
        std::vector<std::uint32_t>& known = probesAt_[{kind, instruction, constant}];
        for (const std::uint32_t index : known)
            if (probes[index].origins == wanted.origins) return index;
        probes.push_back(wanted);
        return known.emplace_back(probes.size() - 1);
    }

    void describeExit(const Op& op, Position position) {
        using enum Probe::Kind;
        // Record no coverage for a loop whose exit depends on the subgroup size and on no input: no test can change it.
        if (const auto* loop = loops_.around(position);
            loop != nullptr && loop->end == position + 1 &&
            ((loopEnds_[loop] & originBits).any() || !loopEnds_[loop][eOfSize])) {
            result_.sites[position].probe = result_.sites[loop->begin].loopEntered =
                probe(eLoop, op.instruction, loopEnds_[loop]);
            result_.survey.controls[op.instruction] |= loopEnds_[loop] & originBits;
        }
        for (const std::size_t block : program_->blocks[op.exit()->block])
            if (const CodeBlock& code = program_->interface.blocks[block]; !code.isEmpty)
                pending_.push_back(probe(eBlock, code.place.instruction));
        result_.inBlock[op.exit()->block] = std::exchange(pending_, {});
    }

    void describeAccess(const Op& op) {
        Survey& survey = result_.survey;
        const Variable::Home home = variableOf(op).home;
        survey.controls[op.instruction] |= addressOf(op) & originBits;
        if (home == Variable::Home::eBuffer || op.access()->base == Access::Base::eAddress)
            survey.bufferAccesses.insert(op.instruction);
        survey.readsAtomics |= op.access()->isFlagRead() && home != Variable::Home::eShared;
    }

    void describe(const Op& op, Position position) {
        using enum Probe::Kind;
        Survey& survey = result_.survey;
        Probes::Site& site = result_.sites[position];
        const Taint all = taintOf(op.in);
        const Taint first = taintOf(op.in.first(op.in.empty() ? 0 : 1));
        const Taint rest = taintOf(op.in.subspan(op.in.empty() ? 0 : 1));
        const auto control = [&](const Taint& taint) { survey.controls[op.instruction] |= taint & originBits; };
        const ScalarOperation* operation = op.is<Arithmetic>() ? op.as<Arithmetic>().operation : nullptr;
        if (op.access() != nullptr) describeAccess(op);
        if (op.is<Shuffle>() || (operation != nullptr && operation->hazard != Hazard::eNone)) control(rest);
        survey.scalesWorkgroupId |= all[eOfScaledId];

        const bool isVote = op.is<Ballot>() || (op.is<Combine>() && op.width == 1);
        if (isVote && (first & originBits).any()) site.probe = probe(eVote, op.instruction, first);
        const bool compares = operation != nullptr && operation->givesBool && op.as<Arithmetic>().widths[0] > 1;
        // A comparison's inputs count as deciding an address, as a run-time vector index is decoded into comparisons.
        if (compares && !all[eOfOtherLanes]) control(all);
        if (compares && (all & originBits).any())
            site.probe = probe(eComparison, op.instruction, first, rest, isConstant(op.in.back()) ? op.in.back() : 0);
        if ((crossesLanes(op) || op.effect() >= Effect::eOnOthers) && critical_.contains(op.instruction))
            pending_.push_back(probe(eCritical, op.instruction, nearestTestOfData()));
        else if (writesMemory(op)) pending_.push_back(probe(eWrite, op.instruction));
        if (op.is<Branch>()) {
            site.testsData = (first & originBits).any();
            site.testsBuiltIn = first[eOfBuiltIn];
            survey.boundsScaledId |= first[eOfScaledId];
        }
        if (op.exit() != nullptr) describeExit(op, position);
    }

    const Program* program_;
    Loops loops_;
    std::vector<Taint> taints_;      ///< The taints of all variables, then all temporaries, then one for constants.
    std::vector<Position> lastRead_; ///< For each variable, the position of the last operation that reads it.
    std::vector<Slot> homes_;        ///< For an element of a run-time indexed array, element 0, which holds the taint.
    std::vector<Taint> shared_;      ///< The taint of each variable in shared memory.
    std::map<const Loops::Loop*, Taint> loopEnds_;
    std::map<Position, Taint> branches_; ///< The enclosing branches' taints, by the position where each reconverges.
    std::set<std::uint32_t> critical_;   ///< Subgroup operations, barriers, and stores that depend on the subgroup.
    bool changed_ = true;
    Probes result_;
    /// Coverage probe indices, by kind, instruction and compared constant. The constant tells a switch's cases apart.
    std::map<std::tuple<Probe::Kind, std::uint32_t, Slot>, std::vector<std::uint32_t>> probesAt_;
    std::vector<std::uint32_t> pending_; ///< The coverage probes found so far in the current basic block.
};

} // namespace

Probes findProbes(const Program& program, Slot temporaries) { return TaintAnalysis{program, temporaries}.run(); }

} // namespace vksg::sim
