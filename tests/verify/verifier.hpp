#pragma once

#include "cli/program.hpp"
#include "simulator/compile.hpp"

namespace test {

/// The sizes from `least` to `most`, as the JSON lists them.
inline Json sizesFrom(unsigned least, unsigned most) {
    Json sizes = Json::array();
    for (unsigned size = least; size <= most; size *= 2) sizes.push_back(size);
    return sizes;
}

/// Verifies one shader, which is shader.spv in its folder.
class Verifier : public Shell {
public:
    explicit Verifier(const Words& spirv) { writeWords("shader.spv", spirv); }
    explicit Verifier(const std::string& glsl) : Verifier(compile(glsl)) {}

    void writeWords(const std::string& name, const Words& words) const {
        write(name, {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
    }

    void optimize() const { REQUIRE(shell("'" SPIRV_OPT "' -O shader.spv -o shader.spv").status == 0); }

    /// The exit code must agree with it.
    [[nodiscard]] Json json(const std::string& arguments = "") const {
        const Output output = run("verify shader.spv --json " + arguments);
        INFO(arguments, ": ", output.err);
        REQUIRE_FALSE(output.out.empty());
        Json result = Json::parse(output.out);
        if (result.at("ok").is_null()) CHECK(output.status == 2);
        else CHECK(output.status == (result.at("ok") == true ? 0 : 1));
        return result;
    }

    void expectText(const std::string& arguments, int status, std::initializer_list<std::string> parts) const {
        const Output output = run("verify shader.spv " + arguments);
        INFO(arguments, ": ", output.out, output.err);
        CHECK(output.status == status);
        for (const std::string& part : parts) CHECK_MESSAGE(contains(squeezed(output.out), part), part);
    }

    void refuses(const std::string& arguments, const std::string& subject, const std::string& cause) const {
        expectRefusal("verify shader.spv " + arguments, subject, cause);
    }
};

} // namespace test
