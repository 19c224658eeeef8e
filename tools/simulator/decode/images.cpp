// Decodes the instructions that read, write and query images.

#include "decoder.hpp"

namespace vksg::sim {
namespace {

using Numeric = Format::Numeric;
using Reading = ImageAccess::Reading;
using Role = Access::Role;

/// The eight OpImageSample* opcodes are OpImageSampleImplicitLod plus a combination of these three flags.
constexpr std::uint32_t explicitLevel = 1;
constexpr std::uint32_t comparesDepth = 2;
constexpr std::uint32_t projects = 4;

Value firstOf(Value value, std::size_t count) {
    if (value.size() < count) refuseInvalid("an operand of an image has too few components");
    value.resize(count);
    return value;
}

Value floatsOf(Builder& build, const Value& value) {
    return value.at(0).width == 32 ? value : build.convertEach(spv::OpFConvert, value, 32);
}

Value integersOf(Builder& build, const Value& value, Code conversion = spv::OpSConvert) {
    return build.convertEach(conversion, value, 32);
}

} // namespace

bool Decoder::decodeImage(const Instruction& in) {
    const std::uint32_t opcode = withoutSparse(in.opcode);
    switch (opcode) {
    case spv::OpImageFetch:
    case spv::OpImageRead: defineTexel(in, fetchTexel(in)); break;
    case spv::OpImageGather:
    case spv::OpImageDrefGather: defineTexel(in, gatherTexels(in, opcode == spv::OpImageDrefGather)); break;
    case spv::OpImageQueryLod: defineTexel(in, sampleTexels(in, 0, Reading::eLevel)); break;
    case spv::OpImageWrite: writeTexel(in); break;
    case spv::OpImageTexelPointer: define(in.result, texelPointer(in)); break;
    case spv::OpImageQuerySizeLod:
    case spv::OpImageQuerySize:
    case spv::OpImageQueryLevels: defineTexel(in, measureImage(in)); break;
    case spv::OpImageQuerySamples: imageOf(in[0]); return false;
    case spv::OpImageSparseTexelsResident: define(in.result, Value{build_.constant(1, 1)}); break;
    default:
        if (opcode < spv::OpImageSampleImplicitLod || opcode > spv::OpImageSampleProjDrefExplicitLod)
            return decodeImageValue(in);
        defineTexel(in, sampleTexels(in, opcode - spv::OpImageSampleImplicitLod, Reading::eSample));
    }
    return true;
}

/// Converts four 32-bit components to the instruction's result type. A 64-bit texel is made of the first two.
void Decoder::defineTexel(const Instruction& in, const Value& components) {
    const bool isSparse = withoutSparse(in.opcode) != in.opcode;
    const bool isPair = in.opcode < spv::OpImageQueryFormat || isSparse;
    Value result;
    for (const Part& part : partsOf(*types_[in.type].memory)) {
        const unsigned width = widthOf(*part.scalar);
        const std::size_t index = result.size() - (isSparse ? 1 : 0);
        if (isSparse && result.empty()) result.push_back(build_.constant(0, width));
        else if (width == 64 && isPair && index == 0) result.push_back(bitcast(firstOf(components, 2), 64).at(0));
        else if (width == 64 && isPair && index == 1) result.push_back(build_.constant(0, 64));
        else if (width == 32) result.push_back(components.at(index));
        else
            result.push_back(
                build_.convert(part.scalar->kind == Layout::Kind::eFloat ? spv::OpFConvert : spv::OpUConvert,
                               components.at(index), width));
    }
    define(in.result, result);
}

ImageOperands Decoder::wholeCoordinates(const Pointer& image, Id coordinates, const OptionalOperands& optional) {
    const ImageShape shape = typeOfImage(image).shape;
    const Value given = integersOf(build_, value(coordinates));
    Value position = firstOf(given, shape.dimensions);
    if (const Id offset = optional.id(anyOffset))
        position = build_.each(spv::OpIAdd, position, integersOf(build_, firstOf(value(offset), position.size())));
    ImageOperands operands;
    operands.set(ImageAccess::eCoordinates, position);
    if (shape.isArray || shape.isCube) operands.set(ImageAccess::eCoordinates + 2, {given.at(shape.dimensions)});
    if (const Id level = optional.id(anyLevel)) operands.set(ImageAccess::eLod, integersOf(build_, {scalar(level)}));
    return operands;
}

Value Decoder::readImage(const Pointer& image, const ImageOperands& operands, const OptionalOperands& optional,
                         Reading reading, std::uint32_t component) {
    if (reading != Reading::eFetch && !image.sampler) refuseInvalid("an image is sampled without a sampler");
    noteUse(image, true, false);
    program_->needsMaintenance8 |= reading != Reading::eGather && optional.has(spv::ImageOperandsOffsetMask);
    const Pointer* sampler = reading != Reading::eFetch ? image.sampler.get() : nullptr;
    const auto [access, all] = newImageAccess(image, operands, optional, Role::eRead, sampler);
    access->image.reading = reading;
    access->image.component = component;
    return build_.emit(ReadImage{{}, {access}}, all, 4);
}

Value Decoder::fetchTexel(const Instruction& in) {
    const Pointer image = imageOf(in[0]);
    const OptionalOperands optional{in.from(2)};
    return readImage(image, wholeCoordinates(image, in[1], optional), optional, Reading::eFetch);
}

void Decoder::writeTexel(const Instruction& in) {
    const Pointer image = imageOf(in[0]);
    const OptionalOperands optional{in.from(3)};
    const Numeric numeric = typeOfImage(image).numeric;
    Value texel = value(in[2]);
    if (texel.at(0).width == 64) texel = bitcast({texel[0]}, 32);
    texel.resize(std::min<std::size_t>(texel.size(), 4));
    ImageOperands operands = wholeCoordinates(image, in[1], optional);
    operands.set(ImageAccess::eTexel,
                 numeric == Numeric::eSfloat
                     ? floatsOf(build_, texel)
                     : integersOf(build_, texel, numeric == Numeric::eSint ? spv::OpSConvert : spv::OpUConvert));
    noteUse(image, false, true);
    program_->needsMaintenance8 |= optional.has(spv::ImageOperandsOffsetMask);
    const auto [access, all] = newImageAccess(image, operands, optional, Role::eWrite);
    build_.emit(WriteImage{{}, {access}}, all);
}

/// Decodes OpImageTexelPointer. Atomics treat an image as a flat array of texels, and the pointer holds the index.
Pointer Decoder::texelPointer(const Instruction& in) {
    Pointer texel = imageOf(in[0]);
    texel.isNonUniform |= module_->decoration(in.result, spv::DecorationNonUniform).has_value();
    const OptionalOperands none{{}};
    const ImageOperands operands = wholeCoordinates(texel, in[1], none);
    const ImageType type = typeOfImage(texel);
    if (type.isTexelBuffer) {
        texel.indices = integersOf(build_, {scalar(in[1])});
    } else {
        const auto [access, all] = newImageAccess(texel, operands, none, Role::eRead);
        texel.indices = {build_.produce(LocateTexel{{}, {access}}, 32, all)};
    }
    texel.subscripts = {{type.is64Bit ? 8U : 4U, 0, texel.name}};
    texel.storage = spv::StorageClassImage;
    texel.pointee = module_->definition(in.type)[1];
    texel.layout = types_[texel.pointee].memory.get();
    return texel;
}

Value Decoder::measureImage(const Instruction& in) {
    const Pointer image = imageOf(in[0]);
    ImageOperands operands;
    if (in.opcode == spv::OpImageQuerySizeLod) operands.set(ImageAccess::eLod, integersOf(build_, {scalar(in[1])}));
    const auto [access, all] = newImageAccess(image, operands, OptionalOperands{{}}, Role::eRead);
    const Value measures = build_.emit(MeasureImage{{}, {access}}, all, 4);
    if (in.opcode == spv::OpImageQueryLevels) return {measures[3]};
    ImageType& type = typeOfImage(image);
    type.isMeasured = true;
    Value extent = firstOf(measures, type.shape.dimensions);
    if (type.shape.isArray)
        extent.push_back(build_.apply(spv::OpUDiv, measures[2], build_.constant(type.shape.isCube ? 6 : 1)));
    return extent;
}

/// Collects a sampling instruction's operands. `form` has flags for its ExplicitLod, Dref and Proj variants.
ImageOperands Decoder::samplerOperands(const Instruction& in, ImageShape shape, const OptionalOperands& optional,
                                       std::uint32_t form) {
    const std::size_t count = shape.isCube ? 3 : shape.dimensions; // A cube is sampled by a 3D direction.
    const Value given = floatsOf(build_, value(in[1]));
    const auto projected = [&](const Value& value) {
        return (form & projects) == 0 ? value : build_.each(spv::OpFDiv, value, {given.at(count)});
    };
    const auto floats = [&](Id id, std::size_t length) { return floatsOf(build_, firstOf(value(id), length)); };
    const Value point = projected(firstOf(given, count));
    ImageOperands operands;
    operands.set(ImageAccess::eCoordinates, point);
    if (shape.isArray && given.size() > count) operands.set(ImageAccess::eLayer, {given[count]});
    if ((form & comparesDepth) != 0) operands.set(ImageAccess::eReference, projected(floats(in[2], 1)));
    if (const Id offset = optional.id(anyOffset))
        operands.set(ImageAccess::eOffset, integersOf(build_, firstOf(value(offset), shape.dimensions)));
    if (const Id level = optional.id(anyLevel)) operands.set(ImageAccess::eLod, floats(level, 1));
    if (const Id least = optional.id(spv::ImageOperandsMinLodMask))
        operands.set(ImageAccess::eMinLod, floats(least, 1));
    for (std::uint32_t axis = 0; axis < 2; ++axis) {
        const std::size_t first = ImageAccess::eGradients + std::size_t{3} * axis;
        if (const Id change = optional.id(spv::ImageOperandsGradMask, axis)) operands.set(first, floats(change, count));
        else if ((form & explicitLevel) == 0) operands.set(first, changeInQuad(point, axis + 1, true));
    }
    return operands;
}

Value Decoder::sampleTexels(const Instruction& in, std::uint32_t form, Reading reading) {
    const Pointer image = imageOf(in[0]);
    const OptionalOperands optional{in.from((form & comparesDepth) != 0 ? 3 : 2)};
    return readImage(image, samplerOperands(in, typeOfImage(image).shape, optional, form), optional, reading);
}

Value Decoder::gatherTexels(const Instruction& in, bool compares) {
    const Pointer image = imageOf(in[0]);
    const ImageShape shape = typeOfImage(image).shape;
    const OptionalOperands optional{in.from(3)};
    const std::uint64_t component = compares ? 0 : constantOf(in[2]);
    if (shape.dimensions != 2 || component > 3)
        refuseInvalid("a gather is not of one component of a 2D image or a cube");
    if (optional.has(anyLevel)) refuseUnsupported("a gather with a level");
    ImageOperands operands = samplerOperands(in, shape, optional, explicitLevel | (compares ? comparesDepth : 0));
    const auto gather = [&] {
        return readImage(image, operands, optional, Reading::eGather, static_cast<std::uint32_t>(component));
    };
    const Id four = optional.id(fourOffsets);
    if (four == 0) return gather();
    // With four offsets (textureGatherOffsets), gather once for each offset, and keep Vulkan's texel (i0, j0) of each.
    const Value offsets = integersOf(build_, firstOf(value(four), 8));
    Value results;
    for (std::size_t i = 0; i < offsets.size(); i += 2) {
        operands.set(ImageAccess::eOffset, {offsets[i], offsets[i + 1]});
        results.push_back(gather()[3]);
    }
    return results;
}

} // namespace vksg::sim
