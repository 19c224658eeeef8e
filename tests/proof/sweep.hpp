#pragma once

#include "audit.hpp"
#include "judge.hpp"
#include "tally.hpp"

#include <cstdint>
#include <map>
#include <ostream>
#include <string_view>
#include <vector>

namespace proof {

/// Audits every request for every shader on each device it is given, and has the validation layer judge each distinct
/// stage that comes of it.
class Sweep {
public:
    Sweep(std::vector<vksg::Shader> shaders, std::vector<Wish> wishes);

    /// Returns what the application's device has enabled.
    vksg::FeatureSet run(const impostor::Persona& persona, const Application& application);

    /// Gives every combination of flags and size, valid or not, to check() and to the layer. The layer must raise all
    /// that the oracle finds broken, and nothing else. The device must have every stage.
    void crossExamine(const impostor::Persona& persona, const Application& application);

    [[nodiscard]] std::uint64_t decisions() const { return tally_.accepted + tally_.rejected; }

    /// Whether the layer has raised this VUID for a rejection that named it.
    [[nodiscard]] bool confirmed(std::string_view vuid) const { return confirmed_.contains(vuid); }

    friend std::ostream& operator<<(std::ostream& out, const Sweep& sweep);

private:
    void judgeAccepted(Judge& judge, const vksg::Shader& shader, const Wish& wish, const vksg::Controls& chosen,
                       Objections objections);
    void judgeForced(Judge& judge, const vksg::Shader& shader, const Claim& claim, Objections objections);

    std::vector<vksg::Shader> shaders_;
    std::vector<Wish> wishes_;
    Tally tally_;
    Faults disputed_{"disputed"}; // The layer objects to something that the oracle lets pass.
    std::uint64_t devices_ = 0;
    std::uint64_t acceptedStages_ = 0;
    std::uint64_t forcedStages_ = 0;
    std::map<std::string_view, std::uint64_t> confirmed_;
    std::map<std::string_view, std::uint64_t> unchecked_;
};

} // namespace proof
