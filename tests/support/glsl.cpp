#include "glsl.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <list>
#include <sstream>
#include <stdexcept>

namespace support {
namespace {

std::string contentsOf(const std::string& path) {
    const std::ifstream file{path, std::ios::binary};
    if (!file) throw std::runtime_error{"Cannot read " + path};
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

struct Options {
    explicit Options(const std::string& line) {
        spirv.disableOptimizer = false;
        std::istringstream words{line};
        for (std::string word; words >> word;) {
            if (word == "-g") spirv.generateDebugInfo = true;
            else if (word == "-Os") spirv.optimizeSize = true;
            else if (word.starts_with("-D") && word.size() > 2) define(word.substr(2));
            else if (word == "-S" && words >> word && word == "vert") stage = EShLangVertex;
            else if (word == "--target-env" && words >> word && word.starts_with("vulkan1."))
                vulkanMinor = static_cast<unsigned>(std::stoul(word.substr(8)));
            else throw std::runtime_error{"compileGlsl does not know the option " + word};
        }
    }

    void define(std::string macro) {
        processes.push_back("define-macro " + macro);
        if (const std::size_t equals = macro.find('='); equals != std::string::npos) macro[equals] = ' ';
        preamble += "#define " + macro + "\n";
    }

    EShLanguage stage = EShLangCompute;
    unsigned vulkanMinor = 0;
    std::string preamble;
    std::vector<std::string> processes; ///< For OpModuleProcessed.
    glslang::SpvOptions spirv;
};

class Includer : public glslang::TShader::Includer {
public:
    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t /*depth*/) override {
        std::filesystem::path path = std::filesystem::path{includer}.parent_path() / name;
        if (!exists(path)) path = std::filesystem::path{TESTS "/simulator"} / name;
        if (!exists(path)) return nullptr;
        const std::string& text = texts_.emplace_back(contentsOf(path));
        return &results_.emplace_back(path, text.data(), text.size(), nullptr);
    }
    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    std::list<std::string> texts_;
    std::list<IncludeResult> results_;
};

} // namespace

std::vector<std::uint32_t> compileGlsl(const std::string& path, const std::string& source, const std::string& options) {
    using namespace glslang;
    [[maybe_unused]] static const bool initialized = InitializeProcess();
    constexpr std::array clients{EShTargetVulkan_1_0, EShTargetVulkan_1_1, EShTargetVulkan_1_2, EShTargetVulkan_1_3};
    constexpr std::array targets{EShTargetSpv_1_0, EShTargetSpv_1_3, EShTargetSpv_1_5, EShTargetSpv_1_6};
    constexpr int glslVersion = 100; // Of Vulkan's dialect, and for a source without #version.

    Options given{options};
    const char* const text = source.c_str();
    const char* const name = path.c_str();
    TShader shader{given.stage};
    shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
    shader.setPreamble(given.preamble.c_str());
    shader.addProcesses(given.processes);
    shader.setEnvInput(EShSourceGlsl, given.stage, EShClientVulkan, glslVersion);
    shader.setEnvClient(EShClientVulkan, clients.at(given.vulkanMinor));
    shader.setEnvTarget(EShTargetSpv, targets.at(given.vulkanMinor));

    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enumerators are bits.
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                                (given.spirv.generateDebugInfo ? EShMsgDebugInfo : EShMsgDefault));
    Includer includer;
    TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), glslVersion, false, rules, includer) || !program.link(rules) ||
        !program.mapIO())
        throw std::runtime_error{std::string{shader.getInfoLog()} + program.getInfoLog() + source.substr(0, 4000)};

    std::vector<std::uint32_t> words;
    GlslangToSpv(*program.getIntermediate(given.stage), words, &given.spirv);
    return words;
}

std::vector<std::uint32_t> compileGlslFile(const std::string& path, const std::string& options) {
    return compileGlsl(path, contentsOf(path), options);
}

} // namespace support
