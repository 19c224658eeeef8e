#pragma once

#include "layer/impostor.hpp"
#include "oracle.hpp"
#include "wish.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace proof {

/// A message of the validation layer.
struct Objection {
    std::string vuid;
    std::string text;
};
using Objections = std::vector<Objection>;

/// How an application creates its instance and device. The judge adds what mesh shaders, cooperative matrices and
/// shader objects need, where the device has them.
struct Application {
    std::uint32_t instanceVersion = 0;
    bool usesSetup = true;
    void* chain = nullptr; ///< Its own structs for the device's create info.
    std::vector<const char*> extensions{};
};

/// The library's public path, from query() to the pipeline, on an impersonated device under the validation layer.
class Judge {
public:
    Judge(const impostor::Persona& persona, const Application& application);
    ~Judge();

    /// Whether the validation layer is 1.4.341 or later.
    [[nodiscard]] static bool hasCurrentLayer();

    /// What query() and enabled() gave.
    [[nodiscard]] const vksg::EnabledCapabilities& caps() const;

    /// Creates the module that build() and force() then use.
    void load(const vksg::Shader& shader);

    /// Builds the stage and creates its pipeline, and its shader object too where those are enabled.
    /// Returns the flags and size that stood in each create info; none if the builder rejects.
    std::vector<vksg::Controls> build(const Wish& wish);

    struct Emulated {
        vksg::Plan plan;
        vksg::Shader shader; ///< Of the code that the driver got.
    };

    /// Builds a stage with full subgroups of `size` and orEmulate(), and creates its pipeline and shader object as
    /// build() does. Returns nothing if the builder rejects.
    std::optional<Emulated> emulate(const std::vector<std::uint32_t>& spirv, vksg::SubgroupSize size);

    /// Merges the stage with a create info with this pNext, and creates the pipeline from it even if that is refused.
    /// Returns the VUID of the refusal.
    std::optional<std::string_view> merge(const Wish& wish, const void* chain);

    /// Creates the pipeline without the library.
    void force(const Outcome& outcome);

    /// What the layer has said since the last call.
    [[nodiscard]] static Objections objections();

private:
    class Device;
    std::unique_ptr<Device> device_;
};

} // namespace proof
