// Copies the inputs of a dispatch for `vk-subgroup run --save`, which writes them out as a test with a manifest file.

#include "pipeline.hpp"

#include <fmt/core.h>
#include <images/description.hpp>

#include <algorithm>

namespace vksg::driver {
namespace {

/// The byte range of one buffer that a dispatch can access.
struct View {
    std::string name; ///< The binding's name, or empty for a buffer that is reached by its address.
    Bytes bytes;
};

/// A set of overlapping buffer ranges, with the smallest range of memory that contains them all.
struct Region {
    Bytes bytes;
    std::vector<View> views;
};

std::uintptr_t addressOf(Bytes bytes) { return reinterpret_cast<std::uintptr_t>(bytes.data()); }

std::string stringOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Names a descriptor by set and binding for a saved test: "0.1", or "0.1[2]" if the binding has several `descriptors`.
std::string nameOf(std::uint32_t set, std::uint32_t binding, std::uint32_t element, std::uint32_t descriptors) {
    return fmt::format("{}.{}", set, binding) + (descriptors == 1 ? "" : fmt::format("[{}]", element));
}

/// A bound descriptor that the shader can access.
struct UsedDescriptor {
    const sim::Binding* binding;
    std::string name;
    bool isImage = false;
    bool hasSampler = false;
    bool isWritten = false;

    [[nodiscard]] bool hasTexels() const { return isImage && binding->image && binding->image->format->hasTexels(); }
    [[nodiscard]] std::span<std::byte> memory() const { return hasTexels() ? binding->image->memory : binding->memory; }
};

std::vector<UsedDescriptor> descriptorsUsedBy(const sim::Interface& interface, const sim::Dispatch& dispatch) {
    std::vector<UsedDescriptor> all;
    for (const sim::Binding& binding : dispatch.bindings) {
        UsedDescriptor used{&binding, ""};
        for (const sim::Buffer& declared : interface.buffers) {
            if (declared.set != binding.set || declared.binding != binding.binding ||
                (declared.descriptors != 0 && binding.element >= declared.descriptors))
                continue;
            used = {&binding, nameOf(binding.set, binding.binding, binding.element, declared.descriptors),
                    used.isImage || declared.image, used.hasSampler || declared.hasSampler,
                    used.isWritten || declared.written};
        }
        if (!used.name.empty()) all.push_back(used);
    }
    return all;
}

/// Lists the buffers that a dispatch can access. An unbound one is listed as empty, so a replay invents no data for it.
std::vector<View> viewsOf(const sim::Interface& interface, const sim::Dispatch& dispatch,
                          const std::vector<UsedDescriptor>& all) {
    std::map<std::string, Bytes> bound;
    for (const sim::Buffer& buffer : interface.buffers)
        if (!buffer.image && !buffer.hasSampler) bound[nameOf(buffer.set, buffer.binding, 0, buffer.descriptors)] = {};
    for (const UsedDescriptor& used : all)
        if (!used.isImage && !used.hasSampler) bound[used.name] = used.binding->memory;
    std::vector<View> views;
    views.reserve(bound.size() + dispatch.addresses.size());
    for (const auto& [name, bytes] : bound) views.push_back({name, bytes});
    for (const sim::AddressRange& range : dispatch.addresses)
        if (!range.memory.empty()) views.push_back({"", range.memory});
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

/// Saves overlapping buffers as one input, named by address or by a binding that spans it. Other bindings alias it.
void addRegion(std::vector<Input>& inputs, const Region& region) {
    const auto whole =
        std::ranges::find(region.views, region.bytes.size(), [](auto& view) { return view.bytes.size(); });
    const bool isAddressed = whole == region.views.end() || std::ranges::count(region.views, "", &View::name) != 0;
    const std::string owner = isAddressed ? fmt::format("{:#x}", addressOf(region.bytes)) : whole->name;
    std::string bytes = stringOf(region.bytes);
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

bool isSameImage(const UsedDescriptor& a, const UsedDescriptor& b) {
    return a.hasTexels() && b.hasTexels() && a.memory().data() == b.memory().data() &&
           a.binding->image->levels == b.binding->image->levels &&
           textOf(*a.binding->image) == textOf(*b.binding->image);
}

bool overlap(std::span<std::byte> a, std::span<std::byte> b) {
    return std::less{}(a.data(), b.data() + b.size()) && std::less{}(b.data(), a.data() + a.size());
}

/// Returns an error message if an image shares written memory with another view or buffer. A saved test cannot do that.
std::string findOverlap(const std::vector<UsedDescriptor>& all) {
    for (const UsedDescriptor& written : all) {
        for (const UsedDescriptor& other : written.isWritten ? std::span{all} : std::span<const UsedDescriptor>{})
            if ((written.isImage || other.isImage) && overlap(written.memory(), other.memory()) &&
                !isSameImage(written, other))
                return fmt::format("bindings {} and {} show one image in two ways, which a manifest cannot say",
                                   written.name, other.name);
    }
    return "";
}

/// The total size in bytes of the images that the shader can access.
std::uint64_t imageBytes(const std::vector<UsedDescriptor>& all) {
    std::map<const std::byte*, std::uint64_t> sizes;
    for (const UsedDescriptor& used : all)
        if (used.hasTexels()) sizes[used.memory().data()] = used.memory().size();
    std::uint64_t bytes = 0;
    for (const auto& [start, size] : sizes) bytes += size;
    return bytes;
}

void addImages(std::vector<Input>& inputs, const std::vector<UsedDescriptor>& all) {
    std::multimap<const std::byte*, const UsedDescriptor*> saved;
    for (const UsedDescriptor& used : all) {
        const sim::Binding& binding = *used.binding;
        if (used.hasSampler && binding.sampler) inputs.push_back({"sampler", used.name, textOf(*binding.sampler)});
        if (!used.isImage) continue;
        const auto [first, last] = saved.equal_range(used.memory().data());
        const auto same =
            std::find_if(first, last, [&](const auto& entry) { return isSameImage(*entry.second, used); });
        if (!used.hasTexels()) {
            inputs.push_back({"buffer", used.name, "null"});
        } else if (same != last) {
            inputs.push_back({"buffer", used.name, "@" + same->second->name});
        } else {
            inputs.push_back(
                {"image", used.name, textOf(*binding.image) + ",file=", stringOf(texelsOf(*binding.image))});
            saved.emplace(used.memory().data(), &used);
        }
    }
}

/// The robust buffer access modes of the buffers that the shader uses. A saved test can state only one mode for all.
std::set<sim::BufferRobustness> robustnessInUse(const sim::Interface& interface, const sim::Robustness& robust) {
    std::set<sim::BufferRobustness> kinds;
    for (const sim::Buffer& buffer : interface.buffers)
        if (buffer.image ? buffer.image->isTexelBuffer : !buffer.hasSampler)
            kinds.insert(buffer.isUniform ? robust.uniformBuffers : robust.storageBuffers);
    return kinds;
}

} // namespace

Capture captureOf(const ComputeStage& stage, const sim::Dispatch& dispatch) {
    const sim::Interface& interface = stage.kernel.interface();
    const std::vector<UsedDescriptor> used = descriptorsUsedBy(interface, dispatch);
    const std::vector<Region> regions = regionsOf(viewsOf(interface, dispatch, used));
    const std::span<const std::byte> spirv = std::as_bytes(std::span{stage.code->words});
    std::uint64_t bytes = spirv.size() + imageBytes(used);
    for (const Region& region : regions) bytes += region.bytes.size();

    const std::set<sim::BufferRobustness> robustness = robustnessInUse(interface, dispatch.robust);
    Capture capture{.pipeline = stage.identity};
    if (bytes > maxCaptureBytes) {
        capture.whyLeftOut = fmt::format("it can reach {} MiB, and the limit for one dispatch is {} MiB",
                                         (bytes >> 20U) + 1, maxCaptureBytes >> 20U);
    } else if (dispatch.baseGroup != decltype(dispatch.baseGroup){}) {
        capture.whyLeftOut = "it starts at a base workgroup, which a manifest cannot say";
    } else if (robustness.size() > 1) {
        capture.whyLeftOut = "its uniform and storage buffers differ in robustness, which a manifest cannot say";
    } else {
        capture.whyLeftOut = findOverlap(used);
    }
    if (!capture.whyLeftOut.empty()) return capture;

    capture.spirv = stringOf(spirv);
    capture.entry = stage.entry;
    for (const auto& [id, bits] : stage.constants) capture.constants.push_back({id, bits});
    capture.widths = stage.subgroups.widths;
    capture.width = {stage.subgroups.widths.nearest(stage.subgroups.behaviour.lanes)};
    capture.mayBeShort = stage.subgroups.mayBeShort;
    capture.full = stage.subgroups.full;
    capture.groups = dispatch.groups;
    if (robustness.contains(sim::BufferRobustness::eAccess)) capture.flags.emplace_back("robust");
    if (robustness.contains(sim::BufferRobustness::eAccess2)) capture.flags.emplace_back("robust2");
    if (dispatch.robust.images && std::ranges::any_of(used, &UsedDescriptor::isImage))
        capture.flags.emplace_back("robust-images");
    if (dispatch.nullDescriptor) capture.flags.emplace_back("null-descriptor");
    if (dispatch.maintenance8) capture.flags.emplace_back("maintenance8");
    addImages(capture.inputs, used);
    for (const Region& region : regions) addRegion(capture.inputs, region);
    std::ranges::sort(capture.inputs, {}, &Input::name);
    if (const auto& layout = interface.pushConstants.layout) {
        const std::size_t size = std::min(layout->bytes, dispatch.pushConstants.size());
        capture.inputs.push_back({.key = "push-file", .file = stringOf(dispatch.pushConstants.first(size))});
    }
    return capture;
}

} // namespace vksg::driver
