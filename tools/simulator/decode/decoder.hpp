#pragma once

#include "functions.hpp"
#include "image_operands.hpp"
#include "pointer.hpp"

namespace vksg::sim {

/// Turns an entry point into a Program. It does not trust the validator with safety: whatever it is given, the
/// program names only slots and operations that exist. A lookup that fails throws std::out_of_range.
class Decoder {
public:
    Decoder(Program& program, const Specialization& specialization);
    void decode(std::string_view entry);

private:
    // decoder.cpp: what lies outside functions, and the values that ids stand for.
    [[nodiscard]] Id findEntry(std::string_view name) const;
    void declare(const Instruction& in);
    void declareScalarConstant(const Instruction& in);
    void applyExecutionMode(const Instruction& in);
    void setWorkgroupSize(const Value& size);
    void define(Id id, Value value);
    void define(Id id, Pointer pointer);
    void alias(Id id, Id other);
    Value value(Id id);
    Scalar scalar(Id id) { return value(id).at(0); }
    std::uint64_t constantOf(Id id);
    /// A value of a type, with each scalar made by `make` from its width.
    Value fill(Id type, const std::function<Scalar(unsigned)>& make);
    [[nodiscard]] unsigned widthOfType(Id type) const;

    // flow.cpp: blocks, branches and calls.
    struct Unrolling {
        std::size_t header = 0; ///< In the function's order.
        SimpleLoop loop;
        std::size_t start = 0; ///< The position of its first operation.
        unsigned rounds = 0;   ///< That have begun.
    };
    struct Frame {
        const Function* function = nullptr;
        std::size_t block = 0; ///< In its order.
        std::size_t instruction = 0;
        const Instruction* call = nullptr;
        std::size_t codeBlock = 0;
        std::size_t start = 0; ///< The position of its first operation.
        Builder::Label after = 0;
        Value result;
        std::vector<Unrolling> unrolling; ///< With the innermost last.
        bool needsRealLoop = false;       ///< Of the header that comes next.
        std::unordered_map<Id, Builder::Label> labels;
        std::unordered_map<Id, Value> incoming; ///< The variables through which each OpPhi gets its value.
        /// What each OpPhi has been given, for the scalars that were the same every time.
        std::unordered_map<Id, std::vector<std::optional<Slot>>> unanimous;
        /// The position of each `if` and `switch`, and whether it is a short circuit, by its merge block.
        std::unordered_map<Id, std::pair<std::size_t, bool>> branches;
    };
    void decodeCalls(Id entry, Builder::Label end);
    void enter(Id function, const Instruction* call, Builder::Label after);
    void leave();
    bool decodeFlow(const Instruction& in, const BasicBlock& block);
    void startBlock(Id id, const BasicBlock& block);
    void decodeBranch(const Instruction& in, const BasicBlock& block);
    bool unrollsFrom(const BasicBlock& header);
    bool decodeUnrolledTest(const Instruction& in, const BasicBlock& block);
    void restartLoop();
    void decodeSwitch(const Instruction& in);
    void feedPhis(const BasicBlock& block);
    void feed(const Instruction& phi, const Value& value);
    Value phiValue(const Instruction& phi, const BasicBlock& block);
    Builder::Label label(Id block);
    const Value& incoming(const Instruction& phi);
    Value newVariables(Id type);
    Value copyOf(const Value& variables);

    // fences.cpp
    bool decodeBarrier(const Instruction& in);
    Scope scopeOf(Id id);
    Fence fenceOf(Id scope, Id semantics);
    /// The pointer, with what the memory operands of a load or store say.
    Pointer withAccess(Pointer pointer, std::span<const std::uint32_t> memoryOperands);
    void settleCoherence();

    // variables.cpp
    Pointer pointer(Id id);
    Pointer declareVariable(const Instruction& in);
    void declareInRegisters(const Instruction& in, Pointer& pointer, Variable& variable);
    void declareShared(const Instruction& in, Variable& variable);
    void declareBuffer(const Instruction& in, Pointer& pointer, Variable& variable);
    void initialize(const Instruction& in, const Pointer& pointer);
    void noteUse(const Pointer& pointer, bool reads, bool writes, bool atomic = false);
    /// The pointer as a value that the shader can keep.
    Scalar address(const Pointer& pointer);
    Scalar advance(Scalar address, Scalar index, std::uint64_t stride);

    // pointers.cpp: access chains, loads and stores.
    bool decodeMemory(const Instruction& in);
    Pointer accessChain(const Instruction& in);
    void descend(Pointer& pointer, Id indexId);
    /// Makes the pointer one whose address is computed, `index` elements on.
    void rebase(Pointer& pointer, Scalar index, std::uint64_t stride);
    Scalar subscriptOf(Scalar index);
    /// A new site for `count` scalars from `first` on, with the operands that give its address.
    std::pair<Access*, Value> newAccess(const Pointer& pointer, const Part& first, std::size_t count,
                                        Access::Role role);
    [[nodiscard]] std::optional<Slot> fixedSlot(const Pointer& pointer, const Part& part) const;
    Value load(const Pointer& pointer);
    void store(const Pointer& pointer, const Value& value);

    // atomics.cpp
    bool decodeAtomic(const Instruction& in);
    Scalar atomicOn(const Instruction& in, const Pointer& target, const Part& part, std::size_t component);

    // image_variables.cpp
    void declareImage(const Instruction& in, Pointer& pointer, Variable& variable);
    Buffer& descriptorOf(const Pointer& pointer);
    ImageType& typeOfImage(const Pointer& image);
    Picked pick(Id id);
    bool decodeImageValue(const Instruction& in);
    /// A new site, with all its operands.
    std::pair<Access*, Value> newImageAccess(Picked picked, ImageOperands operands, const OptionalOperands& optional,
                                             Access::Role role);

    // images.cpp
    bool decodeImage(const Instruction& in);
    void defineTexel(const Instruction& in, const Value& components);
    ImageOperands wholeCoordinates(const Pointer& image, Id coordinates, const OptionalOperands& optional);
    ImageOperands samplerOperands(const Instruction& in, ImageShape shape, const OptionalOperands& optional,
                                  std::uint32_t form);
    Value readImage(const Picked& picked, const ImageOperands& operands, const OptionalOperands& optional,
                    ImageAccess::Reading reading, std::uint32_t component = 0);
    Value fetchTexel(const Instruction& in);
    Value sampleTexels(const Instruction& in, std::uint32_t form);
    Value gatherTexels(const Instruction& in, bool compares);
    Value queryLevel(const Instruction& in);
    Value measureImage(const Instruction& in);
    void writeTexel(const Instruction& in);
    Pointer texelPointer(const Instruction& in);

    // expressions.cpp and extended.cpp: instructions that only compute. Each gives nothing for one that is not its own.
    Value expression(const Instruction& in);
    void noteComparison(const Instruction& in);
    Value componentwise(Code code, std::span<const Id> operands);
    std::optional<Value> composite(const Instruction& in);
    std::optional<Value> arithmetic(const Instruction& in);
    std::optional<Value> product(const Instruction& in);
    Value conversion(const Instruction& in);
    Value integerDot(const Instruction& in);
    Value bitcast(const Value& value, unsigned width);
    Value extended(const Instruction& in);
    std::optional<Value> geometry(const Instruction& in);
    std::optional<Value> packing(const Instruction& in);
    Scalar dot(const Value& a, const Value& b);

    // subgroups.cpp
    bool decodeSubgroup(const Instruction& in);
    void listSubgroupOperation(const Instruction& in);
    std::optional<Value> vote(const Instruction& in);
    std::optional<Value> ballotQuery(const Instruction& in);
    std::optional<Value> shuffle(const Instruction& in);
    std::optional<Value> groupArithmetic(const Instruction& in);
    std::optional<Value> derivative(const Instruction& in);
    /// From one lane of a quad to the one that is `step` on. A coarse change is the first lane's in all four.
    Value changeInQuad(const Value& value, std::uint32_t step, bool isCoarse);
    Value fromLane(Value value, Scalar lane);
    Scalar uniform(Scalar value, const char* what, bool inQuad = false);
    Scalar clusterSize(Id id);
    Value builtIn(spv::BuiltIn which, unsigned components);
    Scalar laneId() { return build_.builtIn(spv::BuiltInSubgroupLocalInvocationId); }
    Scalar combine(Code code, Scalar value, std::uint32_t operation = spv::GroupOperationReduce, Scalar key = {});
    Value firstLane(const Value& value);
    Value allEqual(Id id);

    Program* program_;
    const Module* module_;
    const Specialization* specialization_;
    Builder build_;
    Types& types_;
    std::unordered_map<Id, Value> values_;
    std::unordered_map<Id, Pointer> pointers_;
    std::unordered_map<Id, Pointer> variables_; ///< Each is declared when it is first used.
    std::vector<const Instruction*> globals_;   ///< Those that each invocation must set up.
    std::map<Id, Id> constantVariables_;
    std::map<Id, Function> functions_;
    std::vector<Frame> frames_;
    std::set<std::uint32_t> subgroupOperations_;   ///< Their instructions.
    std::map<Id, std::size_t> codeBlocks_;         ///< By label, in Interface::blocks.
    std::map<std::uint32_t, const Value*> tables_; ///< By variable.
    bool usesVulkanMemoryModel_ = false;
    bool reconvergesMaximally_ = false;
    std::uint32_t smallestPointerAccess_ = 8;
    /// In the Vulkan memory model, a fence can make these coherent. The widest that does so for writes, and for reads.
    std::vector<Access*> nonPrivate_;
    Scope madeAvailable_ = Scope::eInvocation;
    Scope madeVisible_ = Scope::eInvocation;
};

} // namespace vksg::sim
