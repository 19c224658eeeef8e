#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Runs a SPIR-V compute shader on the CPU at any subgroup size, and checks it as a sanitizer would.
namespace vksg::sim {

/// Thrown for what the simulator will not load or run. what() is a sentence that names the cause.
class Refusal : public std::runtime_error {
public:
    enum class Cause {
        eInvalid,     ///< The module or the call breaks a rule.
        eUnsupported, ///< Images, cooperative matrices, another stage, or SPIR-V newer than the simulator.
        eTooLarge,    ///< A stated limit is passed.
    };
    Refusal(Cause reason, const std::string& message) : std::runtime_error(message), cause(reason) {}
    Cause cause;
};

enum class LaneOrder {
    eIndex,      ///< By gl_LocalInvocationIndex.
    eTiles,      ///< In rectangles of a 2D or 3D workgroup, as AMD and Intel may.
    eRoundRobin, ///< Dealt out like cards, which only the specification allows.
};

/// How a device forms subgroups.
struct Behaviour {
    std::uint32_t size = 32; ///< What gl_SubgroupSize says: a power of two up to 128.
    std::uint32_t lanes = 0; ///< How many of those run. 0 is all; fewer gives short subgroups.
    LaneOrder order = LaneOrder::eIndex;
};

/// The memory behind one descriptor. Bindings may overlap. Memory that the shader only reads is never written.
struct Binding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0; ///< The index in an array of descriptors.
    std::span<std::byte> memory;
};

/// Memory that buffer device addresses from `address` on stand for. Any other address is out of bounds.
struct AddressRange {
    std::uint64_t address = 0;
    std::span<std::byte> memory;
};

/// A step is one scalar operation of one invocation. This many take a second or two.
inline constexpr std::uint64_t defaultStepLimit = std::uint64_t{1} << 28;

struct Dispatch {
    std::array<std::uint32_t, 3> groups{1, 1, 1};
    std::array<std::uint32_t, 3> baseGroup{};
    std::vector<Binding> bindings; ///< One that is missing acts as an empty buffer.
    std::vector<AddressRange> addresses;
    std::span<const std::byte> pushConstants;
    /// As robustBufferAccess: outside a bound buffer, a read gives 0 and a write is dropped, with no fault.
    bool robust = false;
    /// A workgroup that takes more steps is an `endless` fault, and ends the run.
    std::uint64_t stepLimit = defaultStepLimit;
    /// A dispatch that takes more steps in all is refused, and so is one that is well on its way to twice as many.
    std::uint64_t totalStepLimit = std::numeric_limits<std::uint64_t>::max();

    // A second run with one of these shows whether a difference comes of the order of atomics, or of rounding.
    bool rescheduled = false; ///< The last subgroup goes first, and each gives way after every atomic.
    bool unrounded = false;   ///< Floats compare, and turn into integers, as exact arithmetic would have them.
};

/// A run never reports eDiffers, which comes of comparing two.
enum class FaultKind { eDiffers, eOutOfBounds, eUndefined, eRace, eBarrier, eCluster, eEndless };

/// The names that users see, in the order of FaultKind.
inline constexpr std::array<std::string_view, 7> faultKindNames{"differs", "out-of-bounds", "undefined", "race",
                                                                "barrier", "cluster",       "endless"};
constexpr std::string_view name(FaultKind kind) { return faultKindNames.at(static_cast<std::size_t>(kind)); }

/// An instruction of the module. The strings are the module's own bytes, and empty where it does not say.
struct Place {
    std::uint32_t instruction = 0; ///< Its index among the module's instructions, which identifies the place.
    std::string function;
    std::string file;
    std::uint32_t line = 0; ///< 0 when unknown.
    std::string source;     ///< The text of that line.
};

/// All that went wrong in one way at one place.
struct Fault {
    FaultKind kind = FaultKind::eDiffers;
    bool note = false;   ///< Only the specification forbids it: no real GPU is known to go wrong.
    std::string message; ///< Tells of the first time. It quotes the module's names as they are.
    Place place;
    std::uint64_t count = 1;
    std::uint32_t origin = 0; ///< Of an undefined value: the instruction that made it.
};

/// What the last write to a scalar of a buffer says about comparing it with another run's.
struct Written {
    std::uint32_t bytes = 0;  ///< The scalar's size, or 0 if none that was written starts here.
    bool isFloat = false;     ///< Also true of a float stored as its bits.
    double roundingError = 0; ///< How far it lies from the result of exact arithmetic.
    bool fromAtomic = false;  ///< What an atomic operation returned had a hand in writing it.
};

struct Outcome {
    std::vector<Fault> faults;    ///< And notes, in the order of their first occurrence.
    std::vector<bool> reached;    ///< For each of Interface::subgroupOperations, whether it ran.
    bool finished = true;         ///< False after an `endless` fault.
    bool wrote = false;           ///< Whether any buffer was written.
    bool atomicsCompeted = false; ///< Invocations of one workgroup took values from one atomic variable.
    bool roundingDecided = false; ///< Dispatch::unrounded would have made a difference.
    std::uint64_t steps = 0;      ///< Of the workgroup that took the most.
    /// For each of Interface::buffers that an access ran past, the bytes that it would have needed.
    std::map<std::size_t, std::uint64_t> overruns;
    /// Takes an address in the dispatch's memory, and does not read it.
    std::function<Written(const std::byte*)> written;
};

/// A type as it lies in memory. Vectors and matrices are arrays.
struct Layout {
    enum class Kind { eBool, eUnsigned, eSigned, eFloat, eAddress, eArray, eStruct };
    struct Member {
        std::string name;
        std::uint64_t offset = 0;
        std::shared_ptr<const Layout> layout;
    };
    Kind kind = Kind::eUnsigned;
    std::uint64_t bytes = 0;  ///< To the end of its last scalar. An array of unknown length counts as empty.
    std::uint64_t length = 0; ///< Of an array; 0 when the buffer's size decides.
    std::uint64_t stride = 0;
    std::vector<Member> members;     ///< An array has one, its element.
    const Layout* pointee = nullptr; ///< Of a buffer device address. It lives as long as the Kernel.
};

/// A scalar in a block, named as the shader would: "lights[3].colour[1]".
struct Field {
    std::string name;
    std::uint64_t offset = 0;
    const Layout* scalar = nullptr; ///< Null in padding.
};

struct Block {
    std::string name; ///< Empty for a block whose members are global names.
    std::shared_ptr<const Layout> layout;

    [[nodiscard]] Field fieldAt(std::uint64_t offset) const;
    /// The same without the name, which is quicker.
    [[nodiscard]] Field scalarAt(std::uint64_t offset) const;
};

/// A buffer that the entry point uses. Several may share a binding.
struct Buffer : Block {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t descriptors = 1; ///< 0 for an array of unknown length.
    bool read = false;             ///< Other than by atomics.
    bool written = false;
    bool atomic = false;
};

struct SubgroupOperation {
    std::string name;
    Place place;
};

/// What a specialized entry point needs and does.
struct Interface {
    std::array<std::uint32_t, 3> workgroupSize{};
    std::uint64_t sharedBytes = 0;
    std::vector<Buffer> buffers;
    Block pushConstants;                           ///< Without a layout if none is used.
    std::map<std::uint64_t, std::uint64_t> pushed; ///< Where each range of them that can be read begins and ends.
    std::vector<SubgroupOperation> subgroupOperations;
    bool usesAddresses = false;
};

/// The bits of specialization constants, by id. Ids that the module lacks are ignored, as in Vulkan.
using Specialization = std::map<std::uint32_t, std::uint64_t>;

struct Program;

/// A validated and decoded entry point. Copies are cheap, and any number of threads may run one at once.
class Kernel {
public:
    /// An empty `entry` means the only compute entry point. Keeps nothing of its arguments. Throws Refusal.
    explicit Kernel(std::span<const std::uint32_t> spirv, std::string_view entry = {},
                    const Specialization& specialization = {});

    [[nodiscard]] const Interface& interface() const;

    /// Runs on the calling thread, in the caller's memory. Its cost follows the memory touched, not the memory bound.
    /// Throws Refusal.
    [[nodiscard]] Outcome run(const Dispatch& dispatch, const Behaviour& behaviour) const;

private:
    std::shared_ptr<const Program> program_;
};

} // namespace vksg::sim
