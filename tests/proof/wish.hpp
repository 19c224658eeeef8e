#pragma once

#include "oracle.hpp"

#include <vk_subgroup/core/request.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace proof {

/// The verbs of a request as plain numbers, so that what they mean is not read back from the library.
struct Wish {
    std::optional<std::uint32_t> required{};
    std::optional<Sizes> between{};
    std::vector<std::uint32_t> listed{}; ///< For sizeIn(), unless it is empty.
    std::vector<std::uint32_t> preferred{};
    std::optional<std::uint32_t> clamp{};
    bool any = false;
    bool full = false;
    bool constant = false; ///< The size goes into specialization constant 0.

    [[nodiscard]] vksg::Request request() const {
        const auto size = [](std::uint32_t lanes) { return vksg::SubgroupSize::from(lanes).value(); };
        vksg::Request request;
        if (required) request.requireSize(size(*required));
        if (between) request.sizeBetween(size(between->smallest), size(between->largest));
        vksg::SizeSet set;
        for (const std::uint32_t lanes : listed) set = set | vksg::SizeSet{size(lanes)};
        if (!listed.empty()) request.sizeIn(set);
        for (const std::uint32_t lanes : preferred) request.preferSize(size(lanes));
        if (clamp) request.clampSize(*clamp);
        if (any) request.anySize();
        if (full) request.fullSubgroups();
        if (constant) request.sizeConstant(0, vksg::IfAbsent::eIgnore);
        return request;
    }

    [[nodiscard]] bool namesSizes() const {
        return required || between || !listed.empty() || !preferred.empty() || clamp || any;
    }

    [[nodiscard]] bool accepts(Sizes sizes) const {
        for (const std::uint32_t size : everySize) {
            if (!listed.empty() && Sizes{size, size}.within(sizes) && std::ranges::count(listed, size) == 0)
                return false;
        }
        return sizes.within(between.value_or(Sizes{})) && (!required || sizes == Sizes{*required, *required});
    }

    [[nodiscard]] bool isMetBy(const Outcome& outcome) const {
        return outcome.valid() && accepts(outcome.sizes) && (outcome.full || !full) && (outcome.exact() || !constant) &&
               (outcome.known || !clamp) && !(outcome.deceived && namesSizes());
    }

    [[nodiscard]] bool saysEnoughFor(const Outcome& outcome) const {
        return !outcome.needsClaim || namesSizes() || full || constant;
    }

    /// Allow-varying is only for a caller who has said which sizes are correct, or whose full subgroups need it.
    [[nodiscard]] bool allows(const Outcome& outcome) const {
        return namesSizes() || !outcome.controls.allowVarying || (full && outcome.ignoresFullFlag);
    }
};

} // namespace proof
