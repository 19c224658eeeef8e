#pragma once

#include "plan.hpp"
#include "shader.hpp"

/// What drivers are known to do with sizes and lanes, beyond what they report. The library's guarantees and the
/// tools' simulated devices all go by this one table.
namespace vksg {

enum class Habit : std::uint8_t {
    eHidesWidths,        ///< Where it reports 32 and no range, it compiles for 8, 16 or 32.
    eRunsShort,          ///< Where gl_SubgroupSize has to read the default size, it may run fewer lanes.
    eRunsRequiredShort,  ///< It may do so with a required size too, unless the require-full flag is set.
    eIgnoresRequireFull, ///< It may do so in spite of the require-full flag.
    eIgnoresSpirv16,     ///< It goes by the flags alone: SPIR-V 1.6 neither frees the size nor fills the subgroups.
    eFillsInTiles,       ///< It may give a subgroup a tile of a 2D workgroup, and not consecutive invocations.
    eHidesWidth64,       ///< The driver may run 64 lanes although it reports only 32.
};

namespace detail {

struct DriverHabits {
    std::string_view who;
    EnumSet<Habit> habits;
    std::uint32_t vendorID = 0;       ///< 0 for any.
    std::uint32_t driverID = 0;       ///< 0 for any.
    std::uint32_t exceptVendorID = 0; ///< 0 for none.
    std::string_view source;

    [[nodiscard]] constexpr bool appliesTo(const Capabilities& device) const {
        return (vendorID == 0 || vendorID == device.vendorID) && (driverID == 0 || driverID == device.driverID) &&
               (exceptVendorID == 0 || exceptVendorID != device.vendorID);
    }
};

/// The result of expectedSubgroups().
struct ExpectedSubgroups {
    SizeSet widths{};                          ///< The driver chooses among these.
    std::optional<SubgroupSize> builtInSize{}; ///< What gl_SubgroupSize reads. Empty if it reads the chosen width.

    friend constexpr bool operator==(ExpectedSubgroups, ExpectedSubgroups) = default;
};

} // namespace detail

/// A device has the habits of every row that applies to it.
inline constexpr std::array<detail::DriverHabits, 8> driverHabits{{
    {.who = "Intel's GPUs",
     .habits = {Habit::eHidesWidths, Habit::eRunsShort},
     .vendorID = 0x8086,
     .source = "github.com/google/uVkCompute/issues/43"},
    {.who = "MoltenVK",
     .habits = {Habit::eIgnoresSpirv16},
     .driverID = VK_DRIVER_ID_MOLTENVK,
     .source = "fixed_subgroup_size in MoltenVK's MVKPipeline.mm"},
    {.who = "MoltenVK on GPUs other than Apple's",
     .habits = {Habit::eRunsShort, Habit::eIgnoresRequireFull},
     .driverID = VK_DRIVER_ID_MOLTENVK,
     .exceptVendorID = 0x106B,
     .source = "github.com/KhronosGroup/MoltenVK/issues/1553"},
    {.who = "MoltenVK from 1.4.2 on, on AMD's GPUs",
     .habits = {Habit::eHidesWidth64},
     .vendorID = 0x1002,
     .driverID = VK_DRIVER_ID_MOLTENVK,
     .source = "commit 714c1245 of MoltenVK"},
    {.who = "Mesa on Adreno",
     .habits = {Habit::eRunsShort, Habit::eRunsRequiredShort, Habit::eIgnoresSpirv16},
     .driverID = VK_DRIVER_ID_MESA_TURNIP,
     .source = "tu_shader_key_subgroup_size in Mesa's tu_shader.cc"},
    {.who = "Mesa on Adreno 7xx",
     .habits = {Habit::eFillsInTiles},
     .driverID = VK_DRIVER_ID_MESA_TURNIP,
     .source = "force_linear_dispatch in Mesa's ir3_nir.c"},
    {.who = "Mesa on Intel, in a shader with images",
     .habits = {Habit::eFillsInTiles},
     .driverID = VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA,
     .source = "walk_order in Mesa's Intel drivers"},
    {.who = "AMD's compiler, by an option",
     .habits = {Habit::eFillsInTiles},
     .driverID = VK_DRIVER_ID_AMD_OPEN_SOURCE,
     .source = "reconfigWorkgroupLayout and forceCsThreadIdSwizzling in LLPC's pipeline options"},
}};

[[nodiscard]] constexpr EnumSet<Habit> habitsOf(const Capabilities& device) {
    EnumSet<Habit> habits;
    for (const auto& row : driverHabits) {
        if (row.appliesTo(device)) habits = habits | row.habits;
    }
    return habits;
}

namespace detail {

/// Whether this device reports 32 as its only size, and may still run 64 lanes.
constexpr bool hidesWidth64(const Capabilities& device) {
    return device.subgroupSize == 32 && (reportedRange(device) - SizeSet{32}).empty() &&
           habitsOf(device).contains(Habit::eHidesWidth64);
}

} // namespace detail

/// The sizes that the driver may really run when nothing pins one. It is empty if the report does not tell.
[[nodiscard]] constexpr SizeSet widths(const Capabilities& device) {
    const SizeSet range = detail::reportedRange(device);
    const auto defaultSize = SubgroupSize::from(device.subgroupSize);
    if (!defaultSize) return device.subgroupSize == 0 ? range : SizeSet{};
    if (range.empty() && *defaultSize == 32 && habitsOf(device).contains(Habit::eHidesWidths))
        return SizeSet::between(8, 32);
    if (detail::hidesWidth64(device)) return {32, 64};
    const SizeSet reported = range | SizeSet{*defaultSize};
    return SizeSet::between(reported.smallest(), reported.largest());
}

/// What a driver is known to do with a compute shader of that SPIR-V version. It is for imitating the driver, and is no
/// guarantee: a Plan also covers whatever else Vulkan allows. A required size that the device lacks counts as none.
[[nodiscard]] constexpr detail::ExpectedSubgroups expectedSubgroups(const Capabilities& device, std::uint32_t spirv,
                                                                    const Controls& controls = {}) {
    const EnumSet<Habit> habits = habitsOf(device);
    const SizeSet all = widths(device);
    const auto required = SubgroupSize::from(controls.requiredSize.value_or(0));
    const bool isRequired = required && all.contains(*required) && !detail::hidesWidth64(device);
    const bool variesUnasked = spirv >= spirvVersion(1, 6) && !habits.contains(Habit::eIgnoresSpirv16);
    if (all.empty() || (!isRequired && (controls.allowVarying || variesUnasked))) return {all};

    const SubgroupSize size = isRequired ? *required : all.nearest(device.subgroupSize);
    if (detail::hidesWidth64(device)) return {all, size};
    const bool isFilled = controls.requireFull && !habits.contains(Habit::eIgnoresRequireFull);
    const bool runsShort = !isFilled && habits.contains(isRequired ? Habit::eRunsRequiredShort : Habit::eRunsShort);
    return {runsShort ? all & SizeSet::between(1, size) : SizeSet{size}, size};
}

} // namespace vksg
