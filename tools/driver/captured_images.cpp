#include "captured_images.hpp"

#include "capture.hpp"

#include <images/description.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace vksg::driver {
namespace {

/// A descriptor that the shader can reach.
struct Reached {
    const sim::Binding* binding;
    std::string name;
    bool isImage = false;
    bool hasSampler = false;
    bool isWritten = false;

    [[nodiscard]] bool hasTexels() const { return isImage && binding->image && binding->image->format->hasTexels(); }
    [[nodiscard]] std::span<std::byte> memory() const { return hasTexels() ? binding->image->memory : binding->memory; }
};

std::vector<Reached> reachedBy(const sim::Interface& interface, const sim::Dispatch& dispatch) {
    std::vector<Reached> all;
    for (const sim::Binding& binding : dispatch.bindings) {
        Reached reached{&binding, ""};
        for (const sim::Buffer& declared : interface.buffers) {
            if (declared.set != binding.set || declared.binding != binding.binding ||
                (declared.descriptors != 0 && binding.element >= declared.descriptors))
                continue;
            reached = {&binding, nameOf(binding.set, binding.binding, binding.element, declared.descriptors),
                       reached.isImage || declared.image, reached.hasSampler || declared.hasSampler,
                       reached.isWritten || declared.written};
        }
        if (!reached.name.empty()) all.push_back(reached);
    }
    return all;
}

bool isSameImage(const Reached& a, const Reached& b) {
    return a.hasTexels() && b.hasTexels() && a.memory().data() == b.memory().data() &&
           a.binding->image->levels == b.binding->image->levels &&
           textOf(*a.binding->image) == textOf(*b.binding->image);
}

bool overlap(std::span<std::byte> a, std::span<std::byte> b) {
    return std::less{}(a.data(), b.data() + b.size()) && std::less{}(b.data(), a.data() + a.size());
}

/// Only a write shows that two descriptors share memory.
std::string findOverlap(const std::vector<Reached>& all) {
    for (const Reached& written : all) {
        for (const Reached& other : written.isWritten ? std::span{all} : std::span<const Reached>{}) {
            if ((written.isImage || other.isImage) && overlap(written.memory(), other.memory()) &&
                !isSameImage(written, other))
                return fmt::format("bindings {} and {} show one image in two ways, which a manifest cannot say",
                                   written.name, other.name);
        }
    }
    return "";
}

} // namespace

std::uint64_t imageBytes(const sim::Interface& interface, const sim::Dispatch& dispatch) {
    std::map<const std::byte*, std::uint64_t> sizes;
    for (const Reached& reached : reachedBy(interface, dispatch)) {
        if (reached.hasTexels()) sizes[reached.memory().data()] = reached.memory().size();
    }
    std::uint64_t bytes = 0;
    for (const auto& [start, size] : sizes) bytes += size;
    return bytes;
}

std::string captureImages(std::vector<Input>& inputs, const sim::Interface& interface, const sim::Dispatch& dispatch) {
    const std::vector<Reached> all = reachedBy(interface, dispatch);
    if (std::string reason = findOverlap(all); !reason.empty()) return reason;
    std::multimap<const std::byte*, const Reached*> saved;
    for (const Reached& reached : all) {
        const sim::Binding& binding = *reached.binding;
        if (reached.hasSampler && binding.sampler)
            inputs.push_back({"sampler", reached.name, textOf(*binding.sampler)});
        if (!reached.isImage) continue;
        const auto [first, last] = saved.equal_range(reached.memory().data());
        const auto same =
            std::find_if(first, last, [&](const auto& entry) { return isSameImage(*entry.second, reached); });
        if (!reached.hasTexels()) {
            inputs.push_back({"buffer", reached.name, "null"});
        } else if (same != last) {
            inputs.push_back({"buffer", reached.name, "@" + same->second->name});
        } else {
            const std::vector<std::byte> texels = texelsOf(*binding.image);
            inputs.push_back({"image",
                              reached.name,
                              textOf(*binding.image) + ",file=",
                              {reinterpret_cast<const char*>(texels.data()), texels.size()}});
            saved.emplace(reached.memory().data(), &reached);
        }
    }
    return "";
}

} // namespace vksg::driver
