#include "assembler.hpp"

#include <array>
#include <cstring>

using namespace vksg;
using namespace test;

namespace {

const Words whole{
#include "specialized.comp.inc"
};

Words asWords(std::string_view text) {
    Words words(text.size() / 4);
    std::memcpy(words.data(), text.data(), words.size() * 4);
    return words;
}

} // namespace

TEST_CASE("What is no module gets its own message") {
    rejected(Module::read({}), eEmptyModule);
    rejected(Module::read(Words{0x03022307, 0x00030100, 0, 0, 0}), eByteSwapped);
    CHECK(says(rejected(Module::read(asWords("#version 450\n")), eNotSpirv), "text, such as GLSL"));
    CHECK(says(rejected(Module::read(asWords("\xEF\xBB\xBF#version 450\r\n")), eNotSpirv), "text, such as GLSL"));
    CHECK(says(rejected(Module::read(Words(9)), eNotSpirv), "magic number"));

    Words words = whole;
    words[5] &= 0xFFFFU;
    CHECK(rejected(Module::read(words), eMalformedModule).found == 5);
    Assembler unnamed;
    const Id function = unnamed.newId();
    unnamed.annotate(OpEntryPoint, {ExecutionModelGLCompute, function, 0x6E69616D});
    unnamed.function(function);
    CHECK(rejected(Module::read(unnamed.words()), eMalformedModule).found == function);
    words[1] = 0x00020000;
    CHECK(rejected(Module::read(words), eMalformedModule).found == words[1]);
}

TEST_CASE("A module that is cut short anywhere is truncated") {
    for (std::size_t length = 1; length < whole.size(); ++length)
        rejected(Module::read(std::span{whole}.first(length)), eTruncatedModule);
    accepted(Module::read(whole));
}

TEST_CASE("A missing or ambiguous entry point lists those that exist") {
    Assembler spirv;
    spirv.entryPoint("main", ExecutionModelVertex);
    spirv.entryPoint("main", ExecutionModelFragment);
    spirv.entryPoint("cull");
    const auto lookUp = [&](const Request& request) { return spirv.read().shader(request); };
    constexpr std::string_view list = "main (vertex), main (fragment), cull (compute)";
    CHECK(says(rejected(lookUp({}), eAmbiguousEntryPoint), list));
    CHECK(says(rejected(lookUp(Request{}.entryPoint("main")), eAmbiguousEntryPoint), list));
    CHECK(says(rejected(lookUp(Request{}.entryPoint("Main")), eNoSuchEntryPoint), list));
    CHECK(says(rejected(lookUp(Request{}.entryPoint("cull", VK_SHADER_STAGE_VERTEX_BIT)), eNoSuchEntryPoint),
               "cull in that stage"));
}

TEST_CASE("Specialization entries that do not fit") {
    Assembler spirv;
    spirv.mainOfWidth(spirv.specConstant(0, spirv.uint32, {8}));
    spirv.specConstant(1, spirv.type(OpTypeFloat, {32}), {0});
    const std::array<std::uint32_t, 2> data{8, 8};
    const auto with = [&](const std::vector<VkSpecializationMapEntry>& entries, Request request = {}) {
        return spirv.read().shader(
            request.specialize({static_cast<std::uint32_t>(entries.size()), entries.data(), sizeof data, data.data()}));
    };
    const Error tooWide = rejected(with({{0, 0, 8}}), eConstantWrongSize);
    CHECK((tooWide.id == 0 && tooWide.found == 8 && tooWide.allowed == 4));
    CHECK(rejected(with({{0, 8, 4}}), eConstantOutsideData).vuid.ends_with("00773"));
    CHECK(rejected(with({{0, 6, 4}}), eConstantOutsideData).vuid.ends_with("00774"));
    rejected(with({{0, 4, SIZE_MAX}}), eConstantOutsideData);
    rejected(with({{0, 0, 4}, {0, 4, 4}}), eConstantRepeated);
    rejected(with({{0, 0, 4}}, Request{}.sizeConstant(0)), eConstantRepeated);
    rejected(with({}, Request{}.sizeConstant(1)), eSizeConstantNotInteger);
    rejected(spirv.read().shader(Request{}.specialize({1, nullptr, 0, nullptr})), eConstantOutsideData);
    CHECK(accepted(with({{0, 0, 4}, {77, 1, 3}})).workgroup[0] == 8); // Vulkan ignores an id that the shader lacks.
}

TEST_CASE("The id bound is only a hint") {
    for (const std::uint32_t bound : {0U, UINT32_MAX}) {
        Words words = whole;
        words[3] = bound;
        const Request request = Request{}.specialize(0, 96U);
        CHECK(accepted(accepted(Module::read(words)).shader(request)) ==
              accepted(Module::read(whole)->shader(request)));
    }
}

TEST_CASE("Very deep expressions and call graphs need no stack") {
    constexpr std::uint32_t depth = 30'000;
    Assembler spirv;
    Id sum = spirv.number(1);
    Id callee = spirv.newId();
    spirv.function(callee, {{OpGroupNonUniformElect, spirv.boolean, spirv.newId(), 0}});
    for (std::uint32_t level = 0; level < depth; ++level) {
        sum = spirv.value(OpSpecConstantOp, spirv.uint32, {OpBitwiseOr, sum, sum}); // As a tree, 2^depth leaves.
        const Id caller = spirv.newId();
        spirv.function(caller, {{OpFunctionCall, 0, 0, callee}, {OpFunctionCall, 0, 0, callee}});
        callee = caller;
    }
    spirv.annotate(OpExecutionModeId,
                   {spirv.entryPoint("main", ExecutionModelGLCompute, {{OpFunctionCall, 0, 0, callee}}),
                    ExecutionModeLocalSizeId, sum, sum, sum});
    const Shader shader = spirv.shader();
    CHECK(shader.workgroup == Workgroup{1, 1, 1});
    CHECK(shader.operations == VK_SUBGROUP_FEATURE_BASIC_BIT);
}

TEST_CASE("Cycles end") {
    Assembler spirv;
    const Id next = spirv.newId() + 1;
    spirv.value(OpSpecConstantOp, spirv.uint32, {OpIAdd, next + 1, next + 1});
    const Id cyclic = spirv.value(OpSpecConstantOp, spirv.uint32, {OpIAdd, next, next});
    const Id recursive = spirv.newId();
    spirv.function(recursive, {{OpFunctionCall, 0, 0, recursive}});
    const Id main = spirv.entryPoint("main", ExecutionModelGLCompute, {{OpFunctionCall, 0, 0, recursive}});
    spirv.annotate(OpExecutionModeId, {main, ExecutionModeLocalSizeId, cyclic, cyclic, cyclic});
    rejected(choose(on(devices::nvidia), spirv.read()), eInvalidWorkgroup);
}
