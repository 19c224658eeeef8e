#include "access.hpp"

#include "handlers.hpp"

namespace vksg::sim {
namespace {

using Relation = Ordering::Relation;

void forEachGranule(const Access& access, auto visit) {
    Shadow& shadow = *access.group->run->shadow;
    auto address = std::bit_cast<std::uintptr_t>(access.data);
    for (const std::uintptr_t end = address + access.size; address < end;) {
        Page& page = shadow.pageOf(address);
        page.fit(address, end - address);
        visit(page, page.granuleOf(address));
        address += page.granuleBytes();
    }
}

Relation relationTo(const Access& access, Stamp earlier) {
    return access.group->run->ordering.relation(earlier, *access.group, access.lane, access.region->shared);
}

bool compares(const Op& op) { return op.run == handlers::atomic && (op.mode & handlers::eCompares) != 0; }

void reportRace(const Access& access, Stamp earlier, Relation relation, bool writes) {
    Run& run = *access.group->run;
    const Op& other = run.program->ops[earlier.op()];
    const bool wrote = other.run != handlers::load;
    // A compare-and-swap loop starts from a plain read, and checks it.
    if ((!writes && compares(other)) || (!wrote && compares(*access.op))) return;
    const auto describe = [&] {
        const bool apart = relation == Relation::eOtherWorkgroup;
        return run.who(*access.group, access.lane) + (writes ? " writes " : " reads ") + access.name() + ", which " +
               (apart ? "another workgroup" : run.invocationAt(earlier.position())) + (wrote ? " wrote" : " read") +
               run.faults.lineOf(other, *access.op) + (apart ? "" : " with no barrier between");
    };
    run.faults.report(FaultKind::eRace, *access.op, describe, relation == Relation::eSameSubgroup);
}

inline void check(const Access& access, Stamp earlier, bool writes) {
    const Relation relation = relationTo(access, earlier);
    if (relation != Relation::eOrdered) [[unlikely]]
        reportRace(access, earlier, relation, writes);
}

/// Where many write one value, a reader needs to be ordered after only one of them. Only the last is known, but
/// subgroups take turns in order: had a reader before it not written too, its read would have met the first write.
inline void checkAgainstWrite(const Access& access, const Page& page, std::size_t granule) {
    if (relationTo(access, page.writes[granule]) == Relation::eOrdered) [[likely]]
        return;
    const Stamp repeat = page.repeats[granule];
    const Run& run = *access.group->run;
    const bool cameLater = repeat.position() / run.behaviour.lanes == access.group->id
                               ? repeat.position() >= access.group->first + access.lane
                               : (repeat.position() > access.group->first) != run.dispatch->rescheduled;
    if (repeat.clock == 0) check(access, page.writes[granule], false);
    else if (!run.ordering.inThisWorkgroup(repeat) || !cameLater) check(access, repeat, false);
}

/// Of accesses that do not race with each other, the oldest that is still unordered is the likeliest to race with a
/// later one, since subgroups take turns in order.
inline void remember(const Access& access, Page& page, Page::Plane<Stamp>& plane, std::size_t granule) {
    if (relationTo(access, plane[granule]) == Relation::eOrdered)
        page.set(plane, granule, access.group->run->ordering.stamp(*access.group, access.lane, *access.op));
}

void repeatWrite(const Access& access, Page& page, std::size_t granule) {
    const Stamp now = access.group->run->ordering.stamp(*access.group, access.lane, *access.op);
    remember(access, page, page.reads, granule);
    if (page.writer(granule) == 0) page.set(page.writes, granule, {0, now.who});
    else if (relationTo(access, page.writes[granule]) != Relation::eOrdered) page.set(page.repeats, granule, now);
}

/// Shared memory starts anew in each workgroup.
inline bool isFresh(const Access& access, const Page& page, std::size_t granule) {
    const Ordering& ordering = access.group->run->ordering;
    return access.region->shared && !ordering.inThisWorkgroup(page.writes[granule]) &&
           !ordering.inThisWorkgroup(page.atomics[granule]);
}

/// A float's error means nothing to a read of another width.
Shade asRead(const Access& access, const Page& page, std::size_t granule) {
    Shade shade = page.shades[granule];
    if (shade.clear()) return shade;
    if (shade.has(Shade::placed)) shade.tag = (shade.tag & ~Shade::placed) | Shade::ordered;
    if (access.group->run->program->ops[page.writer(granule)].width == access.op->width) return shade;
    if (shade.undefined()) return shade.spread();
    const bool rounded = shade.detail != 0 || shade.has(Shade::coarse);
    return {(shade.tag & Shade::inherited) | (rounded ? Shade::coarse : 0), 0};
}

} // namespace

Shade Access::read(bool atomic) const {
    Shade shade;
    forEachGranule(*this, [&](Page& page, std::size_t granule) {
        checkAgainstWrite(*this, page, granule);
        if (!atomic) {
            check(*this, page.atomics[granule], false);
            remember(*this, page, page.reads, granule);
        } else if (page.atomics[granule].clock != 0 && op->result != noSlot) {
            group->run->ordering.see(*group, region->shared);
        }
        if (shade.undefined()) return;
        if (!isFresh(*this, page, granule)) shade = asRead(*this, page, granule);
        else if (!region->zeroed)
            shade = Shade::undefinedBy(Cause::eUnwritten, op->index,
                                       static_cast<std::uint64_t>(data - region->memory.data()));
    });
    return shade;
}

void Access::write(Shade shade, bool changes, bool atomic) const {
    forEachGranule(*this, [&](Page& page, std::size_t granule) {
        const bool repeats = !changes && (region->zeroed || !isFresh(*this, page, granule));
        if (!repeats) {
            // An atomic has read the place first, and met the last write then.
            if (!atomic) check(*this, page.writes[granule], true);
            if (!atomic) check(*this, page.atomics[granule], true);
            check(*this, page.reads[granule], true);
            if (!page.repeats.empty()) page.set(page.repeats, granule, {});
        }
        if (atomic) remember(*this, page, page.atomics, granule);
        else if (repeats) repeatWrite(*this, page, granule);
        else page.set(page.writes, granule, group->run->ordering.stamp(*group, lane, *op));
        if (!shade.clear() || !page.shades.empty()) page.set(page.shades, granule, shade);
    });
}

std::string Access::name() const {
    const Program& program = *group->run->program;
    if (op->variable == 0) return program.names[op->name];
    return program.variables[op->variable].block.fieldAt(static_cast<std::uint64_t>(data - region->memory.data())).name;
}

} // namespace vksg::sim
