#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace support {

/// Compiles GLSL to the same words as glslangValidator, without the 60 ms that each start of that program takes.
/// `path` names the source in debug information, and its includes are relative to that path or to tests/simulator.
/// The options are that program's `--target-env vulkan1.N`, `-S vert`, `-g`, `-Os` and `-DNAME=VALUE`.
/// Throws std::runtime_error with the compiler's log.
std::vector<std::uint32_t> compileGlsl(const std::string& path, const std::string& source, const std::string& options);

/// As compileGlsl, with the source from that file.
std::vector<std::uint32_t> compileGlslFile(const std::string& path, const std::string& options);

} // namespace support
