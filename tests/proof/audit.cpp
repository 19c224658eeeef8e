#include "audit.hpp"

#include "describe.hpp"

#include <vk_subgroup/core/choose.hpp>

#include <algorithm>
#include <cstdint>

namespace proof {
namespace {

using vksg::Controls;
using vksg::ErrorCode;
using vksg::Plan;

/// By ratio; a tie goes up. `sizes` ascends.
std::uint32_t nearest(const std::vector<std::uint32_t>& sizes, std::uint64_t target) {
    std::uint32_t best = sizes.front();
    for (const std::uint32_t size : sizes) {
        if (target * target >= std::uint64_t{best} * size) best = size;
    }
    return best;
}

bool boundsSubgroups(const Plan& plan) {
    const std::uint64_t total = std::uint64_t{plan.workgroup[0]} * plan.workgroup[1] * plan.workgroup[2];
    return plan.minSubgroups == (total + plan.maxSize.value() - 1) / plan.maxSize.value() &&
           plan.maxSubgroups == (plan.full ? total / plan.minSize.value() : total);
}

/// Whether the feature or the numbers that an error names are as its code says.
bool bearsOutCode(const vksg::EnabledCapabilities& device, const vksg::Error& error) {
    const auto isAmong = [&](vksg::FeatureSet features) {
        for (const vksg::Feature feature : features) {
            if (toString(feature) == error.limit) return true;
        }
        return false;
    };
    switch (error.code) {
    case ErrorCode::eNotEnabled: return isAmong(device.supported.features - device.enabled);
    case ErrorCode::eNotSupported: return !isAmong(device.supported.features);
    case ErrorCode::ePartialSubgroups: return error.allowed == 0 || error.found % error.allowed != 0;
    case ErrorCode::eWorkgroupTooLarge:
    case ErrorCode::eSharedMemoryTooLarge:
    case ErrorCode::eTooManySubgroups:
    case ErrorCode::eClusterTooLarge: return error.found > error.allowed;
    case ErrorCode::eUnknownSize:
        return error.limit != "subgroupSize" || !vksg::SubgroupSize::from(device.supported.subgroupSize);
    default: return true;
    }
}

} // namespace

Audit::Audit(const vksg::EnabledCapabilities& device, const vksg::Shader& shader, Tally& tally)
    : device_(device), shader_(shader), withoutConstant_(shader), outcomes_(everyOutcome(device, shader)),
      tally_(&tally) {
    withoutConstant_.shapeBySize.reset();
    if (shader.shapeBySize) outcomesWithoutConstant_ = everyOutcome(device, withoutConstant_);
}

void Audit::report(Faults& faults, const Wish& wish, const auto&... parts) const {
    faults.add(parts..., "\n  ", device_, "\n  ", shader_, "\n  ", wish);
}

vksg::Result<Plan> Audit::choose(const Wish& wish) {
    const vksg::Result<Plan> plan = vksg::choose(device_, shader_, wish.request());
    if (plan) {
        ++tally_->accepted;
        const Outcome& chosen = outcome(wish, plan->controls());
        auditPlan(wish, *plan, chosen);
        auditOrder(wish, *plan, chosen);
        if (!wish.saysEnoughFor(chosen)) report(tally_->unsound, wish, "no size is claimed, yet it is accepted");
        if (Claim& claim = claimOn(chosen); !claim.acceptedFor) claim.acceptedFor = wish;
        return plan;
    }
    ++tally_->rejected;
    if (plan.error().code == ErrorCode::eNoSizeClaimed && !wish.saysEnoughFor(outcome(wish, {}))) return plan;
    for (const Outcome& way : outcomes(wish)) {
        // The library never requires a size that the driver would not hold to.
        if (!wish.isMetBy(way) || !wish.allows(way) || (way.controls.requiredSize && !way.exact())) continue;
        report(tally_->incomplete, wish, way.controls, " would do, yet: ", plan.error().message());
        break;
    }
    auditVuid(wish, plan.error());
    auditStatements(wish, plan.error());
    return plan;
}

vksg::Result<Plan> Audit::check(const Controls& controls, const Wish& wish) {
    const vksg::Result<Plan> plan = vksg::check(device_, shader_, controls, wish.request());
    const Outcome truth = outcomeOf(device_, wish.constant ? shader_ : withoutConstant_, controls);
    if (plan) {
        ++tally_->accepted;
        auditPlan(wish, *plan, truth);
        return plan;
    }
    ++tally_->rejected;
    const vksg::Error& error = plan.error();
    if (wish.isMetBy(truth)) report(tally_->incomplete, wish, controls, " would do, yet: ", error.message());
    if (!error.vuid.empty() && !truth.breaks(error.vuid)) {
        report(tally_->untruthful, wish, controls, " keeps the rule in: ", error.message());
    }
    auditStatements(wish, error);
    return plan;
}

void Audit::possibleSizes(const Wish& wish) {
    const vksg::SizeSet listed = vksg::possibleSizes(device_, shader_, wish.request());
    const std::vector<std::uint32_t> possible = exactSizes(wish);
    for (const vksg::SubgroupSize size : vksg::SizeSet::all()) {
        if (listed.contains(size) == (std::ranges::count(possible, size.value()) != 0)) continue;
        report(listed.contains(size) ? tally_->unsound : tally_->incomplete, wish, "possibleSizes() is wrong about ",
               size.value());
    }
}

void Audit::auditPlan(const Wish& wish, const Plan& plan, const Outcome& outcome) {
    if (!outcome.valid()) {
        report(tally_->unsound, wish, outcome.controls, " breaks ", outcome.broken.front());
    } else if (!wish.isMetBy(outcome)) {
        report(tally_->unsound, wish, outcome.controls, " does not meet the request");
    } else if (plan.controls() != outcome.controls ||
               Sizes{plan.minSize.value(), plan.maxSize.value()} != outcome.sizes || plan.full != outcome.full ||
               plan.workgroup != outcome.shape.workgroup || !boundsSubgroups(plan)) {
        report(tally_->unsound, wish, outcome.controls, " gives another guarantee than the plan");
    }
}

/// Preferred sizes, then the clamp, then the driver's choice, then the size nearest to the default.
void Audit::auditOrder(const Wish& wish, const Plan& plan, const Outcome& chosen) {
    const Controls& controls = chosen.controls;
    const auto expect = [&](bool holds, const char* otherwise) {
        if (!holds) report(tally_->unfaithful, wish, controls, otherwise);
    };
    const auto servesAsWell = [&](const Controls& other) {
        return wish.isMetBy(outcome(wish, other)) && outcome(wish, other).sizes == chosen.sizes;
    };
    const auto isExactly = [&](std::uint32_t size) { return chosen.sizes == Sizes{size, size}; };

    const std::vector<std::uint32_t> possible = exactSizes(wish);
    if (const auto first = std::ranges::find_first_of(wish.preferred, possible); first != wish.preferred.end()) {
        expect(isExactly(*first), " passes over a preferred size");
    } else if (wish.clamp && !possible.empty()) {
        expect(isExactly(nearest(possible, *wish.clamp)), " is not the nearest to the clamp");
    } else if (wish.isMetBy(outcome(wish, {}))) {
        expect(!controls.requiredSize && !controls.requireFull, " pins what could be left to the driver");
    } else if (controls.requiredSize && !possible.empty()) {
        expect(isExactly(nearest(possible, device_.supported.subgroupSize)), " is not the nearest to the default");
    }

    expect(wish.allows(chosen), " lets the size vary unasked");
    expect(!controls.requiredSize || !servesAsWell({.requireFull = controls.requireFull}) || controls.requireFull,
           " requires a size that is certain anyway");
    expect(!controls.requireFull || !servesAsWell({controls.requiredSize, controls.allowVarying, false}),
           " requires full subgroups unasked");
    if (wish.namesSizes() && chosen.known && !chosen.exact()) {
        expect(controls.allowVarying || !servesAsWell({std::nullopt, true, controls.requireFull}),
               " leaves gl_SubgroupSize at the default although the size varies");
    }
    const auto wished = wish.preferred.empty() ? wish.clamp : wish.preferred.front();
    expect(plan.differsFromWish == (wished && !isExactly(*wished)), " is wrong in differsFromWish");
}

/// A named VUID must be broken by some way of forcing the request through. The plainest goes to the layer.
void Audit::auditVuid(const Wish& wish, const vksg::Error& error) {
    if (error.vuid.empty()) return;
    const Outcome* plainest = nullptr;
    for (const Outcome& way : outcomes(wish)) {
        if (plainest != nullptr && way.broken.size() >= plainest->broken.size()) continue;
        if (forces(wish, way) && way.breaks(error.vuid)) plainest = &way;
    }
    if (plainest == nullptr) report(tally_->untruthful, wish, "forcing it keeps the rule in: ", error.message());
    else claimOn(*plainest).vuids.insert(error.vuid);
}

void Audit::auditStatements(const Wish& wish, const vksg::Error& error) {
    if (error.cause() == ".") report(tally_->untruthful, wish, "it gives no reason");
    if (!bearsOutCode(device_, error)) report(tally_->untruthful, wish, "the facts are otherwise: ", error.message());
    for (const vksg::SubgroupSize size : error.workingSizes) {
        auditAlternative(wish, {.required = size.value(), .full = wish.full, .constant = wish.constant});
    }
    if (error.workingRange.empty()) return;
    const Sizes ends{error.workingRange.smallest().value(), error.workingRange.largest().value()};
    auditAlternative(wish, {.between = ends, .full = wish.full, .constant = wish.constant});
}

void Audit::auditAlternative(const Wish& wish, const Wish& alternative) {
    ++tally_->alternatives;
    const vksg::Result<Plan> plan = vksg::choose(device_, shader_, alternative.request());
    if (!plan) {
        report(tally_->untruthful, wish, "its alternative ", alternative, " is rejected: ", plan.error().message());
        return;
    }
    const Outcome& chosen = outcome(alternative, plan->controls());
    auditPlan(alternative, *plan, chosen);
    if (Claim& claim = claimOn(chosen); !claim.acceptedFor) claim.acceptedFor = alternative;
}

const std::vector<Outcome>& Audit::outcomes(const Wish& wish) const {
    return shader_.shapeBySize && !wish.constant ? outcomesWithoutConstant_ : outcomes_;
}

const Outcome& Audit::outcome(const Wish& wish, const Controls& controls) const {
    return *std::ranges::find(outcomes(wish), controls, &Outcome::controls);
}

std::vector<std::uint32_t> Audit::exactSizes(const Wish& wish) const {
    std::vector<std::uint32_t> sizes;
    for (const Outcome& way : outcomes(wish)) {
        if (way.exact() && wish.isMetBy(way) && wish.allows(way)) sizes.push_back(way.sizes.smallest);
    }
    std::ranges::sort(sizes);
    return sizes;
}

/// Whether someone who ignored the rules might try these controls for this request.
bool Audit::forces(const Wish& wish, const Outcome& outcome) const {
    const Controls& controls = outcome.controls;
    const bool needsFull = wish.full || shader_.uses.contains(vksg::Use::eSubgroupMatrix) ||
                           shader_.uses.contains(vksg::Use::eWorkgroupMatrix);
    if (!wish.allows(outcome)) return false;
    // With no SPIR-V version, require-full pins no size, but it is still the way to a true gl_SubgroupSize.
    const bool fullHelps = needsFull || outcome.exact() || shader_.spirvVersion == 0;
    if (!controls.requiredSize) return wish.accepts(outcome.sizes) && (fullHelps || !controls.requireFull);
    return wish.accepts({*controls.requiredSize, *controls.requiredSize}) && !controls.allowVarying &&
           (needsFull || !controls.requireFull || outcome.needsFlagToPin);
}

Claim& Audit::claimOn(const Outcome& outcome) {
    for (Claim& claim : claims_) {
        if (claim.outcome.controls == outcome.controls && claim.outcome.shape == outcome.shape) return claim;
    }
    return claims_.emplace_back(Claim{outcome});
}

} // namespace proof
