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

/// Of "none", "32" or "16..128".
inline Json sizesIn(const std::string& range) {
    if (range == "none") return Json::array();
    const auto number = [](const std::string& text) { return static_cast<unsigned>(std::stoul(text)); };
    const std::size_t dots = range.find("..");
    return sizesFrom(number(range), number(dots == std::string::npos ? range : range.substr(dots + 2)));
}

/// What follows `start` on its line.
inline std::string after(const std::string& source, const std::string& start) {
    const std::size_t found = source.find(start);
    if (found == std::string::npos) return "";
    return source.substr(found + start.size(), source.find('\n', found + 1) - found - start.size());
}

/// A GLSL file below tests/verify, by its name without the extension.
inline Words shaderIn(const std::string& name, const std::string& options = "--target-env vulkan1.2") {
    return support::compileGlslFile(TESTS "/verify/" + name + ".comp", "-g " + options);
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

    /// Runs again if `result` asks for a size or for the workgroups, as a user would who knows the `right` sizes.
    [[nodiscard]] Json answering(const Json& result, const std::string& arguments, const Json& right) const {
        if (result.at("undecidedSizes").empty()) return result;
        const std::string advice = result.at("advice");
        const std::string groups = contains(advice, "--groups 1 or") ? " --groups 4" : "";
        const std::string reference = !contains(arguments, "--reference") && !right.empty()
                                          ? " --reference " + std::clamp(Json(32), right.front(), right.back()).dump()
                                          : "";
        return groups.empty() && reference.empty() ? result : json(arguments + groups + reference);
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
