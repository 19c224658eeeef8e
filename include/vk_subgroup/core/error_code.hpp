#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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
    // Later codes go last, so that the numbers of the others stay.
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

} // namespace vksg
