#include "verifier/inputs/given.hpp"

namespace tools::verifier {
namespace {

using Numeric = sim::Format::Numeric;
using GivenImage = Given<sim::ImageDescription>;

std::string nameOf(const Resource& resource) {
    const std::string& name = resource.block.name;
    return name.empty() ? "image " + resource.label : fmt::format("image {} ({})", resource.label, printable(name, 80));
}

std::string valuesOf(Numeric numeric, bool is64Bit) {
    if (numeric != Numeric::eUint && numeric != Numeric::eSint) return "floats";
    return fmt::format("{}signed integers{}", numeric == Numeric::eUint ? "un" : "", is64Bit ? " of 64 bits" : "");
}

void checkFormat(const Resource& resource, const sim::ImageType& type, const sim::Format& format,
                 const std::string& origin) {
    if (type.format != nullptr && type.format != &format)
        throw BadInput{origin, fmt::format("The shader declares {} as {}.", nameOf(resource), type.format->glslName)};
    const std::string needed = valuesOf(type.numeric, type.is64Bit);
    if (const std::string held = valuesOf(format.numeric, format.is64Bit); held != needed)
        throw BadInput{origin, fmt::format("That format holds {}, and the shader takes {} for {}.", held,
                                           nameOf(resource), needed)};
}

/// Says what is wrong with an extent, as the end of a sentence. The result is empty if the extent suits the type.
std::string_view problemWith(const sim::Extent& extent, const sim::ImageType& type) {
    const sim::ImageShape shape = type.shape;
    const auto [width, height, depth] = extent;
    if (shape.dimensions == 1 && height != 1)
        return shape.isArray ? "is an array of rows, so give WIDTHx1xLAYERS" : "has one dimension";
    if (shape.isCube && (width != height || depth % 6 != 0 || (!shape.isArray && depth != 6)))
        return "is made of cubes, each with 6 square layers";
    if (depth != 1 && !shape.isCube && !shape.isArray && !shape.isVolume()) return "has neither depth nor layers";
    if (std::max({type.isTexelBuffer ? 1 : width, height, depth}) > maxImageLength)
        return "can have at most 16384 texels along each axis";
    return {};
}

sim::Extent extentOf(const Resource& resource, const sim::ImageType& type, const GivenImage& given) {
    sim::Extent extent{1, 1, type.shape.isCube ? 6U : 1U};
    std::ranges::copy(given.value.extent, extent.begin());
    std::string_view problem = problemWith(extent, type);
    if (given.value.extent.size() < type.shape.dimensions)
        problem = type.shape.isVolume() ? "needs WIDTHxHEIGHTxDEPTH" : "needs WIDTHxHEIGHT";
    if (!problem.empty()) throw BadInput{given.origin, fmt::format("The shader's {} {}.", nameOf(resource), problem)};
    return extent;
}

/// Applies one --image option. Omitted settings keep their values, which may come from an option for the whole array.
void apply(Resource& resource, const GivenImage& given) {
    if (!resource.image)
        throw BadInput{given.origin, fmt::format("Binding {} is a buffer. Use --buffer.", resource.label)};
    Image& image = *resource.image;
    const sim::ImageDescription& description = given.value;
    if (description.format != nullptr) {
        checkFormat(resource, image.type, *description.format, given.origin);
        image.format = description.format;
    }
    if (!description.extent.empty()) image.givenExtent = extentOf(resource, image.type, given);
    const std::uint32_t mostLevels = image.givenExtent || image.type.isTexelBuffer
                                         ? image.mostLevels(image.givenExtent.value_or(sim::Extent{}))
                                         : UINT32_MAX;
    if (description.levels.value_or(1) > mostLevels)
        throw BadInput{given.origin,
                       fmt::format("There is room for only {} in {}.", counted(mostLevels, "level"), nameOf(resource))};
    if (description.levels) image.givenLevels = description.levels;
    if (description.swizzle != decltype(description.swizzle){}) image.swizzle = description.swizzle;
    resource.block = image.block(resource.block.name);
    for (View& view : resource.views) view.block = resource.block;
    if (!image.givenExtent) return;
    resource.declaredBytes = image.bytes(*image.givenExtent);
    if (resource.declaredBytes > maxBufferBytes)
        throw BadInput{given.origin, fmt::format("The texels of {} would take more than 256 MiB.", nameOf(resource))};
}

/// Derives a texel buffer's length, or an image's number of mip levels, from the size of the data that the user gave.
void fitToContents(const Resource& resource, Image& image, const Job& job) {
    const std::size_t size = resource.given->size();
    if (image.type.isTexelBuffer && !image.givenExtent) image.givenExtent = image.extentOfBuffer(size);
    if (!image.givenExtent)
        throw BadInput{job.shader,
                       fmt::format("The contents of {} are given, but not its extent. Add that to --image {}.",
                                   nameOf(resource), resource.label)};
    const sim::Extent& extent = *image.givenExtent;
    if (!image.givenLevels) {
        std::vector<sim::ImageLevel> levels = image.levels(extent);
        while (levels.size() > 1 && bytesOf(*image.format, levels) != size) levels.pop_back();
        image.givenLevels = static_cast<std::uint32_t>(levels.size());
    }
    if (image.bytes(extent) == size) return;
    throw BadInput{
        job.shader,
        fmt::format("{} are given for {}, but {} texels of {} take {} in {}. A file holds raw texels, with no header.",
                    counted(size, "byte"), nameOf(resource), fmt::join(extent, "x"), image.format->name,
                    image.bytes(extent), counted(image.levels(extent).size(), "level"))};
}

/// Throws BadInput if an image binding aliases a buffer or a part of an image, or an image is also bound as a buffer.
void checkView(const Resource& resource, const View& view, const sim::Buffer& declared, const Job& job) {
    const bool isWhole = view.offset == 0 && !view.bytes;
    if (declared.image ? resource.image && isWhole : !resource.image || view.name != resource.name) return;
    throw BadInput{job.shader,
                   fmt::format("Binding {} is {}, so it cannot show {}binding {}.", view.name.text(),
                               declared.image ? "an image" : "a buffer", isWhole ? "" : "a part of ", resource.label)};
}

} // namespace

void applyImageOptions(Resources& resources, const Job& job, const Subject& subject) {
    for (const GivenImage& given : byName(job.images))
        for (Resource* named : findNamed(resources, given.origin, given.name)) apply(*named, given);
    for (const sim::Buffer& declared : subject.interface().buffers)
        for (const BufferName& name : descriptorsOf(declared, job))
            if (declared.hasSampler) resources.samplers[name] = sim::usualSampler;
    for (const auto& given : byName(job.samplers)) {
        std::vector<std::string> others;
        for (auto& [name, sampler] : resources.samplers) {
            if (given.name.covers(name)) sampler = given.value;
            else others.push_back(name.text());
        }
        if (others.size() == resources.samplers.size())
            throw BadInput{
                given.origin,
                fmt::format("The shader uses no such sampler. It uses {}.",
                            printable(join(std::vector<std::string_view>{others.begin(), others.end()}), 200))};
    }
}

void checkImages(Resources& resources, const Job& job, const Subject& subject) {
    for (Resource& resource : resources.all) {
        for (const sim::Buffer& declared : subject.interface().buffers)
            for (const View& view : resource.views)
                if (bindingOf(declared).covers(view.name) && !declared.isSampler())
                    checkView(resource, view, declared, job);
        if (std::optional<Image>& image = resource.image; image && resource.given) fitToContents(resource, *image, job);
    }
}

} // namespace tools::verifier
