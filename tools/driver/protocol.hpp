#pragma once

#include "report/finding.hpp"

#include <vk_subgroup/core/size.hpp>

#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

/// The messages between `vk-subgroup run` and the driver. Both come from one build, so nothing here is a stored format.
namespace vksg::driver {

/// The environment variable that names a reference device or a size. ":WIDTH" may follow, for where the size can vary.
inline constexpr const char* deviceVariable = "VK_SUBGROUP_DEVICE";
/// The environment variable for --max-steps: how many steps one workgroup may take before it counts as endless.
inline constexpr const char* stepLimitVariable = "VK_SUBGROUP_MAX_STEPS";
/// The environment variable with the path of the socket for events. Without it, findings go to standard error.
inline constexpr const char* reportVariable = "VK_SUBGROUP_REPORT";
/// If this variable is set, events carry the inputs of dispatches.
inline constexpr const char* saveVariable = "VK_SUBGROUP_SAVE";

/// The most bytes that the module and the inputs of one saved dispatch may have in all.
inline constexpr std::uint64_t maxCaptureBytes = std::uint64_t{64} << 20U;

/// One input of a dispatch, in the terms of a manifest's `verify` table.
struct Input {
    std::string key;    ///< The key in that table, such as "buffer".
    std::string name{}; ///< A binding such as "0.1", if the key holds a table.
    std::string text{}; ///< The value. If there is a file, its name is appended to this.
    std::string file{}; ///< The contents of the input's file, or empty if it has none.

    friend bool operator==(const Input&, const Input&) = default;
};

struct ConstantBits {
    std::uint32_t id = 0;
    std::uint64_t bits = 0;
};

/// A copy of a dispatch's module and inputs from just before it ran, for `run --save`.
struct Capture {
    std::uint64_t pipeline = 0; ///< A hash of the pipeline's code, constants and flags, equal in every process.
    std::string name{};         ///< The pipeline's debug name, or else one made from its module.
    std::string whyLeftOut{};   ///< Why the dispatch cannot be saved. If there is a reason, no member below is set.

    std::string spirv{};
    std::string entry{};
    std::vector<ConstantBits> constants{};
    SizeSet widths{};        ///< The subgroup sizes that the driver could have chosen.
    SizeSet width{};         ///< The one subgroup size that the driver chose.
    bool mayBeShort = false; ///< At some of `widths`, fewer lanes run than gl_SubgroupSize says.
    bool full = false;       ///< At each of `widths`, every subgroup is full.
    std::array<std::uint32_t, 3> groups{};
    std::vector<std::string> flags{}; ///< The keys of the manifest's `verify` table that are to be true.
    std::vector<Input> inputs{};
    std::uint64_t stepLimit = 0; ///< The value for `verify --max-steps`, or 0 if its default is ample.
    std::uint64_t score = 0;     ///< Of two dispatches without a fault, the one with the higher score is saved.
};

/// How far a process has come in setting up Vulkan, in order.
enum class Progress : std::uint8_t { eNone, eLoaded, eInstance, eDevice };

/// What a thread or a queue is now doing, so that a run which is stopped can name the shader or the wait.
struct Activity {
    std::uint64_t owner = 0; ///< Identifies the thread or the queue in its process. 0 means that nothing has changed.
    std::string sentence{};  ///< Empty when the activity has ended.
};

/// One message from the driver to `run`. Each is sent as it happens, so that a crash loses nothing.
struct Event {
    Progress progress = Progress::eNone;
    std::uint64_t dispatches = 0;
    SizeSet widths{};      ///< The subgroup sizes that the driver could have chosen.
    bool lostWork = false; ///< The device is lost, with commands that did not run.
    std::vector<tools::Finding> findings{};
    std::optional<Capture> capture{};
    Activity activity{};
};

std::string encode(const Event& event);

/// Takes the first event off `bytes`, if all of it has arrived. Throws if they are not what encode() gives.
std::optional<Event> decode(std::string_view& bytes);

/// Owns a file descriptor, if it is not negative.
class File {
public:
    explicit File(int descriptor = -1) : descriptor_(descriptor) {}
    File(File&& other) noexcept : descriptor_(other.release()) {}
    File& operator=(File&& other) noexcept;
    ~File();

    [[nodiscard]] int get() const { return descriptor_; }
    [[nodiscard]] int release() { return std::exchange(descriptor_, -1); }

private:
    int descriptor_;
};

/// Passes on the result of a system call, or throws errno as a std::system_error if the result is negative.
inline int checked(int result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

/// These open the two ends of a Unix socket, whose path may be of any length. They throw std::system_error.
File listenAt(const std::string& path);
File connectTo(const std::string& path);

} // namespace vksg::driver
