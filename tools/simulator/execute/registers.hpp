#pragma once

#include "chunk.hpp"

namespace vksg::sim {

/// The head of a register. The lanes' words follow it, and then their high words if the program has 64-bit values.
///
/// A value that all lanes share is kept in the first chunk alone, and so is computed once. Either way a lane's word is
/// at `lane & spread`. Inactive lanes hold any bits, on which no operation may trap.
struct alignas(32) Row {
    static constexpr std::uint32_t uniform = 0;
    static constexpr std::uint32_t varying = ~0U;

    LaneMask marked;           ///< The lanes that have Marks.
    std::uint32_t spread;      ///< `uniform` or `varying`.
    std::uint32_t marksSpread; ///< The same for the marks.

    // The words are no member, since the run decides how many they are.
    [[nodiscard]] std::uint32_t* words() { return reinterpret_cast<std::uint32_t*>(this + 1); }
    [[nodiscard]] const std::uint32_t* words() const { return reinterpret_cast<const std::uint32_t*>(this + 1); }
    [[nodiscard]] std::uint32_t operator[](std::uint32_t lane) const { return words()[lane & spread]; }
    [[nodiscard, gnu::always_inline]] Chunk chunk(std::uint32_t first) const {
        return loadChunk(words() + (first & spread));
    }
    /// Once the words are written.
    void setPlain(std::uint32_t newSpread) {
        marked = {};
        spread = newSpread;
    }
};

/// The registers of one subgroup, in memory that the run owns.
class Registers {
public:
    /// `lanes` is a power of two, and at least a chunk.
    Registers(Row* rows, Marks* marks, std::uint32_t lanes, bool wide)
        : rows_(rows), marks_(marks), lanes_(lanes), planes_(wide ? 2 : 1),
          rowBytes_(sizeof(Row) * strideOf(lanes, wide)) {}

    /// How many times the size of its head a register takes.
    static std::size_t strideOf(std::uint32_t lanes, bool wide) { return 1 + (wide ? 2 : 1) * lanes / chunkLanes; }

    Row& operator[](Slot slot) const {
        return *reinterpret_cast<Row*>(reinterpret_cast<std::byte*>(rows_) + slot * rowBytes_);
    }
    /// How many lanes a row has. Some may never be active.
    [[nodiscard]] std::uint32_t lanes() const { return lanes_; }
    /// The first lane of a row's last chunk.
    [[nodiscard]] std::uint32_t lastChunk() const { return lanes_ - chunkLanes; }

    [[nodiscard]] std::uint64_t bits(Slot slot, std::uint32_t lane, unsigned width) const {
        const Row& row = (*this)[slot];
        const std::uint32_t* word = row.words() + (lane & row.spread);
        return width > 32 ? std::uint64_t{word[lanes_]} << 32 | *word : *word;
    }
    /// The row must be varying.
    void setBits(Slot slot, std::uint32_t lane, unsigned width, std::uint64_t bits) const {
        std::uint32_t* word = (*this)[slot].words() + lane;
        *word = static_cast<std::uint32_t>(bits);
        if (width > 32) word[lanes_] = static_cast<std::uint32_t>(bits >> 32);
    }
    /// Gives all lanes one value, without marks.
    void setUniform(Slot slot, std::uint64_t bits) const {
        Row& row = (*this)[slot];
        storeChunk(row.words(), splat(static_cast<std::uint32_t>(bits)));
        if (planes_ > 1) storeChunk(row.words() + lanes_, splat(static_cast<std::uint32_t>(bits >> 32)));
        row.setPlain(Row::uniform);
    }
    /// Keeps each lane's value, so that lanes can then be set one by one.
    void makeVarying(Slot slot) const {
        if (Row& row = (*this)[slot]; row.spread == Row::uniform) blend(row, row, {});
    }

    [[nodiscard]] Marks marks(Slot slot, std::uint32_t lane) const {
        const Row& row = (*this)[slot];
        return row.marked.has(lane) ? marksOf(slot)[lane & row.marksSpread] : Marks{};
    }
    void setMarks(Slot slot, std::uint32_t lane, const Marks& marks) const {
        Row& row = (*this)[slot];
        row.marked &= ~LaneMask::only(lane);
        if (!marks.any()) return;
        if (row.marksSpread == Row::uniform) spreadMarks(slot);
        row.marked |= LaneMask::only(lane);
        marksOf(slot)[lane] = marks;
    }
    /// The other lanes lose theirs for good.
    void setAllMarks(Slot slot, LaneMask lanes, const Marks& marks) const {
        (*this)[slot].marked = lanes;
        (*this)[slot].marksSpread = Row::uniform;
        *marksOf(slot) = marks;
    }
    [[gnu::noinline]] void copyMarks(Slot to, Slot from, LaneMask lanes) const {
        passMarks(to, from, lanes & (*this)[from].marked, [](Marks&, std::uint32_t) {});
    }

    /// Gives some lanes the marks that another register has in those lanes, or in the lanes that `sourceOf` names.
    template <class Change, class SourceOf = std::identity>
    void passMarks(Slot to, Slot from, LaneMask lanes, Change change, SourceOf sourceOf = {}) const {
        if (!lanes.any()) return;
        if ((*this)[to].marksSpread == Row::uniform) spreadMarks(to);
        const std::uint32_t spread = (*this)[from].marksSpread;
        const Marks* source = marksOf(from);
        Marks* target = marksOf(to);
        lanes.forEach([&](std::uint32_t lane) { change(target[lane] = source[sourceOf(lane) & spread], lane); });
        (*this)[to].marked |= lanes;
    }
    /// In a run that is not traced: these lanes of `from` are undefined, and make all bits of `to` so.
    void spoil(Slot to, Slot from, LaneMask lanes) const {
        passMarks(to, from, lanes, [](Marks& marks, std::uint32_t) {
            if (marks.undefined.partial) marks.undefined.detail = ~0U;
        });
    }

    [[nodiscard]] Cell read(Slot slot, std::uint32_t lane, unsigned width) const {
        return {bits(slot, lane, width), marks(slot, lane)};
    }
    /// The row must be varying.
    void write(Slot slot, std::uint32_t lane, unsigned width, const Cell& cell) const {
        setBits(slot, lane, width, cell.bits);
        setMarks(slot, lane, cell.marks);
    }

    /// Copies the words of all lanes, and which lanes are marked, but not the marks.
    void copy(Row& to, const Row& from) const {
        const std::size_t lanes = lanes_;
        const std::size_t last = lastChunk() & from.spread;
        for (std::size_t plane = planes_ * lanes; plane != 0;) {
            plane -= lanes;
            for (std::size_t i = plane; i <= plane + last; i += chunkLanes)
                storeChunk(to.words() + i, loadChunk(from.words() + i));
        }
        to.marked = from.marked;
        to.spread = from.spread;
    }
    /// The same for some lanes. The others keep what they have.
    void blend(Row& to, const Row& from, LaneMask lanes) const {
        const std::size_t toSpread = to.spread;
        const std::size_t fromSpread = from.spread;
        const std::uint32_t count = lanes_;
        for (std::size_t plane = planes_ * std::size_t{count}; plane != 0;) {
            plane -= count;
            // The first chunk comes last, since a uniform row has no other.
            for (std::uint32_t i = count; i != 0;) {
                i -= chunkLanes;
                const Chunk kept = loadChunk(to.words() + plane + (i & toSpread));
                const Chunk taken = loadChunk(from.words() + plane + (i & fromSpread));
                storeChunk(to.words() + plane + i, isIn(lanes, i) ? taken : kept);
            }
        }
        to.marked = (to.marked & ~lanes) | (from.marked & lanes);
        to.spread = Row::varying;
    }
    [[nodiscard]] std::size_t stride() const { return rowBytes_ / sizeof(Row); }

private:
    [[nodiscard]] Marks* marksOf(Slot slot) const { return marks_ + std::size_t{slot} * lanes_; }
    [[gnu::noinline]] void spreadMarks(Slot slot) const {
        std::fill_n(marksOf(slot) + 1, lanes_ - 1, *marksOf(slot));
        (*this)[slot].marksSpread = Row::varying;
    }

    Row* rows_;
    Marks* marks_;
    std::uint32_t lanes_;
    std::uint32_t planes_;
    std::size_t rowBytes_;
};

} // namespace vksg::sim
