#pragma once

#include "size.hpp"

#include <array>
#include <string_view>

namespace vksg {

/// The kind of an Error. docs/reference.md says when each one arises.
enum class ErrorCode : std::uint8_t {
    // The device cannot do what was asked.
    eNotSupported,
    eNotEnabled,
    eNotForStage,
    eSizeOutOfRange,
    eUnknownSize,
    eUnknownLimit,
    eSpirvTooNew,
    eWorkgroupTooLarge,
    eSharedMemoryTooLarge,
    eTooManySubgroups,
    ePartialSubgroups,
    eClusterTooLarge,
    // The request or the shader is at fault.
    eContradiction,
    eOverLimit,
    eInvalidSize,
    eInvalidWorkgroup,
    eInvalidShader,
    eEmptyArray,
    // The module or its constants cannot be read.
    eEmptyModule,
    eNotSpirv,
    eByteSwapped,
    eTruncatedModule,
    eMalformedModule,
    eNoSuchEntryPoint,
    eAmbiguousEntryPoint,
    eNoSuchConstant,
    eConstantOutsideData,
    eConstantWrongSize,
    eConstantWrongType,
    eConstantRepeated,
    eSizeConstantNotInteger,
    // Merging a create info, probing or tuning failed.
    eConflict,
    eNoTimestamps,
    eNoCorrectCandidate,
    ePipelineFailed,
    eDeviceLost,
    eVulkanFailed,
    // New error codes are added at the end, so that existing codes keep their numeric values.
    eNoSizeClaimed,
    eCannotEmulate,
};

/// A stable name for logs and JSON, such as "not-enabled".
[[nodiscard]] constexpr std::string_view toString(ErrorCode code) {
    // clang-format off
    constexpr std::array names{
        "not-supported", "not-enabled", "not-for-stage", "size-out-of-range", "unknown-size", "unknown-limit",
        "spirv-too-new", "workgroup-too-large", "shared-memory-too-large", "too-many-subgroups", "partial-subgroups",
        "cluster-too-large",
        "contradiction", "over-limit", "invalid-size", "invalid-workgroup", "invalid-shader", "empty-array",
        "empty-module", "not-spirv", "byte-swapped", "truncated-module", "malformed-module", "no-such-entry-point",
        "ambiguous-entry-point", "no-such-constant", "constant-outside-data", "constant-wrong-size",
        "constant-wrong-type", "constant-repeated", "size-constant-not-integer",
        "conflict", "no-timestamps", "no-correct-candidate", "pipeline-failed", "device-lost", "vulkan-failed",
        "no-size-claimed", "cannot-emulate"};
    // clang-format on
    static_assert(names.size() == static_cast<std::size_t>(ErrorCode::eCannotEmulate) + 1);
    return names[static_cast<std::size_t>(code)];
}

/// The names that an Error's text uses for the library's functions and settings. A program that wraps the library can
/// pass its own names, such as those of its command-line options.
struct Vocabulary {
    std::string_view sizeVerbs = "requireSize(), sizeBetween()";
    std::string_view anySize = "anySize()";
    std::string_view fullSubgroups = "fullSubgroups()";
    std::string_view guardedClusters = "guardedClusters()";
    std::string_view sizeConstant = "sizeConstant()";
    std::string_view specialize = "specialize()";
    std::string_view ignoreAbsent = "IfAbsent::eIgnore";
    std::string_view entryPoint = "entryPoint()";
    std::string_view entryStage = "its stage";
    /// The words by which an error message blames whatever limits the Vulkan version, as in "... has only Vulkan 1.0".
    std::string_view versionLimiter = "this device, or the instance's apiVersion,";
    /// The advice that an error message gives when a subgroup feature is supported but not enabled.
    std::string_view enableFeatures = "Create the device from the createInfo() of a DeviceSetup";
    /// The advice that an error message gives when a Request has too many constants or too long an entry point name.
    std::string_view makeRoom = "Give them to a StageBuilder instead";
    std::string_view defaultSize = "requireDefaultSize()";
    std::string_view orEmulate = "orEmulate()";
};

/// Why the library rejected a shader, its requirements or a call. It points at none of the caller's data.
struct Error {
    /// The templates of an error's text, in which {member} stands for that member of the Error or Vocabulary. They are
    /// string literals that are filled in only on demand, so that making an Error is constexpr.
    struct Wording {
        const char* cause = "";
        const char* fix = "";
        std::array<char, 256> quote{}; ///< Run-time text, such as a name, that replaces "{quote}" in the message.
    };

    ErrorCode code{};
    std::string_view vuid{};  ///< The Vulkan rule that would be broken; empty if there is none.
    std::string_view limit{}; ///< Vulkan's name for the limit or feature that stands in the way, if one does.
    Wording wording{};
    std::uint64_t found = 0;                  ///< The offending number, where the message has one.
    std::uint64_t allowed = 0;                ///< The limit that the offending number was compared with.
    std::uint32_t id = 0;                     ///< The specialization constant that the error is about.
    SizeSet sizes{};                          ///< The subgroup sizes that the message mentions.
    SizeSet accepted{};                       ///< The subgroup sizes that the caller accepts, for the message.
    std::string_view name{};                  ///< The stage, axis or operation that the error is about.
    SizeSet workingSizes{};                   ///< Subgroup sizes that the caller could require instead.
    SizeSet workingRange{};                   ///< Sizes that would work if the caller let the driver pick among them.
    std::optional<std::size_t> shaderIndex{}; ///< For commonSize() and buildTogether(), the shader at fault.
    bool followsConstant = false;             ///< Whether the workgroup axis at fault depends on spec constant `id`.
    bool canEmulate = false;                  ///< Whether emulating the subgroup size is likely to avoid this error.

    /// A sentence that says what is wrong, with its numbers.
    [[nodiscard]] std::string cause(const Vocabulary& words = {}) const {
        std::string text = fill(wording.cause, words) + '.';
        if (!shaderIndex) return text;
        return "The shader at index " + std::to_string(*shaderIndex) + " blocks a common size. " + text;
    }

    /// A sentence that says what to do about the error.
    [[nodiscard]] std::string remedy(const Vocabulary& words = {}) const {
        std::string text = fill(wording.fix, words);
        const bool hasFix = !text.empty();
        // Appends one suggestion to the text. After an earlier one, it adds ", or" and lowercases the first letter.
        const auto offer = [&](std::string way) {
            if (!text.empty()) way = ", or " + way.replace(0, 1, 1, static_cast<char>(way[0] | 0x20));
            text += way;
        };
        if (canEmulate) offer(fill("Add {orEmulate} to have the shader rewritten", words));
        if (!workingSizes.empty() || !workingRange.empty()) {
            offer("Accept " +
                  (workingSizes.empty() ? "every size in " + workingRange.toString() : workingSizes.toList()) +
                  " if the shader is right there");
        }
        if (!hasFix && !canEmulate) offer("Use another shader");
        return text + '.';
    }

    /// The full error message: what is wrong, what to do about it, and any VUID in brackets.
    [[nodiscard]] std::string message(const Vocabulary& words = {}) const {
        std::string text = cause(words) + ' ' + remedy(words);
        return vuid.empty() ? text : text.append(" [").append(vuid).append("]");
    }

private:
    [[nodiscard]] std::string fill(std::string_view pattern, const Vocabulary& words) const {
        std::string text;
        for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
            const std::size_t close = pattern.find('}', open);
            text.append(pattern.substr(0, open)).append(member(pattern.substr(open + 1, close - open - 1), words));
            pattern.remove_prefix(close + 1);
        }
        return text.append(pattern);
    }

    [[nodiscard]] std::string member(std::string_view key, const Vocabulary& words) const {
        if (key == "found") return std::to_string(found);
        if (key == "allowed") return std::to_string(allowed);
        if (key == "id") return std::to_string(id);
        if (key == "axis")
            return std::string{name} +
                   (followsConstant ? ", which follows specialization constant " + std::to_string(id) + ',' : "");
        if (key == "sizes") return sizes.toList();
        if (key == "accepted") return accepted.toString();
        if (key == "unwanted") return (sizes - accepted).toList();
        return std::string{phrase(key, words)};
    }

    [[nodiscard]] std::string_view phrase(std::string_view key, const Vocabulary& words) const {
        if (key == "quote") return wording.quote.data();
        if (key == "limit") return limit;
        if (key == "sizeVerbs") return words.sizeVerbs;
        if (key == "anySize") return words.anySize;
        if (key == "defaultSize") return words.defaultSize;
        if (key == "orEmulate") return words.orEmulate;
        if (key == "fullSubgroups") return words.fullSubgroups;
        if (key == "guardedClusters") return words.guardedClusters;
        if (key == "sizeConstant") return words.sizeConstant;
        if (key == "specialize") return words.specialize;
        if (key == "ignoreAbsent") return words.ignoreAbsent;
        if (key == "entryPoint") return words.entryPoint;
        if (key == "entryStage") return words.entryStage;
        if (key == "versionLimiter") return words.versionLimiter;
        if (key == "enableFeatures") return words.enableFeatures;
        if (key == "makeRoom") return words.makeRoom;
        return name;
    }
};

std::ostream& operator<<(std::ostream& out, std::same_as<ErrorCode> auto code) { return out << toString(code); }
std::ostream& operator<<(std::ostream& out, const std::same_as<Error> auto& error) { return out << error.message(); }

namespace detail {

using enum ErrorCode;

/// The result of checking a rule: the error, or nothing if the rule holds.
using Violation = std::optional<Error>;

/// Makes an Error. `rule` gives its code, VUID and limit name, `values` the numbers for its message, and `cause` and
/// `fix` the message's templates. `quote` replaces "{quote}" in them; it is copied, and cut short if it is long.
constexpr Error errorOf(const Error& rule, Error values, const char* cause, const char* fix = "",
                        std::string_view quote = {}) {
    values.code = rule.code;
    values.vuid = rule.vuid;
    values.limit = rule.limit;
    values.wording = {cause, fix};
    const std::size_t room = values.wording.quote.size() - 1;
    for (std::size_t index = 0; index < quote.size() && index < room; ++index)
        values.wording.quote[index] = quote.size() > room && index + 3 >= room ? '.' : quote[index];
    return values;
}

constexpr Error errorOf(const Error& rule, const char* cause, const char* fix = "", std::string_view quote = {}) {
    return errorOf(rule, Error{}, cause, fix, quote);
}

} // namespace detail
} // namespace vksg
