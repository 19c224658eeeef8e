// What the checks of races and of waits between workgroups must find, beside correct twins that must be clean.

#include "twins.hpp"

namespace checks {
namespace {

TEST_SUITE_BEGIN("races");

TEST_CASE("Lanes of one subgroup race unless a barrier that both reach lies between") {
    const Twins exchange{R"(KERNEL(32, uint, uint) $1 shared uint s[32];
        void main() { s[INDEX] = inputs[ID]; $2; outputs[ID] = s[INDEX ^ 1]; })"};
    const std::string isVolatile = "spirv_decorate(21)"; // Older compilers refuse `volatile shared`.
    exchange.hasFault({"", ""}, Kind::eRace, "reads s[1], which invocation 1 (subgroup 0, lane 1) wrote");
    exchange.hasFault({"", "memoryBarrierShared()"}, Kind::eRace, "no barrier between");
    exchange.hasFault({"", "if (INDEX == 0) subgroupBarrier()"}, Kind::eRace, "no barrier between");
    exchange.hasFault({"", "if (INDEX != 7) subgroupBarrier()"}, Kind::eRace, "invocation 6 ");
    exchange.hasNote({isVolatile, ""}, Kind::eRace, "volatile");
    exchange.hasNote({"", "subgroupMemoryBarrierShared()"}, Kind::eRace, "in step");
    exchange.at({.size = 1}).hasFault({isVolatile, ""}, Kind::eRace, "no barrier between");
    exchange.isClean({"", "subgroupBarrier()"});
    exchange.isClean({"", "if (INDEX < 8) subgroupBarrier(); else subgroupBarrier()"});
    // Lanes 0 and 1 never meet, but each meets lane 2 after the other has.
    exchange.isClean(
        {"",
         "if (INDEX != 0) subgroupBarrier(); if (INDEX != 1) subgroupBarrier(); if (INDEX != 0) subgroupBarrier()"});
}

TEST_CASE("A write races with any of the lanes that read before it") {
    const Twins reuse{R"(KERNEL(64, uint, uint) shared uint s[64];
        void main() {
            s[INDEX] = inputs[ID];
            barrier();
            const uint seen = $1;
            $2;
            if (INDEX == $3) s[0] = 77;
            outputs[ID] = seen;
        })"};
    for (const std::string writer : {"0", "31", "63"}) {
        reuse.at({.size = 64}).hasFault({"s[0]", "", writer}, Kind::eRace, "writes s[0]");
        reuse.at({.size = 64}).hasFault({"s[INDEX % 2]", "", writer}, Kind::eRace, "writes s[0]");
        reuse.hasFault({"s[0]", "subgroupBarrier()", writer}, Kind::eRace, "s[0]");
        reuse.at({.size = 64}).isClean({"s[0]", "subgroupBarrier()", writer});
        reuse.isClean({"s[0]", "barrier()", writer});
        reuse.isClean({"s[1 + INDEX / 2]", "", writer});
    }
}

TEST_CASE("A volatile buffer is no atomic") {
    const Twins total{R"(KERNEL(128, uint, uint) layout(binding = 2) volatile coherent buffer State { uint total; };
        void main() { const uint sum = subgroupAdd(inputs[ID]); if (subgroupElect()) $1; })"};
    total.hasFault({"total += sum"}, Kind::eRace, "total");
    total.isClean({"atomicAdd(total, sum)"});
}

TEST_CASE("Data behind a flag needs a fence of the right scope, and coherent memory") {
    const Twins last{R"(KERNEL(64, uint, uint) layout(binding = 2) $1 buffer State { uint finished, posted[]; };
        void main() {
            posted[ID] = inputs[ID];
            $2;
            if (INDEX != 0 || atomicAdd(finished, 1) != gl_NumWorkGroups.x - 1) return;
            $3;
            for (uint i = 0; i < 64 * gl_NumWorkGroups.x; ++i) outputs[0] += posted[i];
        })",
                     {.groups = 3}};
    const std::string fence = "memoryBarrierBuffer()";
    last.isClean({"coherent", fence + "; barrier()", fence});
    last.isClean({"coherent", fence + "; barrier(); if (INDEX == 0) " + fence, fence});
    last.hasFault({"coherent", fence + "; barrier()", ""}, Kind::eRace, "another after the atomic");
    last.hasFault({"", fence + "; barrier()", fence}, Kind::eRace, "another workgroup wrote");
    last.hasFault({"coherent", "barrier()", fence}, Kind::eRace, "another workgroup wrote");
    last.hasFault({"coherent", "groupMemoryBarrier(); barrier()", fence}, Kind::eRace, "another workgroup wrote");
    last.hasFault({"coherent", "memoryBarrierShared(); barrier()", fence}, Kind::eRace, "another workgroup wrote");
    last.hasFault({"coherent", fence, fence}, Kind::eRace, "posted[32]");
}

TEST_CASE("The Vulkan memory model's scopes and semantics are followed") {
    const Twins last{R"(#extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        KERNEL(1, uint, uint) layout(binding = 2) $1 buffer State { uint finished, posted[]; };
        void main() {
            posted[ID] = inputs[ID];
            if (atomicAdd(finished, 1, $2, gl_StorageSemantics$3, $4) != 2) return;
            outputs[0] = posted[0] + posted[1];
        })",
                     {.groups = 3}};
    const std::string both = "gl_SemanticsAcquireRelease";
    last.isClean({"devicecoherent", "gl_ScopeDevice", "Buffer", both});
    last.isClean({"nonprivate", "gl_ScopeQueueFamily", "Buffer",
                  both + " | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible"});
    last.hasFault({"nonprivate", "gl_ScopeDevice", "Buffer", both}, Kind::eRace, "posted[0]");
    last.hasFault({"workgroupcoherent", "gl_ScopeDevice", "Buffer", both}, Kind::eRace, "posted[0]");
    last.hasFault({"devicecoherent", "gl_ScopeDevice", "Shared", both}, Kind::eRace, "posted[0]");
    last.hasFault({"devicecoherent", "gl_ScopeDevice", "Buffer", "gl_SemanticsAcquire"}, Kind::eRace, "posted[0]");
    last.hasFault({"devicecoherent", "gl_ScopeWorkgroup", "Buffer", both}, Kind::eRace, "too narrow");
}

TEST_CASE("An atomic counter releases nothing that was written after it") {
    Twins{R"(KERNEL(1, uint, uint) layout(binding = 2) coherent buffer State { uint tickets, done, posted[]; };
        void main() {
            const uint ticket = atomicAdd(tickets, 1);
            memoryBarrierBuffer();
            posted[ticket + 1] = posted[ticket] + 1;
            memoryBarrierBuffer();
            atomicAdd(done, 1);
        })",
          {.groups = 2}}
        .hasFault({}, Kind::eRace, "posted[1]");
}

TEST_CASE("Lanes that update one counter together hand data over") {
    const Twins pairs{
        R"(KERNEL(32, uint, uint) layout(binding = 2) coherent buffer State { uint visits[32], posted[]; };
        void main() {
            posted[ID] = inputs[ID];
            memoryBarrierBuffer();
            if (atomicAdd(visits[$1], 1) != $2) return;
            memoryBarrierBuffer();
            outputs[ID] = posted[ID ^ 16];
        })"};
    pairs.isClean({"ID % 16", "1"});
    pairs.hasFault({"ID", "0"}, Kind::eRace, "posted");
}

TEST_CASE("barrier() alone does not cover a buffer") {
    const Twins exchange{R"(KERNEL(64, uint, uint) layout(binding = 2) coherent buffer State { uint state[]; };
        void main() { state[ID] = inputs[ID]; $1; barrier(); outputs[ID] = state[ID ^ 63]; })"};
    exchange.hasNote({""}, Kind::eRace, "does not cover this memory");
    exchange.isClean({"memoryBarrierBuffer()"});
    exchange.isClean({"groupMemoryBarrier()"});
}

TEST_CASE("Waiting for another workgroup is a note unless a counter orders them") {
    const Twins chain{R"(KERNEL(1, uint, uint) layout(binding = 2) $2 buffer State { uint tickets, flags[]; };
        void main() {
            const uint id = $1;
            uint before = 1;
            for (bool ready = id == 0; !ready;) if ((before = $3) != 0) ready = true;
            atomicExchange(flags[id], before + 1);
        })",
                      {.groups = 3}};
    const std::string read = "atomicOr(flags[id - 1], 0)";
    chain.hasNote({"ID", "", read}, Kind::eProgress, "waits for another workgroup to write flags[0]");
    chain.isClean({"atomicAdd(tickets, 1)", "", read});
    chain.hasNote({"atomicAdd(tickets, 1)", "volatile", "flags[id - 1]"}, Kind::eRace, "waits for the write");
    chain.hasFault({"atomicAdd(tickets, 1)", "coherent", "flags[id - 1]"}, Kind::eRace, "flags[0]");
}

TEST_CASE("A loop that retries a compare-and-swap waits for nobody") {
    Twins{R"(KERNEL(4, uint, uint)
        void main() {
            uint seen;
            do seen = atomicAdd(outputs[0], 0);
            while (atomicCompSwap(outputs[0], seen, seen + inputs[ID]) != seen);
        })",
          {.groups = 3}}
        .isClean();
}

TEST_CASE("Writes of one value are a note, and of two a fault") {
    const Twins store{R"(KERNEL(64, uint, uint) shared uint s[2];
        void main() { $1; barrier(); outputs[ID] = s[gl_SubgroupID]; })"};
    store.hasNote({"s[gl_SubgroupID] = subgroupAdd(ID)"}, Kind::eRace, "the same in either order");
    store.hasFault({"s[gl_SubgroupID] = subgroupInclusiveAdd(1u)"}, Kind::eRace, "writes s[0]");
    store.hasFault({"s[gl_SubgroupID] = uint(LANE == 9)"}, Kind::eRace, "writes s[0]");
    store.isClean({"if (subgroupElect()) s[gl_SubgroupID] = 5"});
}

TEST_CASE("A racing read is a fault only if its value is used, whichever comes first") {
    for (const std::string order : {"$1; if (mine) s[INDEX] = 9;", "if (mine) s[INDEX] = 9; $1;"}) {
        const Twins dropped{R"(KERNEL(64, uint, uint) shared uint s[8];
            void main() {
                const bool mine = INDEX < 8;
                if (mine) s[INDEX] = 1;
                barrier();
                )" + order + " outputs[ID] = v; }"};
        for (const Twins& twins : {dropped, dropped.at({.size = 64})}) {
            twins.hasNote({"uint v = mix(0u, s[min(INDEX, 7u)], mine)"}, Kind::eRace, "no effect");
            twins.hasNote({"uint v = 0, unused = s[7]"}, Kind::eRace, "no effect");
            twins.hasFault({"uint v = mix(0u, s[min(INDEX, 7u)], INDEX < 9)"}, Kind::eRace, "s[7]");
            twins.isClean({"uint v = 0; if (mine) v = s[INDEX]"});
        }
    }
}

TEST_CASE("A look ahead of an atomic is a note, unless what it saw is kept") {
    const Twins best{R"(KERNEL(128, uint, uint) layout(binding = 2) coherent buffer State { uint best; };
        void main() { const uint v = subgroupMax(inputs[ID]); if (subgroupElect()) { $1; } })"};
    best.hasNote({"if (v > best) atomicMax(best, v)"}, Kind::eRace, "best");
    best.hasFault({"if (v > best) best = v"}, Kind::eRace, "best");
    best.hasFault({"const uint seen = best; atomicAdd(best, v); outputs[ID] = seen"}, Kind::eRace, "best");
    best.hasFault({"atomicMax(best, v); if (v == best) outputs[ID] = 1"}, Kind::eRace, "best");
    best.isClean({"atomicMax(best, v)"});
    best.hasNote({"if (v <= best) return; atomicMax(best, v)"}, Kind::eRace, "best");
    best.hasNote({"if (v > best && ID < 999) { const uint w = v + 1; atomicMax(best, w); }"}, Kind::eRace, "best");
    best.hasNote({"if (v > best) if (atomicMax(best, v) < v) outputs[ID] = 1"}, Kind::eRace, "best");
    best.hasFault({"if (v > best) atomicExchange(best, v)"}, Kind::eRace, "best");
    best.hasFault({"if (v > best) atomicAdd(best, 1)"}, Kind::eRace, "best");
    best.hasFault({"if (v > best) { atomicMax(best, v); atomicExchange(outputs[0], ID); }"}, Kind::eRace, "best");
    best.hasFault({"if (v <= best) return; atomicMax(best, v); outputs[ID] = 1"}, Kind::eRace, "best");
    best.hasFault({"uint won = 0; if (v > best) { atomicMax(best, v); won = 1; } outputs[ID] = won"}, Kind::eRace,
                  "best");
}

TEST_CASE("One missing barrier is one fault, at the same place for every size, and two are two") {
    const Twins tile{R"(KERNEL(4, uint, uint) shared uint s[16], t[4];
        void main() {
            for (uint k = 0; k < 4; ++k) s[4 * INDEX + k] = inputs[4 * INDEX + k];
            const uint a = s[INDEX], b = s[INDEX + 4], c = s[INDEX + 8];
            s[INDEX] = a + b;
            s[INDEX + 4] = a - c;
            s[INDEX + 8] = b - c;
            barrier();
            t[INDEX] = s[4 * INDEX + 1];
            outputs[8 + ID] = s[4 * INDEX];
            $1;
            outputs[ID] = t[3 - INDEX];
        })"};
    const Result inStep = tile.run({"barrier()"});
    const Result apart = tile.at({.size = 1}).run({"barrier()"});
    REQUIRE_MESSAGE(inStep.faults.size() == 1, inStep.text);
    REQUIRE_MESSAGE(apart.faults.size() == 1, apart.text);
    CHECK_FALSE(inStep.faults[0].note);
    CHECK(inStep.faults[0].place.instruction == apart.faults[0].place.instruction);
    CHECK(tile.run({""}).faults.size() == 2);
}

TEST_CASE("A run that starts again leaves the buffers as one run would") {
    const Twins inPlace{R"(KERNEL(64, uint, uint) shared uint s[64];
        void main() {
            outputs[ID] += 1;
            s[INDEX] = 1;
            barrier();
            const uint dropped = s[INDEX ^ 1] * ($1);
            s[INDEX] = 2;
            atomicAdd(outputs[1000], 1 + dropped);
        })",
                        {.groups = 3}};
    const Result result = inPlace.run({"inputs[0] - 1"});
    CHECK(result.faults.at(0).note);
    CHECK(std::ranges::count(result.outputs, 1U) == 192);
    CHECK(result.outputs[1000] == 192);
}

TEST_CASE("Races are still found once the record of times has filled up") {
    const Twins many{R"(KERNEL(2, uint, uint) shared uint s[2];
        void main() {
            if (ID == 0) outputs[0] = 1;
            if (INDEX == 0) atomicAdd(outputs[1], 1);
            s[INDEX] = ID;
            if (gl_WorkGroupID.x != $2) barrier();
            atomicMax(outputs[2], s[INDEX ^ 1]);
            if (ID == 2 * gl_NumWorkGroups.x - 1) outputs[$1] = 2;
        })",
                     {.groups = 100'000}};
    many.isClean({"3", "~0u"});
    many.hasFault({"0", "~0u"}, Kind::eRace, "outputs[0], which another workgroup wrote");
    many.hasFault({"3", "99999"}, Kind::eRace, "of workgroup 99999 reads s[1]");
}

TEST_SUITE_END();

} // namespace
} // namespace checks
