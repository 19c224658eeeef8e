#pragma once

#include "functions.hpp"
#include "image_operands.hpp"

namespace vksg::sim {

/// The decoder's description of a SPIR-V pointer. All of it is static but the run-time values `root` and `indices`.
struct Pointer {
    Access::Base base = Access::Base::eVariable;
    Scalar root{}; ///< The run-time descriptor index, variable pointer or device address, if the pointer has one.
    std::uint32_t variable = 0; ///< The index in Program::variables, or 0 if the variable is known only at run time.
    std::uint64_t offset = 0;
    std::vector<Subscript> subscripts{};
    Value indices{}; ///< The value of each array index that is known only at run time.

    Id pointee = 0;
    const Layout* layout = nullptr; ///< The memory layout of the type that is pointed to.
    std::uint32_t storage = 0;      ///< A spv::StorageClass.
    std::string name{};
    bool atDescriptors = false; ///< The pointee is an array of descriptors that is yet to be indexed.
    bool isNonUniform = false;  ///< The pointer is decorated NonUniform, so lanes may use different descriptors.
    bool isVolatile = false;
    bool isNonPrivate = false;
    Scope coherence = Scope::eInvocation;
    std::shared_ptr<Pointer> sampler{}; ///< For an image, the sampler that it is combined with, if any.

    [[nodiscard]] bool inRegisters() const {
        return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
               storage == spv::StorageClassInput;
    }
};

/// Translates a SPIR-V entry point into the simulator's operations. An invalid module that the validator let through
/// cannot yield a program with dangling references, since a lookup that fails throws std::out_of_range.
class Decoder {
public:
    Decoder(Program& program, const Specialization& specialization);
    void decode(std::string_view entry);

private:
    // Defined in decoder.cpp: these decode global declarations, and track the value of each id.
    [[nodiscard]] const Instruction& findEntry(std::string_view name) const;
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
    /// Builds a value of `type` by calling `make` with the bit width of each of its scalars.
    Value fill(Id type, const std::function<Scalar(unsigned)>& make);
    [[nodiscard]] unsigned widthOfType(Id type) const;

    // Defined in flow.cpp: these decode blocks, branches and calls.
    struct Unrolling {
        std::size_t header = 0; ///< The index of the loop's header in Function::order.
        SimpleLoop loop;
        std::size_t start = 0; ///< The index in Program::ops of the loop's first operation.
        unsigned rounds = 0;   ///< How many iterations have been started.
    };
    struct Frame {
        const Function* function = nullptr;
        std::size_t block = 0; ///< The index of the current block in Function::order.
        std::size_t instruction = 0;
        const Instruction* call = nullptr;
        std::size_t start = 0; ///< The index in Program::ops of the inlined call's first operation.
        Builder::Label after = 0;
        Value result;
        std::vector<Unrolling> unrolling; ///< The loops that are being unrolled, with the innermost last.
        bool needsRealLoop = false; ///< Set when unrolling gives up, so that the loop's rest is decoded as a loop.
        std::unordered_map<Id, Builder::Label> labels;
        std::unordered_map<Id, Value> incoming; ///< The variables through which each OpPhi gets its value.
        /// For each scalar of each OpPhi, the value that all predecessors so far gave it, or nothing if they differ.
        std::unordered_map<Id, std::vector<std::optional<Slot>>> commonInputs;
        /// For each `if` and `switch`, by merge block: the index of its branch, and whether it implements && or ||.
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
    void writePhiInputs(const BasicBlock& block);
    void writePhiInput(const Instruction& phi, const Value& value);
    Value phiValue(const Instruction& phi, const BasicBlock& block);
    Builder::Label label(Id block);
    const Value& incoming(const Instruction& phi);
    Value newVariables(Id type);
    Value copyOf(Value variables);

    bool decodeBarrier(const Instruction& in);
    Scope scopeOf(Id id);
    Fence fenceOf(Id scope, Id semantics);
    /// Applies the memory operands of a load or a store to a pointer: volatile, non-private and the coherence scope.
    Pointer withAccess(Pointer pointer, std::span<const std::uint32_t> memoryOperands);

    Pointer pointer(Id id);
    /// Whether Offset and ArrayStride apply to the pointee. In shared memory they apply only to Block structs.
    [[nodiscard]] bool hasExplicitLayout(const Pointer& pointer) const {
        return pointer.storage != spv::StorageClassWorkgroup || hasSharedBlocks_;
    }
    [[nodiscard]] const LayoutPointer& layoutOf(const Pointer& pointer) const;
    /// The bytes by which OpPtrAccessChain moves a pointer for each element.
    std::uint64_t strideOf(Id pointerId);
    Pointer declareVariable(const Instruction& in);
    void declareInRegisters(const Instruction& in, Pointer& pointer, Variable& variable);
    void declareShared(const Instruction& in, Variable& variable);
    void declareBuffer(const Instruction& in, Pointer& pointer, Variable& variable);
    void initialize(const Instruction& in, const Pointer& pointer);
    void noteUse(const Pointer& pointer, bool reads, bool writes, bool atomic = false);
    /// Encodes a pointer as a 64-bit value, which the shader can store, select or compare.
    Scalar address(const Pointer& pointer);
    Scalar advance(Scalar address, Scalar index, std::uint64_t stride);

    // Defined in pointers.cpp: these decode access chains, loads and stores.
    bool decodeMemory(const Instruction& in);
    Pointer accessChain(const Instruction& in);
    void descend(Pointer& pointer, Id indexId);
    /// Turns the pointer into an address that is computed at run time, and advances that by `index` elements.
    void rebase(Pointer& pointer, Scalar index, std::uint64_t stride);
    Scalar subscriptOf(Scalar index);
    /// Describes a memory access to `count` scalars from the scalar `first` on. Also returns its address operands.
    std::pair<Access*, Value> newAccess(const Pointer& pointer, const Part& first, std::size_t count,
                                        Access::Role role);
    [[nodiscard]] std::optional<Slot> fixedSlot(const Pointer& pointer, const Part& part) const;
    Value load(const Pointer& pointer);
    void store(const Pointer& pointer, const Value& value);

    bool decodeAtomic(const Instruction& in);
    Scalar atomicOn(const Instruction& in, const Pointer& target, const Part& part, std::size_t component);

    void declareImage(const Instruction& in, Pointer& pointer, Variable& variable);
    Buffer& descriptorOf(const Pointer& pointer);
    ImageType& typeOfImage(const Pointer& image);
    /// Returns the image that `id` names, with its sampler. Only their descriptor array indices may vary at run time.
    Pointer imageOf(Id id);
    bool decodeImageValue(const Instruction& in);
    /// Describes an access to an image. Returns the Access and the full operand list for the image operation.
    std::pair<Access*, Value> newImageAccess(Pointer image, ImageOperands operands, const OptionalOperands& optional,
                                             Access::Role role, const Pointer* sampler = nullptr);

    bool decodeImage(const Instruction& in);
    void defineTexel(const Instruction& in, const Value& components);
    ImageOperands wholeCoordinates(const Pointer& image, Id coordinates, const OptionalOperands& optional);
    ImageOperands samplerOperands(const Instruction& in, ImageShape shape, const OptionalOperands& optional,
                                  std::uint32_t form);
    Value readImage(const Pointer& image, const ImageOperands& operands, const OptionalOperands& optional,
                    ImageAccess::Reading reading, std::uint32_t component = 0);
    Value fetchTexel(const Instruction& in);
    Value sampleTexels(const Instruction& in, std::uint32_t form, ImageAccess::Reading reading);
    Value gatherTexels(const Instruction& in, bool compares);
    Value measureImage(const Instruction& in);
    void writeTexel(const Instruction& in);
    Pointer texelPointer(const Instruction& in);

    // These decode pure computation. Each returns an empty optional for an opcode that it does not handle.
    Value expression(const Instruction& in);
    Value componentwise(Code code, std::span<const Id> operands);
    std::optional<Value> composite(const Instruction& in);
    std::optional<Value> arithmetic(const Instruction& in);
    std::optional<Value> product(const Instruction& in);
    Value integerDot(const Instruction& in);
    Value bitcast(const Value& value, unsigned width);
    Value extended(const Instruction& in);
    std::optional<Value> geometry(const Instruction& in);
    std::optional<Value> packing(const Instruction& in);
    Scalar dot(const Value& a, const Value& b);

    bool decodeSubgroup(const Instruction& in);
    std::optional<Value> vote(const Instruction& in);
    std::optional<Value> ballotQuery(const Instruction& in);
    std::optional<Value> shuffle(const Instruction& in);
    std::optional<Value> groupArithmetic(const Instruction& in);
    std::optional<Value> derivative(const Instruction& in);
    /// The derivative of `value` along x (`step` 1) or y (`step` 2). If `isCoarse`, a quad's 4 lanes get one result.
    Value changeInQuad(const Value& value, std::uint32_t step, bool isCoarse);
    Value fromLane(Value value, Scalar lane);
    Scalar uniform(Scalar value, const char* what, bool inQuad = false);
    Scalar clusterSize(Id id);
    Value builtIn(spv::BuiltIn which, unsigned components);
    Scalar laneId() { return build_.builtIn(spv::BuiltInSubgroupLocalInvocationId); }
    Scalar combine(Code code, Scalar value, std::uint32_t operation = spv::GroupOperationReduce, Scalar key = {});
    Value firstLane(Value value);
    Value allEqual(Id id);

    Program* program_;
    const Module* module_;
    const Specialization* specialization_;
    Builder build_;
    Types& types_;
    std::unordered_map<Id, Value> values_;
    std::unordered_map<Id, Pointer> pointers_;
    std::unordered_map<Id, Pointer> variables_; ///< The pointer to each OpVariable, added at its first use.
    std::vector<const Instruction*> globals_;   ///< The Private and Input variables, which each invocation sets up.
    std::map<Id, Id> constantVariables_;
    std::map<Id, Function> functions_;
    std::vector<Frame> frames_;
    std::map<Id, std::size_t> codeBlocks_;         ///< For each label, its index in Interface::blocks.
    std::map<std::uint32_t, const Value*> tables_; ///< The contents of each constant lookup table, by variable index.
    bool usesVulkanMemoryModel_ = false;
    bool reconvergesMaximally_ = false;
    bool hasSharedBlocks_ = false; ///< Whether shared variables are explicitly laid-out Blocks, which alias each other.
    std::uint32_t smallestPointerAccess_ = 8;
    /// The accesses that are marked NonPrivate, which a fence of the Vulkan memory model can make coherent.
    std::vector<Access*> nonPrivate_;
    Scope madeAvailable_ = Scope::eInvocation; ///< The widest scope of a fence with MakeAvailable.
    Scope madeVisible_ = Scope::eInvocation;   ///< The widest scope of a fence with MakeVisible.
};

} // namespace vksg::sim
