#pragma once

#include "plan.hpp"
#include "shader.hpp"

/// A table of driver quirks ("habits"): subgroup behavior that a driver's reported properties omit or contradict. The
/// library's guarantees and the tools' simulated devices both follow this one table.
namespace vksg {

enum class Habit : std::uint8_t {
    eHidesWidths,        ///< The driver may run 8, 16 or 32 lanes although it reports 32 and no range.
    eRunsShort,          ///< The driver may run smaller subgroups than the default size that gl_SubgroupSize reads.
    eRunsRequiredShort,  ///< The driver may run fewer lanes than a required size, unless require-full is set.
    eIgnoresRequireFull, ///< The driver may run fewer lanes than gl_SubgroupSize even with require-full.
    eIgnoresSpirv16,     ///< SPIR-V 1.6 neither lets the size vary nor fills subgroups; only the flags do.
    eFillsInTiles,       ///< A subgroup may be a tile of a 2D workgroup, and not consecutive invocations.
    eHidesWidth64,       ///< The driver may run 64 lanes although it reports only 32.
    eReducesBadly,       ///< The driver's scans are slower than shuffles, and its sums can be wrong under emulation.
};

namespace detail {

/// The vendor and driver IDs that select the devices to which an entry in the table of driver quirks applies.
struct DriverIDs {
    std::uint32_t vendorID = 0;       ///< The GPU vendor that has the quirks, or 0 for any.
    std::uint32_t driverID = 0;       ///< The VkDriverId that has the quirks, or 0 for any.
    std::uint32_t exceptVendorID = 0; ///< A vendor whose GPUs do not have the quirks, or 0.
};

struct DriverHabits : DriverIDs {
    constexpr DriverHabits(std::string_view name, DriverIDs ids, EnumSet<Habit> known, std::string_view evidence)
        : DriverIDs(ids), who(name), habits(known), source(evidence) {}

    std::string_view who;
    EnumSet<Habit> habits;
    std::string_view source;
};

/// The subgroup sizes that a driver is expected to run, and what gl_SubgroupSize then reads.
struct ExpectedSubgroups {
    SizeSet widths{};                          ///< The sizes that the driver chooses among.
    std::optional<SubgroupSize> builtInSize{}; ///< What gl_SubgroupSize reads; empty if it is the real size.

    friend constexpr bool operator==(ExpectedSubgroups, ExpectedSubgroups) = default;
};

/// Whether a device reports 32 as its only subgroup size, but has the driver quirk of running 64 lanes anyway.
constexpr bool hidesWidth64(const Capabilities& device, EnumSet<Habit> habits) {
    return habits.contains(Habit::eHidesWidth64) && device.subgroupSize == 32 &&
           SizeSet{32}.containsAll(reportedRange(device));
}

} // namespace detail

/// The known quirks of drivers, with their sources. A device has the quirks of every entry that matches its IDs.
inline constexpr auto driverHabits = [] {
    using enum Habit;
    using Row = detail::DriverHabits;
    return std::array{
        Row("Intel's GPUs", {.vendorID = 0x8086}, {eHidesWidths, eRunsShort}, "github.com/google/uVkCompute/issues/43"),
        Row("MoltenVK", {.driverID = VK_DRIVER_ID_MOLTENVK}, {eIgnoresSpirv16},
            "fixed_subgroup_size in MoltenVK's MVKPipeline.mm"),
        Row("MoltenVK on GPUs other than Apple's", {.driverID = VK_DRIVER_ID_MOLTENVK, .exceptVendorID = 0x106B},
            {eRunsShort, eIgnoresRequireFull}, "github.com/KhronosGroup/MoltenVK/issues/1553"),
        Row("MoltenVK from 1.4.2 on, on AMD's GPUs", {.vendorID = 0x1002, .driverID = VK_DRIVER_ID_MOLTENVK},
            {eHidesWidth64}, "commit 714c1245 of MoltenVK"),
        Row("Mesa on Adreno", {.driverID = VK_DRIVER_ID_MESA_TURNIP}, {eRunsShort, eRunsRequiredShort, eIgnoresSpirv16},
            "tu_shader_key_subgroup_size in Mesa's tu_shader.cc"),
        Row("Mesa on Adreno 7xx", {.driverID = VK_DRIVER_ID_MESA_TURNIP}, {eFillsInTiles},
            "force_linear_dispatch in Mesa's ir3_nir.c"),
        Row("Mesa on Intel, in a shader with images", {.driverID = VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA},
            {eFillsInTiles}, "walk_order in Mesa's Intel drivers"),
        Row("AMD's compiler, by an option", {.driverID = VK_DRIVER_ID_AMD_OPEN_SOURCE}, {eFillsInTiles},
            "reconfigWorkgroupLayout and forceCsThreadIdSwizzling in LLPC's pipeline options"),
        Row("NVIDIA's GPUs", {.vendorID = 0x10DE}, {eReducesBadly},
            "bench/emulation and tests/emulation, on an H100 with driver 580.178"),
    };
}();

[[nodiscard]] constexpr EnumSet<Habit> habitsOf(const Capabilities& device) {
    EnumSet<Habit> habits;
    for (const auto& row : driverHabits) {
        const bool isVendor = row.vendorID == 0 || row.vendorID == device.vendorID;
        const bool isDriver = row.driverID == 0 || row.driverID == device.driverID;
        const bool isExcepted = row.exceptVendorID != 0 && row.exceptVendorID == device.vendorID;
        if (isVendor && isDriver && !isExcepted) habits = habits | row.habits;
    }
    return habits;
}

/// The subgroup sizes that the driver may really run if no size is required; empty if its report does not tell.
[[nodiscard]] constexpr SizeSet widths(const Capabilities& device) {
    const SizeSet range = detail::reportedRange(device);
    const auto defaultSize = SubgroupSize::from(device.subgroupSize);
    if (!defaultSize) return device.subgroupSize == 0 ? range : SizeSet{};
    if (range.empty() && *defaultSize == 32 && habitsOf(device).contains(Habit::eHidesWidths))
        return SizeSet::between(8, 32);
    if (detail::hidesWidth64(device, habitsOf(device))) return {32, 64};
    const SizeSet reported = range | SizeSet{*defaultSize};
    return SizeSet::between(reported.smallest(), reported.largest());
}

/// Predicts the subgroup sizes that a driver runs for a compute shader of SPIR-V version `spirv`. This serves to
/// simulate the driver and is no guarantee, as Vulkan allows more. A required size that the device lacks is ignored.
[[nodiscard]] constexpr detail::ExpectedSubgroups expectedSubgroups(const Capabilities& device, std::uint32_t spirv,
                                                                    const Controls& controls = {}) {
    const EnumSet<Habit> habits = habitsOf(device);
    const SizeSet all = widths(device);
    const auto required = SubgroupSize::from(controls.requiredSize.value_or(0));
    const bool isRequired = required && all.contains(*required) && !detail::hidesWidth64(device, habits);
    const bool variesWithoutFlag = spirv >= spirvVersion(1, 6) && !habits.contains(Habit::eIgnoresSpirv16);
    if (all.empty() || (!isRequired && (controls.allowVarying || variesWithoutFlag))) return {all};

    const SubgroupSize size = isRequired ? *required : all.nearest(device.subgroupSize);
    if (detail::hidesWidth64(device, habits)) return {all, size};
    const bool isFilled = controls.requireFull && !habits.contains(Habit::eIgnoresRequireFull);
    const bool runsShort = !isFilled && habits.contains(isRequired ? Habit::eRunsRequiredShort : Habit::eRunsShort);
    return {runsShort ? all & SizeSet::between(1, size) : SizeSet{size}, size};
}

} // namespace vksg
