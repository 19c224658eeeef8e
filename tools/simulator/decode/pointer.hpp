#pragma once

#include "builder.hpp"

namespace vksg::sim {

/// A pointer as the decoder knows it: most of it is settled before the shader runs.
struct Pointer {
    Access::Base base = Access::Base::eVariable;
    Scalar root{};              ///< The value of any other base than a variable.
    std::uint32_t variable = 0; ///< In Program::variables, or 0 if only the run can tell.
    std::uint64_t offset = 0;
    std::vector<Subscript> subscripts{};
    Value indices{}; ///< Of the subscripts.

    Id pointee = 0;
    const Layout* layout = nullptr; ///< Of the pointee where it lies.
    std::uint32_t storage = 0;      ///< A spv::StorageClass.
    std::string name{};
    bool atDescriptors = false; ///< It points at an array of buffers.
    bool isNonUniform = false;  ///< The shader says that its descriptor may differ between lanes.
    bool isVolatile = false;
    bool isNonPrivate = false;
    Scope coherence = Scope::eInvocation;
    std::shared_ptr<Pointer> sampler{}; ///< That OpSampledImage has joined to an image.

    [[nodiscard]] bool inRegisters() const {
        return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
               storage == spv::StorageClassInput;
    }
};

} // namespace vksg::sim
