#pragma once

#include "support/glsl.hpp"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <unistd.h>

/// Compiles shaders while the tests run, since many are generated.
namespace test {

using Words = std::vector<std::uint32_t>;

/// What every GLSL shader here starts with. The lines after it count from 1.
inline constexpr const char* preamble = R"(#version 460
#extension GL_GOOGLE_include_directive : require
#include "prelude.glsl"
#line 1
)";

/// Runs a compiler in a new folder, where it finds `source` in the file `name`.
inline Words runCompiler(const std::string& command, const std::string& name = "empty",
                         const std::string& source = "") {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("vk-subgroup-" + std::to_string(getpid()));
    std::filesystem::create_directories(folder);
    std::ofstream{folder / name} << source;
    const std::string line = "cd '" + folder.string() + "' && " + command + " -o out >log 2>&1";
    // NOLINTNEXTLINE(cert-env33-c, bugprone-command-processor): the compilers are programs.
    const bool compiled = std::system(line.c_str()) == 0;
    std::ostringstream output;
    output << std::ifstream{folder / (compiled ? "out" : "log"), std::ios::binary}.rdbuf();
    std::filesystem::remove_all(folder);
    const std::string bytes = output.str();
    if (!compiled) throw std::runtime_error{bytes + source.substr(0, 4000)};
    Words words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), 4 * words.size());
    return words;
}

inline Words compile(const std::string& glsl, const std::string& options = "--target-env vulkan1.2") {
    return support::compileGlsl("test.comp", preamble + glsl, options);
}

/// Compiles a shader from a file, with its source lines as debug information.
inline Words compileFile(const std::string& path) {
    return support::compileGlslFile(path, "-g --target-env vulkan1.2");
}

/// Runs `spirv-opt -O`, which inlines calls and keeps variables in OpPhi.
inline Words optimize(const Words& spirv) {
    return runCompiler("'" SPIRV_OPT "' -O --target-env=vulkan1.2 test.spv", "test.spv",
                       {reinterpret_cast<const char*>(spirv.data()), 4 * spirv.size()});
}

inline Words assemble(const std::string& text) {
    return runCompiler("'" SPIRV_AS "' --target-env vulkan1.2 test.spvasm", "test.spvasm", text);
}

} // namespace test
