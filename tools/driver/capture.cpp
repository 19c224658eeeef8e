#include "capture.hpp"

#include "captured_images.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vksg::driver {
namespace {

/// Memory that a dispatch can reach.
struct View {
    std::string name; ///< Of the binding. Empty for a buffer that is reached by its address.
    Bytes bytes;
};

/// Views that overlap, and all the memory under them.
struct Region {
    Bytes bytes;
    std::vector<View> views;
};

std::uintptr_t addressOf(Bytes bytes) { return reinterpret_cast<std::uintptr_t>(bytes.data()); }

std::string textOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The descriptors of each binding that the shader uses, or 0 where it does not say.
using Used = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

std::vector<View> viewsOf(const sim::Interface& interface, const sim::Dispatch& dispatch) {
    Used used;
    for (const sim::Buffer& buffer : interface.buffers) {
        if (!buffer.image && !buffer.hasSampler) used[{buffer.set, buffer.binding}] = buffer.descriptors;
    }
    std::map<std::string, Bytes> bound;
    for (const auto& [place, descriptors] : used) bound[nameOf(place.first, place.second, 0, descriptors)] = {};
    for (const sim::Binding& binding : dispatch.bindings) {
        const auto use = used.find({binding.set, binding.binding});
        if (use != used.end() && (use->second == 0 || binding.element < use->second))
            bound[nameOf(binding.set, binding.binding, binding.element, use->second)] = binding.memory;
    }
    std::vector<View> views;
    views.reserve(bound.size() + dispatch.addresses.size());
    for (const auto& [name, bytes] : bound) views.push_back({name, bytes});
    for (const sim::AddressRange& range : dispatch.addresses) {
        if (!range.memory.empty()) views.push_back({"", range.memory});
    }
    return views;
}

std::vector<Region> regionsOf(std::vector<View> views) {
    std::ranges::sort(views, {}, [](const View& view) { return std::pair{addressOf(view.bytes), view.name}; });
    std::vector<Region> regions;
    for (const View& view : views) {
        if (regions.empty() || addressOf(view.bytes) >= addressOf(regions.back().bytes) + regions.back().bytes.size())
            regions.push_back({view.bytes, {}});
        Region& last = regions.back();
        const std::size_t end = addressOf(view.bytes) - addressOf(last.bytes) + view.bytes.size();
        last.bytes = {last.bytes.data(), std::max(last.bytes.size(), end)};
        last.views.push_back(view);
    }
    return regions;
}

/// The memory goes by a binding that covers it, unless addresses lead to it. The other bindings are aliases.
void addRegion(std::vector<Input>& inputs, const Region& region) {
    const auto whole =
        std::ranges::find(region.views, region.bytes.size(), [](auto& view) { return view.bytes.size(); });
    const bool isAddressed = whole == region.views.end() || std::ranges::count(region.views, "", &View::name) != 0;
    const std::string owner = isAddressed ? fmt::format("{:#x}", addressOf(region.bytes)) : whole->name;
    std::string bytes = textOf(region.bytes);
    if (bytes.empty()) inputs.push_back({"buffer", owner, "null"});
    else if (bytes.find_first_not_of('\0') != std::string::npos)
        inputs.push_back({"buffer", owner, "", std::move(bytes)});
    else inputs.push_back({"buffer", owner, fmt::format("zero:{}", bytes.size())});
    for (const View& view : region.views) {
        if (view.name.empty() || view.name == owner) continue;
        const std::size_t offset = addressOf(view.bytes) - addressOf(region.bytes);
        inputs.push_back({"buffer", view.name, fmt::format("@{}+{}:{}", owner, offset, view.bytes.size())});
    }
}

} // namespace

std::string nameOf(std::uint32_t set, std::uint32_t binding, std::uint32_t element, std::uint32_t descriptors) {
    return fmt::format("{}.{}", set, binding) + (descriptors == 1 ? "" : fmt::format("[{}]", element));
}

Capture captureOf(const ComputeStage& stage, const sim::Dispatch& dispatch) {
    const sim::Interface& interface = stage.kernel.interface();
    const std::vector<Region> regions = regionsOf(viewsOf(interface, dispatch));
    const std::span<const std::byte> spirv = std::as_bytes(std::span{stage.code->words});
    std::uint64_t bytes = spirv.size() + imageBytes(interface, dispatch);
    for (const Region& region : regions) bytes += region.bytes.size();

    Capture capture{.pipeline = stage.identity};
    if (bytes > maxCaptureBytes) {
        capture.whyLeftOut = fmt::format("it can reach {} MiB, and the limit for one dispatch is {} MiB",
                                         (bytes >> 20U) + 1, maxCaptureBytes >> 20U);
    } else if (dispatch.baseGroup != decltype(dispatch.baseGroup){}) {
        capture.whyLeftOut = "it starts at a base workgroup, which a manifest cannot say";
    } else {
        capture.whyLeftOut = captureImages(capture.inputs, interface, dispatch);
    }
    if (!capture.whyLeftOut.empty()) return capture;

    capture.spirv = textOf(spirv);
    capture.entry = stage.entry;
    for (const auto& [id, bits] : stage.constants) capture.constants.push_back({id, bits});
    capture.widths = sumOf(stage.subgroups.widths);
    capture.width = stage.subgroups.behaviour.lanes;
    capture.mayBeShort = stage.subgroups.mayBeShort;
    capture.full = stage.subgroups.full;
    capture.groups = dispatch.groups;
    if (dispatch.robust.storageBuffers != sim::BufferRobustness::eNone) capture.flags.emplace_back("robust");
    if (dispatch.nullDescriptor) capture.flags.emplace_back("null-descriptor");
    if (dispatch.maintenance8) capture.flags.emplace_back("maintenance8");
    for (const Region& region : regions) addRegion(capture.inputs, region);
    std::ranges::sort(capture.inputs, {}, &Input::name);
    if (const auto& layout = interface.pushConstants.layout) {
        const std::size_t size = std::min(layout->bytes, dispatch.pushConstants.size());
        capture.inputs.push_back({.key = "push-file", .file = textOf(dispatch.pushConstants.first(size))});
    }
    return capture;
}

std::uint64_t meritOf(const sim::Outcome& outcome) {
    const bool isQuick = outcome.totalSteps <= sim::defaultStepLimit / 8;
    const auto reached = static_cast<std::uint64_t>(std::ranges::count(outcome.reached, true));
    return 1 + reached + (isQuick ? std::uint64_t{1} << 32U : 0) + (outcome.wrote ? std::uint64_t{1} << 33U : 0);
}

} // namespace vksg::driver
