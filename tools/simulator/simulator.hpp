#pragma once

#include "coverage/coverage.hpp"
#include "images/image.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Runs a SPIR-V compute shader on the CPU at any subgroup size, and checks it as a sanitizer would.
namespace vksg::sim {

/// The exception for a shader or dispatch that the simulator will not load or run. what() names the cause.
class Refusal : public std::runtime_error {
public:
    enum class Cause {
        eInvalid,     ///< The SPIR-V module, or an argument given to the simulator, is invalid.
        eUnsupported, ///< The module uses something that the simulator lacks, such as cooperative matrices.
        eTooLarge,    ///< The module or the dispatch exceeds one of the simulator's size limits.
        eInternal,    ///< The simulator itself has a bug.
    };
    Refusal(Cause reason, const std::string& message) : std::runtime_error(message), cause(reason) {}
    Cause cause;
};

enum class LaneOrder {
    eIndex,      ///< Lanes are filled in the order of gl_LocalInvocationIndex.
    eTiles,      ///< Each subgroup is a rectangle of a 2D or 3D workgroup, as it may be on AMD and Intel.
    eRoundRobin, ///< Consecutive invocations go to different subgroups. Vulkan allows this, but no GPU does it.
};

/// How a device forms subgroups.
struct Behaviour {
    std::uint32_t size = 32; ///< The value of gl_SubgroupSize, which is a power of two up to 128.
    std::uint32_t lanes = 0; ///< How many lanes of each subgroup hold an invocation, or 0 for all of them.
    LaneOrder order = LaneOrder::eIndex;
};

/// A mask of taint bits. The caller marks each input with some, and a Fault then shows which inputs it depends on.
using Sources = std::uint16_t;

/// The memory behind one descriptor. Bindings may overlap. Memory that the shader only reads is never written.
struct Binding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0; ///< The index in an array of descriptors.
    std::span<std::byte> memory;
    Sources sources = 0;
    std::shared_ptr<const ImageView> image{}; ///< The image of an image descriptor, for which `memory` is unused.
    std::shared_ptr<const Sampler> sampler{};
};

/// Memory that the shader reaches by buffer device addresses from `address` on. Other addresses are out of bounds.
struct AddressRange {
    std::uint64_t address = 0;
    std::span<std::byte> memory;
    Sources sources = 0;
};

/// The default limit on a workgroup's scalar operations, for catching endless loops. One lane reaches it in seconds.
inline constexpr std::uint64_t defaultStepLimit = std::uint64_t{1} << 28;

/// The Dispatch::schedule that runs workgroups one after another, and their subgroups and lanes in ascending order.
inline constexpr std::uint32_t inOrder = 0;
/// The Dispatch::schedule in which many workgroups are in flight, and take turns at each atomic and fence on buffers or
/// images. Workgroups, subgroups and lanes go in descending order.
inline constexpr std::uint32_t interleaved = 1;

/// What a device promises of an access past the end of a bound buffer.
enum class BufferRobustness : std::uint8_t {
    eNone,
    eAccess,  ///< As robustBufferAccess: a read gives an undefined value, and a write gets only a warning.
    eAccess2, ///< As robustBufferAccess2: a read past the end gives 0, and a write is dropped.
};

/// The robustness features of a pipeline. A texel buffer counts as a uniform or a storage buffer.
struct Robustness {
    BufferRobustness uniformBuffers = BufferRobustness::eNone;
    BufferRobustness storageBuffers = BufferRobustness::eNone;
    bool images = false; ///< Whether robustImageAccess is on. If it is off, a read outside an image gets a warning.
};

struct Dispatch {
    std::array<std::uint32_t, 3> groups{1, 1, 1};
    std::array<std::uint32_t, 3> baseGroup{};
    std::vector<Binding> bindings; ///< The descriptors' memory. An unlisted descriptor acts as an empty buffer.
    std::vector<AddressRange> addresses;
    std::span<const std::byte> pushConstants;
    Sources pushSources = 0;

    Robustness robust;
    bool nullDescriptor = false; ///< As the Vulkan feature: a missing or empty binding reads as 0 and drops writes.
    bool maintenance8 = false;   ///< As the Vulkan feature: the remainder of a negative number is defined.

    /// A workgroup that executes more scalar operations than this is reported as an endless loop, which ends the run.
    /// Operations spent in spin-waits are divided by the number of workgroups that are running.
    std::uint64_t stepLimit = defaultStepLimit;
    /// A dispatch is refused once it has executed this many scalar operations, or is projected to need twice as many.
    std::uint64_t totalStepLimit = std::numeric_limits<std::uint64_t>::max();
    /// Once a run has found a fault, it is cancelled when its slow-path work (Outcome::slowSteps) exceeds this limit.
    std::uint64_t slowStepsOfFaultyRun = std::numeric_limits<std::uint64_t>::max();
    /// Another thread or a signal handler may set this flag, which ends the run within milliseconds.
    const std::atomic<bool>* cancel = nullptr;

    /// The order of execution: `inOrder`, `interleaved`, or a greater number, which seeds a random interleaving.
    std::uint32_t schedule = inOrder;
    /// Whether to track each value's rounding error, and its taint: which inputs it depends on, and whether it depends
    /// on the order of atomics. The run computes the same values, but takes longer.
    bool traced = false;
    /// Makes float comparisons and float-to-integer conversions act as if nothing had been rounded. Needs `traced`.
    bool unrounded = false;
};

/// The kinds of bug found in shaders. eDiffers means that two runs disagree. eReconvergence is only ever a warning.
enum class FaultKind {
    eDiffers,
    eOutOfBounds,
    eUndefined,
    eRace,
    eBarrier,
    eCluster,
    eEndless,
    eProgress,
    eReconvergence
};

/// The names that users see, in the order of FaultKind.
inline constexpr std::array<std::string_view, 9> faultKindNames{
    "differs", "out-of-bounds", "undefined", "race", "barrier", "cluster", "endless", "progress", "reconvergence"};
constexpr std::string_view name(FaultKind kind) { return faultKindNames.at(static_cast<std::size_t>(kind)); }

/// The source location of a SPIR-V instruction. The strings are unescaped, and empty without debug information.
struct Place {
    std::uint32_t instruction = 0; ///< The index of the instruction in the SPIR-V module.
    std::string function;
    std::string file;
    std::uint32_t line = 0; ///< The source line, or 0 if it is unknown.
    std::string source;     ///< The text of the source line.
    std::string assembly;   ///< The instruction as spirv-dis shows it. It is set only if the line is unknown.
};

/// A bug found in the shader. One Fault stands for all occurrences of one kind of bug at one instruction.
struct Fault {
    FaultKind kind = FaultKind::eDiffers;
    /// Whether this is only a warning ("note"): Vulkan does not promise that the code works, but it usually does.
    bool note = false;
    std::string message; ///< Describes the first occurrence. It quotes the module's names without escaping.
    Place place;
    std::uint64_t count = 1;
    std::uint32_t origin = 0; ///< For a use of an undefined value, the SPIR-V instruction that produced the value.
    bool betweenWorkgroups = false; ///< For a race, whether it was always between two workgroups.
    bool betweenWrites = false;     ///< For a race, whether it was always between two plain writes.
    /// The taint bits of the inputs that the offending index, address, shift, divisor or lane number depended on in
    /// every occurrence. It is 0 unless Dispatch::traced turned taint tracking on.
    Sources sources = 0;
};

/// How a value in a buffer may depend on the order in which invocations reached an atomic. Only a run with another
/// Dispatch::schedule shows whether the order really changes the value.
struct OrderDependence {
    bool ofValue : 1 = false;   ///< The value came from an atomic's result, or from the last atomic exchange.
    bool ofAddress : 1 = false; ///< The value's address came from an atomic's result.
    /// The value was set under a branch on an atomic's result, or after a `break` or `return` under such a branch.
    bool ofBranch : 1 = false;

    [[nodiscard]] bool any() const { return ofValue || ofAddress || ofBranch; }
    bool operator==(const OrderDependence&) const = default;
};

/// Describes the last write to a scalar of a buffer, so that the scalar can be compared between two runs.
struct Written {
    std::uint32_t bytes = 0; ///< The scalar's size, or 0 if no scalar that was written starts at this byte.
    bool isFloat = false; ///< Whether the scalar is a float. A run with Dispatch::traced also detects bit-cast floats.
    // The rounding error and the order dependence below are set only if Dispatch::traced turned their tracking on.
    double roundingError = 0; ///< The distance between the value and the result of exact arithmetic.
    OrderDependence order;
};

struct ImageReach {
    std::uint64_t accesses = 0;
    std::uint64_t outside = 0;
    Extent extent{}; ///< The image size that would contain the out-of-bounds accesses, except negative ones.
};

struct Outcome {
    std::vector<Fault> faults; ///< The errors and warnings found in the shader, in order of first occurrence.
    std::vector<bool> reached; ///< For each basic block of the shader (Interface::blocks), whether it ran.
    bool finished = true;      ///< False if the run was cancelled, or stopped at an endless loop or a deadlock.
    bool cancelled = false;    ///< Whether the caller's cancel flag, or the work limit for faulty runs, ended the run.
    bool wrote = false;        ///< Whether any buffer or image was written.
    bool atomicsCompeted = false; ///< Whether results may depend on scheduling, through atomics or the shader clock.
    /// Whether rounding changed a float comparison or a float-to-integer conversion. Needs Dispatch::traced.
    bool roundingDecided = false;
    std::uint64_t steps = 0; ///< The most scalar operations that any one workgroup executed.
    std::uint64_t totalSteps = 0;
    std::uint64_t slowSteps = 0; ///< How much slow-path work was done: lanes handled singly, plus race checks.
    /// The code coverage of each instrumented instruction. It is empty unless the Kernel was built to record coverage.
    std::vector<Observation> observations;
    /// The size in bytes that each buffer accessed past its end would have needed, by index in Interface::buffers.
    std::map<std::size_t, std::uint64_t> overruns;
    /// For each entry of Dispatch::addresses that was accessed past its end, the size in bytes it would have needed.
    std::map<std::size_t, std::uint64_t> addressOverruns;
    /// For each image, by index in Interface::buffers, how many unsampled accesses it had and how many fell outside it.
    std::map<std::size_t, ImageReach> imageReach;
    /// Returns the type and rounding error of the value that the run last wrote at a host address, without reading it.
    /// This function object keeps the run's access records alive, which take up to four times the bytes written.
    std::function<Written(const std::byte*)> written;
};

/// The memory layout of a SPIR-V type. Vectors and matrices are described as arrays.
struct Layout {
    enum class Kind { eBool, eUnsigned, eSigned, eFloat, eAddress, eArray, eStruct };
    struct Member {
        std::string name;
        std::uint64_t offset = 0;
        std::shared_ptr<const Layout> layout;
    };
    Kind kind = Kind::eUnsigned;
    std::uint64_t bytes = 0; ///< The size up to the end of the last scalar. An array of unknown length counts as empty.
    std::uint64_t length = 0; ///< The length of an array, or 0 if the buffer's size decides it.
    std::uint64_t stride = 0;
    std::vector<Member> members;     ///< A struct's members, or an array's element as the only one.
    const Layout* pointee = nullptr; ///< The type behind a buffer device address. It lives as long as the Kernel.
};

/// A scalar in a buffer or a push constant block, named as in the shader's source: "lights[3].colour[1]".
struct Field {
    std::string name;
    std::uint64_t offset = 0;
    const Layout* scalar = nullptr; ///< The scalar's type, or null if the offset lies in padding.
};

struct Block {
    std::string name; ///< The block's instance name. It is empty if the shader names the members directly.
    std::shared_ptr<const Layout> layout;

    [[nodiscard]] Field fieldAt(std::uint64_t offset) const;
    /// Finds the scalar at a byte offset. It is quicker than fieldAt(), since it leaves Field::name empty.
    [[nodiscard]] Field scalarAt(std::uint64_t offset) const;
};

/// A buffer, an image or a sampler that the entry point uses. Several may share a binding.
struct Buffer : Block {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t descriptors = 1; ///< The length of an array of descriptors, or 0 if that is unknown.
    bool isUniform = false;        ///< Whether it is a uniform buffer or a uniform texel buffer.
    bool read = false;             ///< Whether the shader reads the buffer or image other than by atomics.
    bool written = false;
    bool atomic = false;
    std::optional<ImageType> image{}; ///< The type of an image or a texel buffer, for which `layout` means nothing.
    bool hasSampler = false;

    [[nodiscard]] bool isSampler() const { return hasSampler && !image; }
};

/// A basic block of a function that the entry point can call. All inlined copies of the function share one CodeBlock.
struct CodeBlock {
    Place place;          ///< The location of the block's first instruction with a line number, or of its label.
    bool isEmpty = false; ///< Whether the block does nothing but jump or return.
};

/// The workgroup size, the resources and other static properties of a specialized entry point.
struct Interface {
    std::array<std::uint32_t, 3> workgroupSize{};
    std::uint64_t sharedBytes = 0;
    std::vector<Buffer> buffers;
    Block pushConstants; ///< The push constant block. Its `layout` is null if the shader uses none.
    /// The byte ranges of push constants that the shader reads, as a map from each range's start to its end.
    std::map<std::uint64_t, std::uint64_t> pushed;
    std::vector<CodeBlock> blocks; ///< The shader's basic blocks, which are the same for every specialization.
    /// For each axis, whether the shader reads gl_WorkGroupID or gl_GlobalInvocationID, and so tells workgroups apart.
    std::array<bool, 3> readsWorkgroupId{};
    bool usesAddresses = false;
    bool hasAtomics = false; ///< Whether the shader has an atomic on any memory, shared memory included.
    /// Whether the shader has an atomic, a volatile access or a device-scope memory barrier on buffers or images.
    bool synchronizes = false;
};

/// The bits of specialization constants, by id. Ids that the module lacks are ignored, as in Vulkan.
using Specialization = std::map<std::uint32_t, std::uint64_t>;

class Module;
struct Program;

/// A validated SPIR-V module, from which Kernels are made. Copies are cheap, and many threads may use one at once.
class Shader {
public:
    /// Copies and validates the module. Throws Refusal.
    explicit Shader(std::span<const std::uint32_t> spirv);

private:
    friend class Kernel;
    std::shared_ptr<const Module> module_;
};

/// A specialized and decoded entry point. Copies are cheap, and any number of threads may run one at once.
class Kernel {
public:
    /// Decodes an entry point, or the only compute one if `entry` is empty. `withProbes` adds coverage. Throws Refusal.
    explicit Kernel(const Shader& shader, std::string_view entry = {}, const Specialization& specialization = {},
                    bool withProbes = false);
    explicit Kernel(std::span<const std::uint32_t> spirv, std::string_view entry = {},
                    const Specialization& specialization = {})
        : Kernel(Shader{spirv}, entry, specialization) {}

    [[nodiscard]] const Interface& interface() const;
    /// Lists the instructions that are instrumented for coverage: none, unless the constructor was given `withProbes`.
    [[nodiscard]] const Survey& survey() const;
    [[nodiscard]] Place place(std::uint32_t instruction) const;

    /// Runs a dispatch on the calling thread, directly in the caller's buffers. The cost grows with the memory that the
    /// shader accesses, not with the memory that is bound. Throws Refusal.
    [[nodiscard]] Outcome run(const Dispatch& dispatch, const Behaviour& behaviour) const;

private:
    std::shared_ptr<const Program> program_;
};

} // namespace vksg::sim
