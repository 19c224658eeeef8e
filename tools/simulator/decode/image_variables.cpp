// Decodes image and sampler variables, the values loaded from them, and the descriptor operands of image accesses.

#include "decoder.hpp"

namespace vksg::sim {
namespace {

using Numeric = Format::Numeric;

ImageType imageTypeOf(const Module& module, const Instruction& image) {
    const Instruction& texel = module.definition(image[0]);
    const std::uint32_t dim = image[1];
    if (image[4] != 0) refuseUnsupported("multisampled images");
    if (dim > spv::DimBuffer || dim == spv::DimRect) refuseUnsupported("input attachments or rectangle images");
    ImageType type{.shape = {dim <= spv::Dim3D ? dim + 1 : 2, dim == spv::DimCube, image[3] != 0 && dim != spv::Dim3D},
                   .isTexelBuffer = dim == spv::DimBuffer,
                   .isStorage = image[5] == 2,
                   .is64Bit = texel[0] == 64,
                   .format = findDeclaredFormat(image[6])};
    if (type.isTexelBuffer) type.shape = {1};
    if (texel.opcode == spv::OpTypeInt) type.numeric = texel[1] != 0 ? Numeric::eSint : Numeric::eUint;
    else if (type.is64Bit) refuseUnsupported("images of 64-bit floats");
    return type;
}

} // namespace

void Decoder::declareImage(const Instruction& in, Pointer& pointer, Variable& variable) {
    const Instruction* type = &module_->definition(pointer.pointee);
    if (pointer.layout->kind == Layout::Kind::eArray) type = &module_->definition((*type)[0]);
    const bool hasSampler = type->opcode == spv::OpTypeSampler || type->opcode == spv::OpTypeSampledImage;
    if (type->opcode == spv::OpTypeSampledImage) type = &module_->definition((*type)[0]);
    if (!hasSampler && type->opcode != spv::OpTypeImage)
        refuseUnsupported("images or samplers in a struct or in nested arrays");
    declareBuffer(in, pointer, variable);
    Buffer& buffer = program_->interface.buffers.back();
    if (type->opcode == spv::OpTypeImage) buffer.image = imageTypeOf(*module_, *type);
    buffer.isUniform = buffer.image && buffer.image->isTexelBuffer && !buffer.image->isStorage;
    // GLSL gives a texel buffer the type of a sampled image, though it has no sampler.
    buffer.hasSampler = hasSampler && !(buffer.image && buffer.image->isTexelBuffer);
}

Buffer& Decoder::descriptorOf(const Pointer& pointer) {
    const Variable& variable = program_->variables[pointer.variable];
    if (pointer.storage != spv::StorageClassUniformConstant || variable.home != Variable::Home::eBuffer ||
        pointer.atDescriptors)
        refuseUnsupported("an image or a sampler that is kept in a variable, or chosen otherwise than by an index");
    return program_->interface.buffers[variable.start];
}

ImageType& Decoder::typeOfImage(const Pointer& image) {
    std::optional<ImageType>& type = descriptorOf(image).image;
    if (!type) refuseInvalid("a sampler is used as an image");
    return *type;
}

Pointer Decoder::imageOf(Id id) {
    const bool isKnown = pointers_.contains(id) || module_->definition(id).opcode == spv::OpVariable;
    Pointer image = isKnown ? pointer(id) : Pointer{};
    if (descriptorOf(image).hasSampler || image.sampler)
        image.sampler = std::make_shared<Pointer>(image.sampler ? *image.sampler : image);
    if (!module_->decoration(id, spv::DecorationNonUniform)) return image;
    image.isNonUniform = true;
    if (image.sampler) image.sampler->isNonUniform = true;
    return image;
}

/// Decodes OpLoad of a descriptor, OpImage and OpSampledImage. They read no memory, so each result stays a pointer.
bool Decoder::decodeImageValue(const Instruction& in) {
    if (in.opcode == spv::OpLoad && pointer(in[0]).storage == spv::StorageClassUniformConstant) {
        define(in.result, pointer(in[0]));
    } else if (in.opcode == spv::OpImage) {
        define(in.result, imageOf(in[0]));
    } else if (in.opcode == spv::OpSampledImage) {
        Pointer both = imageOf(in[0]);
        both.sampler = std::make_shared<Pointer>(imageOf(in[1]));
        both.sampler->isNonUniform |= module_->decoration(in.result, spv::DecorationNonUniform).has_value();
        define(in.result, both);
    } else {
        return false;
    }
    pointers_.at(in.result).isNonUniform |= module_->decoration(in.result, spv::DecorationNonUniform).has_value();
    return true;
}

std::pair<Access*, Value> Decoder::newImageAccess(Pointer image, ImageOperands operands,
                                                  const OptionalOperands& optional, Access::Role role,
                                                  const Pointer* sampler) {
    image.base = Access::Base::eDescriptor;
    image.isVolatile |= optional.has(spv::ImageOperandsVolatileTexelMask);
    image.isNonPrivate = optional.has(spv::ImageOperandsNonPrivateTexelMask);
    if (const Id scope = optional.id(anyScope)) image.coherence = scopeOf(scope);
    const Layout word{.bytes = typeOfImage(image).is64Bit ? 8U : 4U, .members = {}};
    auto [access, all] = newAccess(image, {0, &word}, 1, role);
    operands.all[ImageAccess::eImage] = all.back();
    all.clear();
    if (sampler != nullptr) {
        access->image.sampler = sampler->variable;
        const bool mayDiffer = sampler->isNonUniform || sampler->base == Access::Base::eVariable;
        operands.all[ImageAccess::eSampler] =
            mayDiffer ? sampler->root : uniform(sampler->root, "an index into samplers that lacks nonuniformEXT");
    }
    for (std::size_t which = 0; which < operands.all.size(); ++which) {
        const std::optional<Scalar>& operand = operands.all[which];
        if (!operand) continue;
        all.push_back(*operand);
        access->image.operands[which] = static_cast<std::uint8_t>(all.size());
    }
    return {access, all};
}

} // namespace vksg::sim
