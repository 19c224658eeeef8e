// Work that spans workgroups: each correct way on every schedule, beside twins that lack a fence, a wait or an atomic.

#include "twins.hpp"

namespace checks {
namespace {

using Outputs = std::vector<std::uint32_t>;

constexpr std::uint32_t groupCount = 12;
constexpr std::uint32_t sumOfInputs = groupCount * 16 * (groupCount * 16 + 1) / 2;
constexpr const char* fence = "memoryBarrierBuffer()";
constexpr const char* memoryModel = R"(#extension GL_KHR_memory_scope_semantics : require
    #pragma use_vulkan_memory_model
    #define RELEASE gl_StorageSemanticsBuffer, gl_SemanticsRelease
    #define ACQUIRE gl_StorageSemanticsBuffer, gl_SemanticsAcquire
    #define RELAXED 0, 0
    )";

/// A shader of 16 invocations, in which `own()` gives the sum of the 16 inputs of a tile.
Twins spanning(const std::string& state, const std::string& body, const std::string& start = "") {
    return Twins{start + R"(KERNEL(16, uint, uint) layout(binding = 2) )" + state + R"(;
        #define GROUP gl_WorkGroupID.x
        #define GROUPS gl_NumWorkGroups.x
        shared uint told;
        uint own(uint tile) { uint sum = 0; for (uint i = 0; i < 16; ++i) sum += inputs[16 * tile + i]; return sum; }
        void main() { )" +
                 body + " }"};
}

/// The running totals of the tiles' sums.
Outputs prefixSums() {
    Outputs sums;
    for (std::uint32_t last = 16; last <= 16 * groupCount; last += 16) sums.push_back(last * (last + 1) / 2);
    return sums;
}

/// With `right`, the shader must give `expected` and no fault, at two sizes and on three schedules. With one hole
/// filled as each of `mistakes` says, it must have a fault or another result on one of the two main schedules.
void checkWay(const Twins& shader, const Twins::Fills& right, const Outputs& expected,
              const std::vector<std::pair<std::size_t, std::string>>& mistakes) {
    const auto passes = [&](const Result& result) {
        return std::ranges::all_of(result.faults, &sim::Fault::note) &&
               std::equal(expected.begin(), expected.end(), result.outputs.begin());
    };
    const test::Words spirv = test::compile(shader.source(right));
    for (const std::uint32_t schedule : {sim::inOrder, sim::interleaved, 7U}) {
        for (const std::uint32_t size : {4U, 32U}) {
            const Result result{spirv, {.size = size, .groups = groupCount, .schedule = schedule}};
            CHECK_MESSAGE(passes(result), "schedule ", schedule, ", size ", size, ": ", result.text);
        }
    }
    for (const auto& [hole, fill] : mistakes) {
        Twins::Fills wrong = right;
        wrong.at(hole - 1) = fill;
        const test::Words twin = test::compile(shader.source(wrong));
        const bool passesBoth = passes({twin, {.size = 4, .groups = groupCount}}) &&
                                passes({twin, {.size = 4, .groups = groupCount, .schedule = sim::interleaved}});
        CHECK_MESSAGE(!passesBoth, shader.source(wrong));
    }
}

TEST_SUITE_BEGIN("schedules");

TEST_CASE("A chained scan in the order of an atomic counter") {
    checkWay(spanning("$4 buffer State { uint next, ready[16], sums[16]; }", R"(if (INDEX != 0) return;
                 const uint tile = atomicAdd(next, 1);
                 uint sum = own(tile);
                 if (tile > 0) { $1 (atomicOr(ready[tile - 1], 0) == 0) {} $2; sum += sums[tile - 1]; }
                 outputs[tile] = sums[tile] = sum;
                 $3;
                 atomicExchange(ready[tile], 1);)"),
             {"while", fence, fence, "coherent"}, prefixSums(), {{1, "if"}, {2, ""}, {3, ""}, {4, ""}});
}

TEST_CASE("A decoupled look-back with the flag and the sum in one word") {
    checkWay(spanning("buffer State { uint next, status[]; }", R"(if (INDEX != 0) return;
                 const uint tile = atomicAdd(next, 1);
                 uint sum = own(tile), seen = 0;
                 atomicExchange(status[tile], sum << 2 | 1);
                 for (int at = int(tile) - 1; at >= 0 && $2; --at) {
                     do seen = atomicOr(status[at], 0); while ($1);
                     sum += seen >> 2;
                 }
                 atomicExchange(status[tile], sum << 2 | 2);
                 outputs[tile] = sum;)"),
             {"seen == 0", "(seen & 2) == 0"}, prefixSums(), {{1, "false"}, {2, "seen == 0"}});
}

TEST_CASE("A look-back that computes a late predecessor's sum itself") {
    checkWay(spanning("coherent buffer State { uint ready[16], sums[16]; }", R"(if (INDEX != 0) return;
                 uint sum = own(GROUP);
                 for (int at = int(GROUP) - 1; at >= 0; --at) {
                     if ($1) { $2; sum += sums[at]; break; }
                     sum += own(at);
                 }
                 outputs[GROUP] = sums[GROUP] = sum;
                 memoryBarrierBuffer();
                 atomicExchange(ready[GROUP], 1);)"),
             {"atomicOr(ready[at], 0) != 0", fence}, prefixSums(), {{1, "atomicOr(ready[at], 0) < 2"}, {2, ""}});
}

TEST_CASE("The last workgroup to finish adds up the partial sums, and resets the counter") {
    checkWay(spanning("coherent buffer State { uint finished, parts[]; }", R"(parts[ID] = inputs[ID];
                 $1;
                 barrier();
                 if (INDEX == 0) told = atomicAdd(finished, 1);
                 barrier();
                 if ($3) return;
                 $2;
                 for (uint i = INDEX; i < 16 * GROUPS; i += 16) atomicAdd(outputs[0], parts[i]);
                 if (INDEX == 0) finished = 0;)"),
             {fence, fence, "told != GROUPS - 1"}, {sumOfInputs}, {{1, ""}, {2, ""}, {3, "GROUP != GROUPS - 1"}});
}

TEST_CASE("A mutex") {
    checkWay(spanning("coherent buffer State { uint lock, total; }", R"(if (INDEX != 0) return;
                 $1 (atomicCompSwap(lock, 0, 1) != 0) {}
                 $2;
                 atomicMax(outputs[0], total += own(GROUP));
                 $3;
                 atomicExchange(lock, 0);)"),
             {"while", fence, fence}, {sumOfInputs}, {{1, "if"}, {2, ""}, {3, ""}});
}

TEST_CASE("A fair lock, with acquire and release semantics on its atomics") {
    checkWay(spanning("devicecoherent buffer State { uint next, serving, total; }", R"(if (INDEX != 0) return;
                 const uint mine = atomicAdd(next, 1);
                 while (atomicLoad(serving, gl_ScopeDevice, $1) != mine) {}
                 atomicMax(outputs[0], total += own(GROUP));
                 atomicStore(serving, mine + 1, gl_ScopeDevice, $2);)",
                      memoryModel),
             {"ACQUIRE", "RELEASE"}, {sumOfInputs}, {{1, "RELAXED"}, {2, "RELAXED"}});
}

TEST_CASE("A work queue that persistent workgroups drain") {
    checkWay(spanning("buffer State { uint next; }", R"(while (true) {
                     if (INDEX == 0) { $1; }
                     barrier();
                     const uint tile = told;
                     barrier();
                     if (tile >= GROUPS) break;
                     atomicAdd(outputs[0], inputs[16 * tile + INDEX]);
                 })"),
             {"told = atomicAdd(next, 1)"}, {sumOfInputs},
             {{1, "told = atomicOr(next, 0); atomicExchange(next, told + 1)"}, {1, "told = next++"}});
}

TEST_CASE("A queue in which each workgroup consumes what an earlier one produced") {
    checkWay(spanning("coherent buffer State { uint head, tail, full[16], items[16]; }", R"(if (INDEX != 0) return;
                 const uint slot = atomicAdd(tail, 1);
                 items[slot] = own(GROUP);
                 $1;
                 atomicExchange(full[slot], 1);
                 const uint taken = atomicAdd(head, 1);
                 $2 (atomicOr(full[taken], 0) == 0) {}
                 memoryBarrierBuffer();
                 atomicAdd(outputs[0], items[taken]);)"),
             {fence, "while"}, {sumOfInputs}, {{1, ""}, {2, "if"}});
}

TEST_CASE("A tree in which the second child to arrive goes on to the parent") {
    checkWay(spanning("coherent buffer State { uint visits[32], sums[32]; }", R"(if (INDEX != 0) return;
                 uint node = GROUPS + GROUP;
                 sums[node] = own(GROUP);
                 for (node /= 2; node != 0; node /= 2) {
                     $1;
                     if (atomicAdd(visits[node], 1) == 0) return;
                     $2;
                     sums[node] = sums[2 * node] + sums[2 * node + 1];
                 }
                 outputs[0] = sums[1];)"),
             {fence, fence}, {sumOfInputs}, {{1, "if (node >= GROUPS / 2) memoryBarrierBuffer()"}, {2, ""}});
}

TEST_CASE("The first workgroup to arrive initializes what all use") {
    checkWay(spanning("coherent buffer State { uint stage, scale; }", R"(if (INDEX == 0) {
                     if (atomicCompSwap(stage, 0, 1) == 0) { scale = 3; $1; atomicExchange(stage, 2); }
                     $2 (atomicOr(stage, 0) != 2) {}
                     memoryBarrierBuffer();
                 }
                 $3;
                 atomicAdd(outputs[0], scale * inputs[ID]);)"),
             {fence, "while", "barrier()"}, {3 * sumOfInputs}, {{1, ""}, {2, "if"}, {3, ""}});
}

TEST_CASE("An update that is retried until its compare-and-swap succeeds") {
    checkWay(spanning("buffer State { uint unused; }", R"(if (INDEX != 0) return;
                 uint seen;
                 do seen = atomicOr(outputs[0], 0);
                 while (atomicCompSwap(outputs[0], seen, seen + own(GROUP)) != seen && $1);)"),
             {"true"}, {sumOfInputs}, {{1, "false"}});
}

TEST_CASE("A compaction is right into another buffer, and races in place") {
    const Twins compact = spanning("buffer State { uint count, items[]; }", R"(
        const uint item = items[ID] + inputs[ID];
        barrier();
        if (item % 2 != 0) $1[atomicAdd(count, 1)] = item;)")
                              .at({.groups = groupCount});
    compact.isClean({"outputs"});
    compact.hasFault({"items"}, Kind::eRace, "which another workgroup read");
}

TEST_CASE("Results that depend on who runs first differ between the schedules") {
    const auto differs = [](const std::string& body, std::uint32_t groups) {
        const test::Words spirv = test::compile(spanning("buffer State { uint unused; }", body).source({}));
        return Result{spirv, {.size = 4, .groups = groups}}.outputs !=
               Result{spirv, {.size = 4, .groups = groups, .schedule = sim::interleaved}}.outputs;
    };
    CHECK(differs("if (ID == 0) atomicExchange(outputs[0], 0); memoryBarrier(); barrier(); atomicAdd(outputs[0], 1);",
                  2));
    CHECK(differs(R"(if (INDEX == 0) told = 0;
        barrier();
        atomicAdd(told, 1);
        if (INDEX == 15) outputs[0] = atomicAdd(told, 0);)",
                  1));
    CHECK_FALSE(differs("atomicAdd(outputs[0], inputs[ID]);", groupCount));
}

TEST_CASE("A handover counts only through the atomic that was released and acquired") {
    const Twins pass = spanning("devicecoherent buffer State { uint flags[2], data; }", R"(
        if (ID == 0) { data = 5; atomicStore(flags[0], 1u, gl_ScopeDevice, RELEASE); atomicStore(flags[1], 1u, gl_ScopeDevice, RELAXED); }
        if (ID == 16) { $1; }
        if (ID == 32 && atomicLoad(flags[$2], gl_ScopeDevice, ACQUIRE) != 0) outputs[0] = data;)",
                                memoryModel)
                           .at({.groups = 3});
    pass.isClean({"", "0"});
    pass.isClean({"atomicAdd(flags[0], 1)", "0"});
    pass.hasFault({"", "1"}, Kind::eRace, "reads data");
    pass.hasFault({"atomicStore(flags[0], 2u, gl_ScopeDevice, RELAXED)", "0"}, Kind::eRace, "reads data");
    const std::string relay =
        "if (atomicLoad(flags[0], gl_ScopeDevice, $) != 0) atomicStore(flags[1], 2u, gl_ScopeDevice, RELEASE)";
    pass.isClean({std::string{relay}.replace(relay.find('$'), 1, "ACQUIRE"), "1"});
    pass.hasFault({std::string{relay}.replace(relay.find('$'), 1, "RELAXED"), "1"}, Kind::eRace, "reads data");
}

TEST_CASE("A handover reaches as far as its scope") {
    const Twins pass = spanning("workgroupcoherent buffer State { uint data; }", R"(if (INDEX == 0) told = 0;
        barrier();
        if (INDEX == 0) { data = 5; atomicStore(told, 1u, $1, RELEASE); }
        if (INDEX == 9 && atomicLoad(told, $1, $2) == 1) outputs[0] = data;)",
                                memoryModel);
    pass.isClean({"gl_ScopeSubgroup", "ACQUIRE"});
    pass.hasNote({"gl_ScopeSubgroup", "RELAXED"}, Kind::eRace, "on each side");
    pass.at({.size = 8}).isClean({"gl_ScopeWorkgroup", "ACQUIRE"});
    pass.at({.size = 8}).hasFault({"gl_ScopeSubgroup", "ACQUIRE"}, Kind::eRace, "too narrow");
}

TEST_CASE("A dispatch that is stuck says so long before the step limit") {
    const auto isStuck = [](const std::string& body, std::uint32_t schedule, Kind kind, const std::string& words) {
        const Result result = spanning("coherent buffer State { uint arrived, flags[]; }", body)
                                  .at({.size = 4, .groups = 3, .schedule = schedule})
                                  .run();
        INFO(body, "\n", result.text);
        CHECK_FALSE(result.finished);
        CHECK(result.steps < sim::defaultStepLimit / 4);
        CHECK(std::ranges::any_of(result.faults, [&](const sim::Fault& fault) {
            return fault.kind == kind && !fault.note && fault.message.find(words) != std::string::npos;
        }));
    };
    const std::string gridBarrier =
        "if (INDEX == 0) { atomicAdd(arrived, 1); while (atomicOr(arrived, 0) < GROUPS) {} } barrier();";
    isStuck(gridBarrier, sim::inOrder, Kind::eProgress, "of workgroup 0 waits for arrived");
    isStuck(
        R"(do { barrier(); if (INDEX == 0) told = atomicOr(flags[2], 0); barrier(); } while (told == 0 && GROUP == 0);
               atomicExchange(flags[GROUP], 1);)",
        sim::inOrder, Kind::eProgress, "2 workgroups have not started");
    isStuck(R"(atomicExchange(flags[GROUP], 1);
               for (uint seen = 0; seen < GROUPS;) { seen = 0; for (uint i = 0; i < 40; ++i) seen += atomicOr(flags[i], 0); })",
            sim::inOrder, Kind::eProgress, "waits for flags[");
    for (const std::uint32_t schedule : {sim::inOrder, sim::interleaved, 7U})
        isStuck("if (INDEX == 0) while (atomicCompSwap(arrived, 0, 1) != 0) {}", schedule, Kind::eProgress,
                "waits for arrived");
    isStuck("while (inputs[ID] != 0) {}", sim::inOrder, Kind::eEndless, "the same state");
    spanning("buffer State { uint arrived; }", gridBarrier)
        .at({.groups = 3, .schedule = sim::interleaved})
        .hasNote({}, Kind::eProgress, "waits for another workgroup");
}

TEST_CASE("A long wait that ends by itself is not stuck, and waiting for others does not use up the step limit") {
    spanning("buffer State { uint flag; }", R"(if (INDEX != 0) return;
        for (uint tries = 0; tries < 300000 && atomicOr(flag, 0) == 0; ++tries) {}
        atomicExchange(flag, 1);)")
        .isClean();
    spanning("buffer State { uint next, serving; }", R"(if (INDEX != 0) return;
        for (const uint mine = atomicAdd(next, 1); atomicOr(serving, 0) != mine;) {}
        atomicAdd(serving, 1);)")
        .at({.groups = 600, .schedule = sim::interleaved, .stepLimit = 1000})
        .isClean();
}

TEST_CASE("A volatile flag that one invocation reads for its workgroup hands data over, with a note") {
    const Twins chain = spanning("volatile buffer State { uint next, ready[16], sums[16]; }", R"(
        if (INDEX == 0) told = atomicAdd(next, 1);
        barrier();
        const uint tile = told;
        do { barrier(); if (INDEX == 0) told = tile > 0 ? ready[tile - 1] : 1; barrier(); } while (told == 0);
        memoryBarrierBuffer();
        if (INDEX == 0) { sums[tile + 1] = sums[tile] + 1; $1; ready[tile] = 1; })")
                            .at({.groups = 4, .schedule = sim::interleaved});
    chain.hasNote({fence}, Kind::eRace, "waits for the write");
    chain.hasFault({""}, Kind::eRace, "sums[");
}

TEST_CASE("A run that is cancelled ends unfinished") {
    const std::atomic<bool> cancel = true;
    sim::Dispatch dispatch;
    dispatch.cancel = &cancel;
    const sim::Outcome outcome = sim::Kernel{test::compile("KERNEL(1, uint, uint) void main() {}")}.run(dispatch, {});
    CHECK(outcome.cancelled);
    CHECK_FALSE(outcome.finished);
}

TEST_SUITE_END();

} // namespace
} // namespace checks
