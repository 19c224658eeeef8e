#include "verifier/wishes.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tools::verifier {
namespace {

/// The elements of an array of descriptors that are made up, at the most, and if its length is unknown.
constexpr std::uint32_t mostDescriptors = 1024;
constexpr std::uint32_t usualDescriptors = 16;

} // namespace

bool isNamed(const Resource& resource, const BufferName& name) { return resource.name && name.covers(*resource.name); }

std::vector<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job) {
    const BufferName whole{{}, declared.set, declared.binding};
    if (declared.descriptors == 1) return {whole};
    std::set<std::uint32_t> elements;
    const std::uint32_t count = declared.descriptors == 0 ? usualDescriptors : declared.descriptors;
    for (std::uint32_t element = 0; element < std::min(count, mostDescriptors); ++element) elements.insert(element);
    const auto addNamed = [&](const auto& wishes) {
        for (const auto& given : wishes) {
            const std::uint32_t element = given.name.element.value_or(0);
            if (whole.covers(given.name) && (declared.descriptors == 0 || element < count)) elements.insert(element);
        }
    };
    addNamed(job.buffers);
    addNamed(job.images);
    addNamed(job.samplers);
    std::vector<BufferName> names;
    names.reserve(elements.size());
    for (const std::uint32_t element : elements) names.push_back({{}, declared.set, declared.binding, element});
    return names;
}

void refuseUnknown(const Resources& resources, const std::string& origin, const BufferName& name) {
    std::vector<std::string_view> labels;
    for (const Resource& resource : resources.all) {
        if (std::ranges::any_of(resource.views, [&](const View& view) { return name.covers(view.name); }))
            throw BadInput{origin, fmt::format("That buffer lies in buffer {}. Name that one.", resource.label)};
        if (resource.name) labels.push_back(resource.label);
    }
    throw BadInput{origin,
                   fmt::format("The shader uses no such buffer or image. It uses {}.", printable(join(labels), 200))};
}

} // namespace tools::verifier
