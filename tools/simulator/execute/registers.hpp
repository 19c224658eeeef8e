#pragma once

#include "chunk.hpp"

namespace vksg::sim {

/// The header of a register, which holds one scalar for each lane. The lanes' words follow it in memory, and then their
/// high words if the program has 64-bit values.
///
/// A value that all lanes share is stored only in the first eight lanes (one SIMD vector), and so is computed once.
/// Lane `i` is always at index `i & spread`. Inactive lanes hold arbitrary bits, so no operation may trap on any value.
struct alignas(32) Row {
    static constexpr std::uint32_t uniform = 0;
    static constexpr std::uint32_t varying = ~0U;

    LaneMask undefined;        ///< The lanes whose value is undefined.
    std::uint32_t spread;      ///< A mask for lane indices: 0 if all lanes share one stored value, or else all ones.
    std::uint32_t causeSpread; ///< 0 if all undefined lanes share one stored reason for being so, or else all ones.

    // The lanes' values follow this struct in memory, since their number depends on the subgroup size.
    [[nodiscard]] std::uint32_t* words() { return reinterpret_cast<std::uint32_t*>(this + 1); }
    [[nodiscard]] const std::uint32_t* words() const { return reinterpret_cast<const std::uint32_t*>(this + 1); }
    [[nodiscard]] std::uint32_t operator[](std::uint32_t lane) const { return words()[lane & spread]; }
    [[nodiscard, gnu::always_inline]] Chunk chunk(std::uint32_t first) const {
        return loadChunk(words() + (first & spread));
    }
    /// Marks all lanes as defined. Pass `uniform` if one value was written for all lanes, or `varying` if one for each.
    void setPlain(std::uint32_t newSpread) {
        undefined = {};
        spread = newSpread;
    }
};

/// The registers of one subgroup, in memory that its Workgroup owns.
class Registers {
public:
    /// `lanes` is the number of lanes in a register: a power of two, at least 8. `wide` makes room for 64-bit values.
    Registers(Row* rows, Undefined* causes, std::uint32_t lanes, bool wide)
        : rows_(rows), causes_(causes), lanes_(lanes), planes_(wide ? 2 : 1),
          rowBytes_(sizeof(Row) * strideOf(lanes, wide)) {}

    /// The size of a register with its lanes' values, in units of the size of its header (Row).
    static std::size_t strideOf(std::uint32_t lanes, bool wide) { return 1 + (wide ? 2 : 1) * lanes / chunkLanes; }

    Row& operator[](Slot slot) const {
        return *reinterpret_cast<Row*>(reinterpret_cast<std::byte*>(rows_) + slot * rowBytes_);
    }
    /// The number of lanes in each register. Some of them may never be active.
    [[nodiscard]] std::uint32_t lanes() const { return lanes_; }
    /// The index of the first lane in a register's last SIMD vector of eight lanes.
    [[nodiscard]] std::uint32_t lastChunk() const { return lanes_ - chunkLanes; }

    [[nodiscard]] std::uint64_t bits(Slot slot, std::uint32_t lane, unsigned width) const {
        const Row& row = (*this)[slot];
        const std::uint32_t* word = row.words() + (lane & row.spread);
        return width > 32 ? std::uint64_t{word[lanes_]} << 32 | *word : *word;
    }
    /// Sets one lane's value. The register must hold a separate value for each lane (see makeVarying()).
    void setBits(Slot slot, std::uint32_t lane, unsigned width, std::uint64_t bits) const {
        std::uint32_t* word = (*this)[slot].words() + lane;
        *word = static_cast<std::uint32_t>(bits);
        if (width > 32) word[lanes_] = static_cast<std::uint32_t>(bits >> 32);
    }
    void setUniform(Slot slot, std::uint64_t bits) const {
        Row& row = (*this)[slot];
        storeChunk(row.words(), splat(static_cast<std::uint32_t>(bits)));
        if (planes_ > 1) storeChunk(row.words() + lanes_, splat(static_cast<std::uint32_t>(bits >> 32)));
        row.setPlain(Row::uniform);
    }
    /// If a register stores one value for all lanes, gives each lane its own copy, so that lanes can be set one by one.
    void makeVarying(Slot slot) const {
        if (Row& row = (*this)[slot]; row.spread == Row::uniform) blend(row, row, {});
    }

    [[nodiscard]] Undefined undefined(Slot slot, std::uint32_t lane) const {
        const Row& row = (*this)[slot];
        return row.undefined.has(lane) ? causesOf(slot)[lane & row.causeSpread] : Undefined{};
    }
    void setUndefined(Slot slot, std::uint32_t lane, const Undefined& undefined) const {
        Row& row = (*this)[slot];
        row.undefined &= ~LaneMask::only(lane);
        if (!undefined) return;
        if (row.causeSpread == Row::uniform) spreadCauses(slot);
        row.undefined |= LaneMask::only(lane);
        causesOf(slot)[lane] = undefined;
    }
    /// Marks `lanes` of a register as undefined, all for the same reason, and marks its other lanes as defined.
    void setAllUndefined(Slot slot, LaneMask lanes, const Undefined& undefined) const {
        (*this)[slot].undefined = lanes;
        (*this)[slot].causeSpread = Row::uniform;
        *causesOf(slot) = undefined;
    }
    [[gnu::noinline]] void copyUndefined(Slot to, Slot from, LaneMask lanes) const {
        passUndefined(to, from, lanes & (*this)[from].undefined, [](Undefined&, std::uint32_t) {});
    }

    /// Marks `lanes` of `to` as undefined, and copies each lane's reason from lane `sourceOf(lane)` of `from`. `change`
    /// is then called to adjust each copied reason.
    template <class Change, class SourceOf = std::identity>
    void passUndefined(Slot to, Slot from, LaneMask lanes, Change change, SourceOf sourceOf = {}) const {
        if (!lanes.any()) return;
        if ((*this)[to].causeSpread == Row::uniform) spreadCauses(to);
        const std::uint32_t spread = (*this)[from].causeSpread;
        const Undefined* source = causesOf(from);
        Undefined* target = causesOf(to);
        lanes.forEach([&](std::uint32_t lane) { change(target[lane] = source[sourceOf(lane) & spread], lane); });
        (*this)[to].undefined |= lanes;
    }

    [[nodiscard]] Cell read(Slot slot, std::uint32_t lane, unsigned width) const {
        return {bits(slot, lane, width), undefined(slot, lane)};
    }
    /// Sets one lane's value, and whether it is undefined. Call makeVarying() first, to give each lane its own value.
    void write(Slot slot, std::uint32_t lane, unsigned width, const Cell& cell) const {
        setBits(slot, lane, width, cell.bits);
        setUndefined(slot, lane, cell.undefined);
    }

    /// Copies a register's values and its mask of undefined lanes, but not the reasons why those are undefined.
    void copy(Row& to, const Row& from) const {
        const std::size_t lanes = lanes_;
        const std::size_t last = lastChunk() & from.spread;
        for (std::size_t plane = planes_ * lanes; plane != 0;) {
            plane -= lanes;
            for (std::size_t i = plane; i <= plane + last; i += chunkLanes)
                storeChunk(to.words() + i, loadChunk(from.words() + i));
        }
        to.undefined = from.undefined;
        to.spread = from.spread;
    }
    /// Copies the values and the undefined flags of `lanes` only. The other lanes of `to` are unchanged.
    void blend(Row& to, const Row& from, LaneMask lanes) const {
        const std::size_t toSpread = to.spread;
        const std::size_t fromSpread = from.spread;
        const std::uint32_t count = lanes_;
        for (std::size_t plane = planes_ * std::size_t{count}; plane != 0;) {
            plane -= count;
            // Lanes 0 to 7 are written last, since a register with one value for all lanes stores it only there.
            for (std::uint32_t i = count; i != 0;) {
                i -= chunkLanes;
                const Chunk kept = loadChunk(to.words() + plane + (i & toSpread));
                const Chunk taken = loadChunk(from.words() + plane + (i & fromSpread));
                storeChunk(to.words() + plane + i, isIn(lanes, i) ? taken : kept);
            }
        }
        to.undefined = (to.undefined & ~lanes) | (from.undefined & lanes);
        to.spread = Row::varying;
    }
    [[nodiscard]] std::size_t stride() const { return rowBytes_ / sizeof(Row); }

private:
    [[nodiscard]] Undefined* causesOf(Slot slot) const { return causes_ + std::size_t{slot} * lanes_; }
    [[gnu::noinline]] void spreadCauses(Slot slot) const {
        std::fill_n(causesOf(slot) + 1, lanes_ - 1, *causesOf(slot));
        (*this)[slot].causeSpread = Row::varying;
    }

    Row* rows_;
    Undefined* causes_;
    std::uint32_t lanes_;
    std::uint32_t planes_;
    std::size_t rowBytes_;
};

} // namespace vksg::sim
