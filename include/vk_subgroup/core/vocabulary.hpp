#pragma once

#include <string_view>

namespace vksg {

/// What an Error's text calls the things that its reader can change. The defaults are the library's names; a program
/// or an engine that wraps the library passes its own, such as the names of its options.
struct Vocabulary {
    std::string_view sizeVerbs = "requireSize(), sizeBetween()";
    std::string_view anySize = "anySize()";
    std::string_view fullSubgroups = "fullSubgroups()";
    std::string_view guardedClusters = "guardedClusters()";
    std::string_view sizeConstant = "sizeConstant()";
    std::string_view specialize = "specialize()";
    std::string_view ignoreAbsent = "IfAbsent::eIgnore";
    std::string_view entryPoint = "entryPoint()";
    std::string_view entryStage = "its stage";
    /// What limits the Vulkan version, as the subject of a sentence.
    std::string_view versionLimiter = "this device, or the instance's apiVersion,";
    /// The remedy for a subgroup feature that is supported but off.
    std::string_view enableFeatures = "Call DeviceFeatures::addTo() before you create the device, or addInPlace() if "
                                      "your chain has feature structs of its own";
    /// The remedy for more constants, or a longer name, than a Request has room for.
    std::string_view makeRoom = "Give them to a StageBuilder instead";
};

} // namespace vksg
