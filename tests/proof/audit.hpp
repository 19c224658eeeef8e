#pragma once

#include "oracle.hpp"
#include "tally.hpp"
#include "wish.hpp"

#include <vk_subgroup/core/result.hpp>

#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace proof {

/// A stage that the library has made a claim about, for the validation layer to judge.
struct Claim {
    Outcome outcome;
    std::optional<Wish> acceptedFor{};  ///< A request whose plan it is.
    std::set<std::string_view> vuids{}; ///< Those named by the rejected requests that it would force through.
};

/// Holds the library's answers for one shader on one device against the oracle's.
class Audit {
public:
    Audit(const vksg::EnabledCapabilities& device, const vksg::Shader& shader, Tally& tally);

    /// Each audits the library's function of that name, and returns its answer.
    vksg::Result<vksg::Plan> choose(const Wish& wish);
    vksg::Result<vksg::Plan> check(const vksg::Controls& controls, const Wish& wish);
    void possibleSizes(const Wish& wish);

    /// Each distinct stage behind the answers of choose() so far.
    [[nodiscard]] const std::vector<Claim>& claims() const { return claims_; }

private:
    void auditPlan(const Wish& wish, const vksg::Plan& plan, const Outcome& outcome);
    void auditOrder(const Wish& wish, const vksg::Plan& plan, const Outcome& chosen);
    void auditVuid(const Wish& wish, const vksg::Error& error);
    void auditStatements(const Wish& wish, const vksg::Error& error);
    void auditAlternative(const Wish& wish, const Wish& alternative);

    [[nodiscard]] const std::vector<Outcome>& outcomes(const Wish& wish) const;
    [[nodiscard]] const Outcome& outcome(const Wish& wish, const vksg::Controls& controls) const;
    [[nodiscard]] std::vector<std::uint32_t> exactSizes(const Wish& wish) const;
    [[nodiscard]] bool forces(const Wish& wish, const Outcome& outcome) const;
    Claim& claimOn(const Outcome& outcome);
    void report(Faults& faults, const Wish& wish, const auto&... parts) const;

    vksg::EnabledCapabilities device_;
    vksg::Shader shader_;
    vksg::Shader withoutConstant_;
    std::vector<Outcome> outcomes_;
    std::vector<Outcome> outcomesWithoutConstant_; // Empty unless the size constant shapes the shader.
    std::vector<Claim> claims_;
    Tally* tally_;
};

} // namespace proof
