#pragma once

#include "builder.hpp"
#include "functions.hpp"
#include "types.hpp"

namespace vksg::sim {

/// A pointer as the decoder knows it: most of it is settled before the shader runs.
struct Pointer {
    Scalar base{};
    std::uint64_t offset = 0;
    Id pointee = 0;
    const Layout* layout = nullptr; ///< Of the pointee where it lies.
    std::uint32_t storage = 0;      ///< A spv::StorageClass.
    std::uint32_t variable = 0;     ///< In Program::variables, or 0 if only the run can tell.
    std::string name;
    bool atDescriptors = false; ///< It points at an array of buffers.
    bool isVolatile = false;

    [[nodiscard]] bool inRegisters() const {
        return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
               storage == spv::StorageClassInput;
    }
};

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
    std::uint32_t nameIndex(const std::string& name);

    // flow.cpp: blocks, branches and calls.
    struct Frame {
        const Function* function = nullptr;
        std::size_t block = 0; ///< In its order.
        std::size_t instruction = 0;
        const Instruction* call = nullptr;
        std::size_t start = 0; ///< The position of its first operation.
        Builder::Label after = 0;
        Value result;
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
    void decodeSwitch(const Instruction& in);
    void feedPhis(const BasicBlock& block);
    void feed(const Instruction& phi, const Value& value);
    Value phiValue(const Instruction& phi, const BasicBlock& block);
    Builder::Label label(Id block);
    const Value& incoming(const Instruction& phi);
    Value newVariables(Id type);
    Value copyOf(const Value& variables);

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

    // pointers.cpp: loads, stores and atomics.
    bool decodeMemory(const Instruction& in);
    Pointer accessChain(const Instruction& in);
    void descend(Pointer& pointer, Id indexId);
    Op accessOp(Handler handler, const Pointer& pointer, const Part& part);
    [[nodiscard]] std::optional<Slot> fixedSlot(const Pointer& pointer, const Part& part) const;
    Value load(const Pointer& pointer);
    void store(const Pointer& pointer, const Value& value);
    void decodeAtomic(const Instruction& in, std::optional<Code> code);

    // expressions.cpp and extended.cpp: instructions that only compute. Each gives nothing for one that is not its own.
    Value expression(const Instruction& in);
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
    void markSubgroupOperation(const Instruction& in);
    std::optional<Value> vote(const Instruction& in);
    std::optional<Value> ballotQuery(const Instruction& in);
    std::optional<Value> shuffle(const Instruction& in);
    std::optional<Value> groupArithmetic(const Instruction& in);
    Scalar clusterSize(Id id);
    Value builtIn(spv::BuiltIn which, unsigned components);
    Scalar laneId() { return builtIn(spv::BuiltInSubgroupLocalInvocationId, 1)[0]; }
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
    std::map<std::string, std::uint32_t> names_;
    std::map<Id, Function> functions_;
    std::vector<Frame> frames_;
    std::map<std::uint32_t, std::size_t> subgroupOperations_; ///< By instruction.
};

} // namespace vksg::sim
