#pragma once

#include "builder.hpp"

namespace vksg::sim {

/// A pointer as the decoder knows it: most of it is settled before the shader runs.
struct Pointer {
    Access::Base base = Access::Base::eVariable;
    Scalar root{};              ///< The descriptor index, variable pointer or address, as `base` says.
    std::uint32_t variable = 0; ///< An index in Program::variables, or 0 if it is known only at run time.
    std::uint64_t offset = 0;
    std::vector<Subscript> subscripts{};
    Value indices{}; ///< The run-time index for each of `subscripts`.

    Id pointee = 0;
    const Layout* layout = nullptr; ///< The pointee's layout in this storage class.
    std::uint32_t storage = 0;      ///< A spv::StorageClass.
    std::string name{};
    bool atDescriptors = false; ///< The pointee is an array of descriptors that is yet to be indexed.
    bool isNonUniform = false;  ///< The shader says that its descriptor may differ between lanes.
    bool isVolatile = false;
    bool isNonPrivate = false;
    Scope coherence = Scope::eInvocation;
    std::shared_ptr<Pointer> sampler{}; ///< The sampler that OpSampledImage has joined to this image.

    [[nodiscard]] bool inRegisters() const {
        return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
               storage == spv::StorageClassInput;
    }
};

} // namespace vksg::sim
