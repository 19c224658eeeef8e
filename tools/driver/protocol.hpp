#pragma once

#include "report/finding.hpp"

#include <vk_subgroup/core/size.hpp>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

/// The messages between `vk-subgroup run` and the driver. Both come from one build, so nothing here is a stored format.
namespace vksg::driver {

/// The environment variable that selects the simulated device: "amdGcn", a subgroup size ("64") or both ("intelUhd:8").
inline constexpr const char* deviceVariable = "VK_SUBGROUP_DEVICE";
/// The environment variable for how many scalar operations one workgroup may run before it counts as endless.
inline constexpr const char* stepLimitVariable = "VK_SUBGROUP_MAX_STEPS";
/// The environment variable with the path of the socket to report to. If it is unset, reports go to standard error.
inline constexpr const char* reportVariable = "VK_SUBGROUP_REPORT";
/// If this environment variable is set, the driver sends copies of dispatches' inputs for `run --save`.
inline constexpr const char* saveVariable = "VK_SUBGROUP_SAVE";

/// Reads an environment variable, or returns `fallback` if it is unset or empty.
inline std::string variable(const char* name, const std::string& fallback) {
    const char* value = std::getenv(name);
    return value == nullptr || *value == '\0' ? fallback : value;
}

/// The most bytes that the module and the inputs of one saved dispatch may have in all.
inline constexpr std::uint64_t maxCaptureBytes = std::uint64_t{64} << 20U;

/// One input of a saved dispatch. It becomes the line `verify.<key>.<name> = "<text>"` of the test's manifest file.
struct Input {
    std::string key;    ///< The kind of input, as the manifest file names it, such as "buffer" or "push-file".
    std::string name{}; ///< The descriptor's set and binding, such as "0.1". It is empty for push constants.
    std::string text{}; ///< The setting's value, such as "zero:64". The name of any input file is appended to it.
    std::string file{}; ///< The contents of the input's file, or empty if it has none.

    friend bool operator==(const Input&, const Input&) = default;
};

struct ConstantBits {
    std::uint32_t id = 0;
    std::uint64_t bits = 0;
};

/// A copy of a dispatch's module and inputs from just before it ran, which `vk-subgroup run --save` saves as a test.
struct Capture {
    std::uint64_t pipeline = 0; ///< A hash of the pipeline's code, constants and flags, equal in every process.
    std::string name{};         ///< The pipeline's debug name, or else one made from its module.
    std::string whyLeftOut{};   ///< Why the dispatch cannot be saved as a test, or empty if it can.

    std::string spirv{};
    std::string entry{};
    std::vector<ConstantBits> constants{};
    SizeSet widths{};        ///< The subgroup sizes that the driver could have chosen for this pipeline.
    SizeSet width{};         ///< The one subgroup size that the driver chose.
    bool mayBeShort = false; ///< Whether a subgroup may run fewer lanes than gl_SubgroupSize says.
    bool full = false;       ///< Whether every subgroup is full, at every size that the driver could choose.
    std::array<std::uint32_t, 3> groups{};
    std::vector<std::string> flags{}; ///< The Boolean options that `vk-subgroup verify` needs to replay this dispatch.
    std::vector<Input> inputs{};
    std::uint64_t stepLimit = 0; ///< The --max-steps that `vk-subgroup verify` needs for a replay. 0 is the default.
    std::uint64_t score = 0;     ///< Ranks dispatches as tests. Of a pipeline's fault-free ones, the best is saved.
};

/// The stages that the tested program goes through in setting up Vulkan, in order.
enum class Progress : std::uint8_t { eNone, eLoaded, eInstance, eDevice };

/// What a thread or a queue is now doing, so that if the program is stopped, the report can say where it was.
struct Activity {
    std::uint64_t owner = 0; ///< Identifies the thread or queue, or is 0 if the event reports no activity.
    std::string sentence{};  ///< A description of the activity for the user, or empty when it has ended.
};

/// One message from the driver to the `vk-subgroup run` process. Each is sent at once, so that a crash loses nothing.
struct Event {
    Progress progress = Progress::eNone;
    std::uint64_t dispatches = 0;
    SizeSet widths{};      ///< The subgroup sizes that the driver could have chosen for the dispatched pipeline.
    bool lostWork = false; ///< Whether the device was lost before all submitted commands had run.
    std::vector<tools::Finding> findings{};
    std::optional<Capture> capture{};
    Activity activity{};
};

std::string encode(const Event& event);

/// Removes and returns the first event in `bytes`, or nothing if it is incomplete. Throws if the bytes are malformed.
std::optional<Event> decode(std::string_view& bytes);

/// Owns a file descriptor and closes it on destruction. A negative descriptor means that there is none.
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
