#pragma once

#include "report/finding.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// What `vk-subgroup run` and the driver tell each other. Both come of one build, so nothing here is a stored format.
namespace vksg::driver {

/// A reference device's name or a size, then optionally ":WIDTH" for the pipelines that leave the driver a choice.
inline constexpr const char* deviceVariable = "VK_SUBGROUP_DEVICE";
/// The steps that one workgroup may take.
inline constexpr const char* stepLimitVariable = "VK_SUBGROUP_MAX_STEPS";
/// The socket that events are sent to. Without it, the findings go to standard error.
inline constexpr const char* reportVariable = "VK_SUBGROUP_REPORT";
/// If it is set, events carry the inputs of dispatches.
inline constexpr const char* saveVariable = "VK_SUBGROUP_SAVE";

/// The most that the module and the inputs of one saved dispatch may take.
inline constexpr std::uint64_t maxCaptureBytes = std::uint64_t{64} << 20U;

/// One input of a dispatch, in the terms of a manifest's `verify` table.
struct Input {
    std::string key;    ///< Such as "buffer".
    std::string name{}; ///< Such as "0.1", if that key holds a table.
    std::string text{}; ///< The value, or all of it that comes before a file's name.
    std::string file{}; ///< The bytes of that file. Empty for none.

    friend bool operator==(const Input&, const Input&) = default;
};

struct ConstantBits {
    std::uint32_t id = 0;
    std::uint64_t bits = 0;
};

/// A dispatch as it was about to run.
struct Capture {
    std::uint64_t pipeline = 0; ///< The same in every process that makes it of the same code, constants and flags.
    std::string name{};         ///< The best that the program or the module has for it.
    std::string whyLeftOut{};   ///< If this is not empty, nothing below is set.

    std::string spirv{};
    std::string entry{};
    std::vector<ConstantBits> constants{};
    std::uint32_t widths = 0; ///< Those that the driver could have chosen among, as their sum.
    std::uint32_t width = 0;  ///< The one that it chose.
    bool mayBeShort = false;  ///< At some of them, gl_SubgroupSize says more.
    bool full = false;        ///< At each of them, every subgroup is full.
    std::array<std::uint32_t, 3> groups{};
    std::vector<std::string> flags{}; ///< The keys of `verify` that are true.
    std::vector<Input> inputs{};
    std::uint64_t stepLimit = 0; ///< 0 if `verify`'s own leaves plenty of room.
    std::uint64_t merit = 0;     ///< Of two dispatches without a fault, the one with more is the better test.
};

/// How far a process has come, in order.
enum class Progress : std::uint8_t { eNone, eLoaded, eInstance, eDevice };

/// Each is sent as it happens, so that a crash loses nothing.
struct Event {
    Progress progress = Progress::eNone;
    std::uint64_t dispatches = 0;
    std::uint32_t widths = 0; ///< As in a Capture.
    bool lostWork = false;    ///< The device is lost, with commands that did not run.
    std::vector<tools::Finding> findings{};
    std::optional<Capture> capture{};
};

std::string encode(const Event& event);

/// Takes the first event off `bytes`, if all of it has arrived. Throws if they are not what encode() gives.
std::optional<Event> decode(std::string_view& bytes);

/// Owns a file descriptor, if it is not negative.
class File {
public:
    explicit File(int descriptor = -1) : descriptor_(descriptor) {}
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    [[nodiscard]] int get() const { return descriptor_; }
    [[nodiscard]] int release() { return std::exchange(descriptor_, -1); }

private:
    int descriptor_;
};

/// The two ends of a socket in the file system, whose path may be of any length. They throw std::system_error.
File listenAt(const std::string& path);
File connectTo(const std::string& path);

} // namespace vksg::driver
