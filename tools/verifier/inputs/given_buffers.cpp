#include "verifier/inputs/given.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <set>

namespace tools::verifier {
namespace {

constexpr std::size_t maxTotalBytes = std::size_t{1} << 30;

sim::Block untypedBlock(const BufferName& name) { return pointeeBlock("buffer " + name.text(), {}); }

/// Merges a declaration into its binding's resource. The first declaration that the shader reads gives the type.
void declare(Resource& resource, const BufferName& name, const sim::Buffer& declared) {
    if (!resource.name || (declared.read && !resource.read)) {
        resource.image = declared.image ? std::optional{imageOf(*declared.image)} : std::nullopt;
        resource.block = resource.image ? resource.image->block(declared.name) : sim::Block{declared};
    }
    resource.name = name;
    resource.label = name.text();
    resource.views = {{name, resource.block}};
    resource.declaredBytes = std::max(resource.declaredBytes, declared.image ? 0 : declared.layout->bytes);
    resource.read = resource.read || declared.read;
    resource.written = resource.written || declared.written;
    resource.atomic = resource.atomic || declared.atomic;
}

/// Generates random contents, with floats from -1 to 1. The values must never change: users' saved results need them.
Bytes randomValues(const Resource& resource, std::size_t size, std::uint64_t seed) {
    std::seed_seq sequence{seed, seed >> 32, resource.name.value_or(BufferName{}).address() >> 32};
    std::mt19937_64 random{sequence};
    Bytes bytes(size);
    for (std::size_t offset = 0; offset < size;) {
        const sim::Field field = resource.scalarAt(offset);
        const ScalarType type = field.scalar != nullptr && field.offset == offset
                                    ? typeOf(*field.scalar)
                                    : ScalarType{ScalarType::Kind::eUnsigned, 1};
        std::uint64_t bits = random();
        if (type.kind == ScalarType::Kind::eFloat)
            bits = floatBits(static_cast<double>(bits >> 11) * 0x1p-52 - 1, type.bytes);
        std::memcpy(&bytes[offset], &bits, std::min<std::size_t>(type.bytes, size - offset));
        offset += type.bytes;
    }
    return bytes;
}

std::size_t sizeOf(const GivenBuffer& given) {
    if (const auto* zeros = std::get_if<Zeros>(&given.contents)) return zeros->bytes;
    if (const auto* random = std::get_if<RandomValues>(&given.contents)) return random->bytes;
    return std::get<SharedBytes>(given.contents)->size();
}

SharedBytes contentsOf(const Resource& resource, const GivenBuffer& given, std::uint64_t seed) {
    if (const auto* bytes = std::get_if<SharedBytes>(&given.contents)) return *bytes;
    return std::make_shared<Bytes>(std::holds_alternative<Zeros>(given.contents)
                                       ? Bytes(sizeOf(given))
                                       : randomValues(resource, sizeOf(given), seed));
}

bool hasOwnMemory(const GivenBuffer& given) {
    return !std::holds_alternative<Alias>(given.contents) && !std::holds_alternative<NullDescriptor>(given.contents);
}

void giveContents(Resources& resources, const Job& job) {
    std::map<const Resource*, const GivenBuffer*> sources;
    for (const GivenBuffer* given : byName(job.buffers)) {
        if (hasOwnMemory(*given)) forEachNamed(resources, *given, [&](Resource& named) { sources[&named] = given; });
    }
    std::uint64_t total = 0;
    for (const Resource& resource : resources.all)
        total += sources.contains(&resource) ? sizeOf(*sources[&resource]) : resource.declaredBytes;
    if (total > maxTotalBytes) throw BadInput{job.shader, "The buffers would take more than 1 GiB together."};
    for (Resource& resource : resources.all) {
        if (sources.contains(&resource)) resource.given = contentsOf(resource, *sources[&resource], job.seed);
    }
}

void checkAliasesFit(Resources& resources, const Job& job) {
    for (const GivenBuffer& given : job.buffers) {
        const auto* alias = std::get_if<Alias>(&given.contents);
        if (alias == nullptr || (alias->offset == 0 && !alias->bytes)) continue;
        const Resource& target = resources.all[findOrAdd(resources, alias->target, {})];
        const std::size_t size = target.given ? target.given->size() : 0;
        if (alias->offset > size || alias->bytes.value_or(0) > size - alias->offset)
            throw BadInput{given.origin, fmt::format("That lies outside the {} that are given for buffer {}.",
                                                     counted(size, "byte"), target.label)};
    }
}

void expect(Resource& resource, const Expectation& expectation) {
    const std::size_t size = expectation.bytes->size();
    if (!resource.given) resource.given = std::make_shared<Bytes>(size);
    if (size == 0 || size > resource.given->size())
        throw BadInput{expectation.origin, fmt::format("The file has {}, and the buffer has {}.", counted(size, "byte"),
                                                       resource.given->size())};
    resource.expected = expectation.bytes;
    resource.written = true;
}

} // namespace

bool isNamed(const Resource& resource, const BufferName& name) { return resource.name && name.covers(*resource.name); }

std::vector<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job) {
    const BufferName whole{{}, declared.set, declared.binding};
    if (declared.descriptors == 1) return {whole};
    std::set<std::uint32_t> elements;
    const std::uint32_t count = declared.descriptors == 0 ? tuning::usualDescriptors : declared.descriptors;
    for (std::uint32_t element = 0; element < std::min(count, tuning::mostDescriptors); ++element)
        elements.insert(element);
    const auto addNamed = [&](const auto& options) {
        for (const auto& given : options) {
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

std::size_t findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block) {
    const auto found = std::ranges::find_if(resources.all, [&](const Resource& x) { return isNamed(x, name); });
    if (found != resources.all.end()) return static_cast<std::size_t>(found - resources.all.begin());
    resources.all.push_back({.name = name, .label = name.text(), .block = block, .declaredBytes = block.layout->bytes});
    return resources.all.size() - 1;
}

void addDeclaredBuffers(Resources& resources, const Job& job, const Subject& subject) {
    std::map<BufferName, Resource> named;
    const auto declareAll = [&](const sim::Interface& interface) {
        for (const sim::Buffer& declared : interface.buffers) {
            if (declared.isSampler()) continue;
            for (const BufferName& name : descriptorsOf(declared, job)) declare(named[name], name, declared);
        }
    };
    declareAll(subject.interface());
    for (const SubgroupSize size : job.sizeConstants.empty() ? SizeSet{} : subject.sizes())
        declareAll(subject.kernel(size).interface());
    for (auto& [name, resource] : named) resources.all.push_back(std::move(resource));
    for (const GivenBuffer& given : job.buffers) {
        if (!given.name.placedAt) continue;
        Resource& placed = resources.all[findOrAdd(resources, given.name, untypedBlock(given.name))];
        placed.address = given.name.placedAt;
        placed.read = placed.written = true;
    }
}

void addAliases(Resources& resources, const Job& job) {
    for (const GivenBuffer* given : byName(job.buffers)) {
        if (hasOwnMemory(*given)) continue;
        std::vector<Resource> taken;
        forEachNamed(resources, *given, [&](const Resource& named) { taken.push_back(named); });
        std::erase_if(resources.all, [&](const Resource& resource) { return isNamed(resource, given->name); });
        const auto* alias = std::get_if<Alias>(&given->contents);
        if (alias == nullptr) continue;
        if (given->name.placedAt || std::ranges::any_of(job.buffers, [&](const GivenBuffer& other) {
                return other.name.covers(alias->target) && !hasOwnMemory(other);
            }))
            throw BadInput{given->origin, "Only a binding can be an alias, and only of a buffer with its own memory."};
        Resource& target = resources.all[findOrAdd(resources, alias->target, untypedBlock(alias->target))];
        for (const Resource& resource : taken) {
            target.views.push_back({resource.views[0].name, resource.block, alias->offset, alias->bytes});
            target.read = target.read || resource.read;
            target.written = target.written || resource.written;
            target.atomic = target.atomic || resource.atomic;
        }
    }
}

void applyGivenBuffers(Resources& resources, const Job& job) {
    giveContents(resources, job);
    checkAliasesFit(resources, job);
    for (const Expectation* expectation : byName(job.expectations))
        forEachNamed(resources, *expectation, [&](Resource& named) { expect(named, *expectation); });
    for (const Exemption* exemption : byName(job.unordered))
        forEachNamed(resources, *exemption,
                     [&](Resource& named) { named.unorderedRecordBytes = exemption->recordBytes; });
    for (const Exemption* exemption : byName(job.scratch))
        forEachNamed(resources, *exemption, [](Resource& named) { named.scratch = true; });
}

void applyGivenFills(Resources& resources, const Job& job) {
    for (const GivenFill& given : job.fills) {
        std::size_t count = 0;
        for (Resource& resource : resources.all) {
            const bool isMeant = given.buffer == resource.label || given.buffer == "0." + resource.label ||
                                 resource.label.starts_with(given.buffer + '[');
            if (isMeant || (given.buffer.empty() && resource.givenFill.empty())) resource.givenFill = given.fill;
            count += isMeant ? 1 : 0;
        }
        if (count == 0 && !given.buffer.empty())
            refuseUnknown(resources, given.origin, parseBufferName(given.origin, given.buffer));
    }
}

} // namespace tools::verifier
