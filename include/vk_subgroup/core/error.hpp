#pragma once

#include "size.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vksg {

/// docs/reference.md says when each arises.
enum class ErrorCode : std::uint8_t {
    // The device cannot do it.
    eNotSupported,
    eNotEnabled,
    eNotForStage,
    eSizeOutOfRange,
    eUnknownSize,
    eSpirvTooNew,
    eWorkgroupTooLarge,
    eTooManySubgroups,
    ePartialSubgroups,
    eClusterTooLarge,
    // The request or the shader is at fault on every device.
    eContradiction,
    eInvalidSize,
    eInvalidWorkgroup,
    eInvalidShader,
    // The module or its constants cannot be read.
    eEmptyModule,
    eNotSpirv,
    eByteSwapped,
    eTruncatedModule,
    eMalformedModule,
    eNoSuchEntryPoint,
    eAmbiguousEntryPoint,
    eConstantOutsideData,
    eConstantWrongSize,
    eConstantRepeated,
    eSizeConstantNotInteger,
    // Attaching, probing and tuning.
    eConflict,
    eNoTimestamps,
    eNoCorrectCandidate,
    ePipelineFailed,
    eDeviceLost,
    eVulkanFailed,
};

/// A stable name for logs and JSON, such as "not-enabled".
[[nodiscard]] constexpr std::string_view toString(ErrorCode code) {
    constexpr std::array<std::string_view, 31> names{
        "not-supported",
        "not-enabled",
        "not-for-stage",
        "size-out-of-range",
        "unknown-size",
        "spirv-too-new",
        "workgroup-too-large",
        "too-many-subgroups",
        "partial-subgroups",
        "cluster-too-large",
        "contradiction",
        "invalid-size",
        "invalid-workgroup",
        "invalid-shader",
        "empty-module",
        "not-spirv",
        "byte-swapped",
        "truncated-module",
        "malformed-module",
        "no-such-entry-point",
        "ambiguous-entry-point",
        "constant-outside-data",
        "constant-wrong-size",
        "constant-repeated",
        "size-constant-not-integer",
        "conflict",
        "no-timestamps",
        "no-correct-candidate",
        "pipeline-failed",
        "device-lost",
        "vulkan-failed",
    };
    static_assert(names.size() == static_cast<std::size_t>(ErrorCode::eVulkanFailed) + 1);
    return names[static_cast<std::size_t>(code)];
}

namespace detail {

/// A broken rule. `problem` and `remedy` name the other members in braces, and are filled in only on demand.
struct Obstacle {
    ErrorCode code{};
    std::string_view vuid{};  ///< Empty where Vulkan has none.
    std::string_view limit{}; ///< Vulkan's name for the limit or feature that stands in the way, if one does.
    const char* problem = "";
    const char* remedy = "";
    std::uint64_t found = 0;   ///< The offending number, where the message has one.
    std::uint64_t allowed = 0; ///< What it was held against.
    std::uint32_t id = 0;      ///< The specialization constant concerned.
    SizeSet sizes{};           ///< The subgroup sizes concerned.
    std::string_view name{};   ///< The stage, axis or operation concerned.
    SizeSet workingSizes{};    ///< requireSize() would succeed with each of these.
    SizeSet workingRange{};    ///< If not empty, sizeBetween() its two ends would succeed.
};

/// The outcome of a check on the caller's data: nothing if it passes.
using Verdict = std::optional<Obstacle>;

/// Stands in for an Obstacle in a search, which then pays nothing for explanations.
struct CodeOnly {
    constexpr CodeOnly() = default;
    constexpr CodeOnly(const Obstacle& obstacle) : code(obstacle.code) {}

    ErrorCode code{};
};

/// A rule of the device says whether it holds, and if not puts the reason in `why`: an Obstacle or a CodeOnly.
constexpr bool refuse(auto& why, const Obstacle& obstacle) {
    why = obstacle;
    return false;
}

/// Text that an Error must own because it comes from the caller's data. Too much ends in "...".
class Excerpt {
public:
    constexpr void append(std::string_view text) {
        if (length_ == 0) letters_ = {};
        for (const char letter : text) {
            if (length_ < letters_.size()) letters_[length_++] = letter;
            else letters_[length_ - 1] = letters_[length_ - 2] = letters_[length_ - 3] = '.';
        }
    }
    [[nodiscard]] constexpr std::string_view view() const {
        return length_ == 0 ? std::string_view{} : std::string_view{letters_.data(), length_};
    }

private:
    union {
        char unused_ = 0; // Most errors have no excerpt, and need not clear one.
        std::array<char, 254> letters_;
    };
    std::uint16_t length_ = 0;
};

/// "32", "32 or 64", "8, 16 or 32".
inline std::string listSizes(SizeSet sizes) {
    std::string text;
    for (const SubgroupSize size : sizes) {
        if (!text.empty()) text += size == sizes.largest() ? " or " : ", ";
        text += std::to_string(size.value());
    }
    return text;
}

} // namespace detail

/// Why something was rejected. A plain value that refers to nothing of the caller's.
struct Error : detail::Obstacle {
    constexpr Error(const detail::Obstacle& obstacle) : Obstacle(obstacle) {}

    std::optional<std::size_t> shaderIndex; ///< Of several shaders that must share a size, the one that blocks it.
    detail::Excerpt excerpt;

    /// The obstacle with its numbers and VUID, what would work, and the remedy. The one call in core that allocates.
    [[nodiscard]] std::string message() const {
        std::string text =
            shaderIndex ? "The shader at index " + std::to_string(*shaderIndex) + " blocks a common size. " : "";
        text += fill(problem);
        if (!vuid.empty()) text.append(" (").append(vuid).append(")");
        text += ". ";
        if (!workingSizes.empty()) text += "Exactly " + detail::listSizes(workingSizes) + " would work. ";
        if (!workingRange.empty()) {
            text += "Accepting every size from " + std::to_string(workingRange.smallest().value()) + " to " +
                    std::to_string(workingRange.largest().value()) + " would work. ";
        }
        return text + fill(remedy) + ".";
    }

private:
    [[nodiscard]] std::string fill(std::string_view pattern) const {
        std::string text;
        for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
            const std::size_t close = pattern.find('}', open);
            text.append(pattern.substr(0, open)).append(member(pattern.substr(open + 1, close - open - 1)));
            pattern.remove_prefix(close + 1);
        }
        return text.append(pattern);
    }

    [[nodiscard]] std::string member(std::string_view key) const {
        if (key == "found") return std::to_string(found);
        if (key == "allowed") return std::to_string(allowed);
        if (key == "id") return std::to_string(id);
        if (key == "sizes") return detail::listSizes(sizes);
        if (key == "limit") return std::string{limit};
        return std::string{key == "name" ? name : excerpt.view()};
    }
};

} // namespace vksg
