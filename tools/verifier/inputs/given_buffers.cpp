#include "verifier/inputs/given.hpp"

#include <random>

namespace tools::verifier {
namespace {

using GivenBuffer = Given<BufferSource>;

bool hasOwnMemory(const GivenBuffer& given) {
    return std::holds_alternative<SharedBytes>(given.value) || std::holds_alternative<Generated>(given.value);
}

Resource& findOrAddUntyped(Resources& resources, const BufferName& name) {
    return findOrAdd(resources, name, pointeeBlock("buffer " + name.text(), {}));
}

void addUses(Resource& resource, const auto& from) {
    resource.read |= from.read;
    resource.written |= from.written;
    resource.atomic |= from.atomic;
}

Resource pushConstantsOf(const Job& job, const sim::Interface& interface) {
    constexpr std::uint64_t maxPushBytes = 4096;
    const bool isUsed = interface.pushConstants.layout != nullptr;
    const sim::Layout none{sim::Layout::Kind::eStruct, 0, 0, 0, {}};
    const sim::Block block = isUsed ? interface.pushConstants : sim::Block{"", std::make_shared<sim::Layout>(none)};
    Resource push{.block = block, .declaredBytes = block.layout->bytes, .read = isUsed};
    if (push.declaredBytes > maxPushBytes)
        throw BadInput{job.shader, fmt::format("Its push constants take more than {} bytes.", maxPushBytes)};
    if (!job.pushBytes) return push;
    push.given = std::make_shared<Bytes>(*job.pushBytes->value);
    for (const auto& [start, end] : interface.pushed)
        if (end > push.given->size())
            throw BadInput{job.pushBytes->origin, fmt::format("The file has {}, and the shader reads up to byte {}.",
                                                              counted(push.given->size(), "byte"), end)};
    push.given->resize(std::max<std::size_t>(push.given->size(), push.declaredBytes));
    return push;
}

/// Adds a shader variable to its binding's resource. If several share the binding, the first one read sets the type.
void declare(Resource& resource, const BufferName& name, const sim::Buffer& declared) {
    if (!resource.name || (declared.read && !resource.read)) {
        resource.image = declared.image ? std::optional{imageOf(*declared.image)} : std::nullopt;
        resource.block = resource.image ? resource.image->block(declared.name) : sim::Block{declared};
    }
    resource.name = name;
    resource.label = name.text();
    resource.views = {{name, resource.block}};
    resource.declaredBytes = std::max(resource.declaredBytes, declared.image ? 0 : declared.layout->bytes);
    addUses(resource, declared);
}

/// Removes the buffer of a binding that the user made null or an alias. An alias is then bound to its target's memory.
void removeMemory(Resources& resources, const GivenBuffer& given, const Job& job) {
    std::vector<Resource> removed;
    for (const Resource* named : findNamed(resources, given.origin, given.name)) removed.push_back(*named);
    std::erase_if(resources.all, [&](const Resource& x) { return x.isNamedBy(given.name); });
    const auto* alias = std::get_if<Alias>(&given.value);
    if (alias == nullptr) return;
    const auto isEmptyTarget = [&](const GivenBuffer& x) { return x.name.covers(alias->target) && !hasOwnMemory(x); };
    if (given.name.placedAt || std::ranges::any_of(job.buffers, isEmptyTarget))
        throw BadInput{given.origin, "Only a binding can be an alias, and only of a buffer with its own memory."};
    Resource& target = findOrAddUntyped(resources, alias->target);
    for (const Resource& resource : removed) {
        target.views.push_back({resource.views[0].name, resource.block, alias->offset, alias->bytes});
        addUses(target, resource);
    }
}

/// Generates a buffer of zeros or random values. The random values must never change, as users' saved results use them.
SharedBytes generate(const Resource& resource, Generated wanted, std::uint64_t seed) {
    std::seed_seq sequence{seed, seed >> 32, resource.name.value_or(BufferName{}).address() >> 32};
    std::mt19937_64 random{sequence};
    auto bytes = std::make_shared<Bytes>(wanted.bytes);
    for (std::size_t offset = 0; wanted.isRandom && offset < wanted.bytes;) {
        const sim::Field field = resource.scalarAt(offset);
        const ScalarType type = field.scalar != nullptr && field.offset == offset ? typeOf(*field.scalar) : oneByte;
        std::uint64_t bits = random();
        if (type.kind == ScalarType::Kind::eFloat)
            bits = floatBits(static_cast<double>(bits >> 11) * 0x1p-52 - 1, type.bytes);
        Patch{offset, std::min<std::size_t>(type.bytes, wanted.bytes - offset), bits}.storeIn(*bytes);
        offset += type.bytes;
    }
    return bytes;
}

void giveContents(Resources& resources, const Job& job) {
    std::map<Resource*, BufferSource> sources;
    for (const GivenBuffer& given : byName(job.buffers))
        if (hasOwnMemory(given))
            for (Resource* named : findNamed(resources, given.origin, given.name)) sources[named] = given.value;
    std::uint64_t total = 0;
    for (Resource& resource : resources.all) {
        if (const auto* bytes = std::get_if<SharedBytes>(&sources[&resource])) resource.given = *bytes;
        if (const auto* wanted = std::get_if<Generated>(&sources[&resource])) total += wanted->bytes;
        else total += resource.given ? resource.given->size() : resource.declaredBytes;
    }
    if (total > maxTotalBytes) throw BadInput{job.shader, "The buffers would take more than 1 GiB together."};
    for (const auto& [resource, source] : sources)
        if (const auto* wanted = std::get_if<Generated>(&source))
            resource->given = generate(*resource, *wanted, job.seed);
}

void checkAliasFits(const Resource& target, const Alias& alias, const std::string& origin) {
    const std::size_t size = target.given ? target.given->size() : 0;
    if (alias.offset > size || alias.bytes.value_or(0) > size - alias.offset)
        throw BadInput{origin, fmt::format("That lies outside the {} that are given for buffer {}.",
                                           counted(size, "byte"), target.label)};
}

void expect(Resource& resource, const Given<SharedBytes>& expected) {
    const std::size_t size = expected.value->size();
    if (!resource.given) resource.given = std::make_shared<Bytes>(size);
    if (size == 0 || size > resource.given->size())
        throw BadInput{expected.origin, fmt::format("The file has {}, and the buffer has {}.", counted(size, "byte"),
                                                    resource.given->size())};
    resource.expected = expected.value;
    resource.written = true;
}

/// Checks that the members that the user set lie inside their buffer, and writes them over any contents the user gave.
void applyPatches(Resource& resource, const Job& job) {
    const std::size_t size = resource.given ? resource.given->size() : maxBufferBytes;
    if (resource.given && !resource.patches.empty()) resource.given = std::make_shared<Bytes>(*resource.given);
    for (const Patch& patch : resource.patches) {
        if (patch.offset + patch.bytes > size)
            throw BadInput{job.shader,
                           fmt::format("{} is set, but buffer {} has only {}.", resource.describe(patch.offset),
                                       resource.label, counted(size, "byte"))};
        if (resource.given) patch.storeIn(*resource.given);
    }
}

} // namespace

std::set<BufferName> descriptorsOf(const sim::Buffer& declared, const Job& job) {
    if (declared.descriptors == 1) return {bindingOf(declared)};
    std::set<BufferName> names;
    const auto add = [&](std::uint32_t element) {
        if (declared.descriptors == 0 || element < declared.descriptors)
            names.insert({{}, declared.set, declared.binding, element});
    };
    const auto addNamed = [&](const auto& options) {
        for (const auto& given : options)
            if (bindingOf(declared).covers(given.name)) add(given.name.element.value_or(0));
    };
    for (std::uint32_t i = 0; i < (declared.descriptors == 0 ? tuning::usualDescriptors : tuning::mostDescriptors); ++i)
        add(i);
    addNamed(job.buffers);
    addNamed(job.images);
    addNamed(job.samplers);
    return names;
}

std::vector<Resource*> findNamed(Resources& resources, const std::string& origin, const BufferName& name) {
    std::vector<Resource*> found;
    for (Resource& resource : resources.all)
        if (resource.isNamedBy(name)) found.push_back(&resource);
    if (!found.empty()) return found;
    std::vector<std::string_view> labels;
    for (const Resource& resource : resources.all) {
        if (std::ranges::any_of(resource.views, [&](const View& view) { return name.covers(view.name); }))
            throw BadInput{origin, fmt::format("That buffer lies in buffer {}. Name that one.", resource.label)};
        if (resource.name) labels.push_back(resource.label);
    }
    throw BadInput{origin, "The shader uses no such buffer or image. It uses " + printable(join(labels), 200) + '.'};
}

Resource& findOrAdd(Resources& resources, const BufferName& name, const sim::Block& block) {
    const auto found = std::ranges::find_if(resources.all, [&](const Resource& x) { return x.isNamedBy(name); });
    if (found != resources.all.end()) return *found;
    return resources.all.emplace_back(Resource{name, name.text(), block, {}, {}, block.layout->bytes});
}

Resources declareResources(const Job& job, const Subject& subject) {
    std::map<BufferName, Resource> named;
    std::vector interfaces{&subject.interface()};
    for (const SubgroupSize size : job.sizeConstants.empty() ? SizeSet{} : subject.sizes())
        interfaces.push_back(&subject.kernel(size).interface());
    for (const sim::Interface* interface : interfaces)
        for (const sim::Buffer& declared : interface->buffers)
            for (const BufferName& name : descriptorsOf(declared, job))
                if (!declared.isSampler()) declare(named[name], name, declared);
    Resources resources{{pushConstantsOf(job, subject.interface())}};
    for (auto& [name, resource] : named) resources.all.push_back(std::move(resource));
    for (const GivenBuffer& given : job.buffers) {
        if (!given.name.placedAt) continue;
        Resource& placed = findOrAddUntyped(resources, given.name);
        placed.address = given.name.placedAt;
        placed.read = placed.written = true;
    }
    for (const GivenBuffer& given : byName(job.buffers))
        if (!hasOwnMemory(given)) removeMemory(resources, given, job);
    return resources;
}

void applyBufferOptions(Resources& resources, const Job& job) {
    giveContents(resources, job);
    for (const GivenBuffer& given : job.buffers)
        if (const auto* alias = std::get_if<Alias>(&given.value))
            checkAliasFits(findOrAddUntyped(resources, alias->target), *alias, given.origin);
    for (const auto& given : byName(job.expectations))
        for (Resource* named : findNamed(resources, given.origin, given.name)) expect(*named, given);
    for (const auto& [origin, name, recordBytes] : byName(job.unordered))
        for (Resource* named : findNamed(resources, origin, name)) named->unorderedRecordBytes = recordBytes;
    for (const auto& given : byName(job.scratch))
        for (Resource* named : findNamed(resources, given.origin, given.name)) named->scratch = true;
    for (Resource& resource : resources.all) applyPatches(resource, job);
}

void applyFills(Resources& resources, const Job& job) {
    for (const auto& [origin, target, fill] : job.fills) {
        bool isFound = target.empty();
        // A buffer that was generated for a pointer has no binding, so it is matched by its label, the pointer's name.
        for (Resource& x : resources.all) {
            const bool isMeant = x.label == target || x.label.starts_with(target + '[');
            if (target.empty() ? x.givenFill.empty() : isMeant) x.givenFill = fill[0];
            isFound |= isMeant;
        }
        if (isFound) continue;
        for (Resource* x : findNamed(resources, origin, parseBufferName(origin, target))) x->givenFill = fill[0];
    }
}

} // namespace tools::verifier
