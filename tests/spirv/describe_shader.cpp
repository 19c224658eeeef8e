// Prints what the reader finds in a module, for compilers.sh.
// Usage: describe-shader FILE [ID:VALUE]...

#include <vk_subgroup/spirv.hpp>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
    using namespace vksg;
    std::vector<std::uint32_t> words(std::filesystem::file_size(argv[1]) / 4);
    std::ifstream{argv[1], std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    Request request;
    for (const std::string argument : std::span{argv, static_cast<std::size_t>(argc)}.subspan(2)) {
        const auto value = static_cast<std::uint32_t>(std::stoul(argument.substr(argument.find(':') + 1)));
        request.specialize(
            {.id = static_cast<std::uint32_t>(std::stoul(argument)), .ifAbsent = IfAbsent::eIgnore, .bits = value});
    }

    const Result<Module> spirv = Module::read(words);
    const Result<Shader> shader = spirv ? spirv->shader(request) : spirv.error();
    if (!shader) {
        std::cout << shader.error().message();
        return 0;
    }
    std::cout << shader->workgroup[0] << 'x' << shader->workgroup[1] << 'x' << shader->workgroup[2] << ' '
              << stageName(shader->stage);
    for (VkSubgroupFeatureFlags bit = 1; bit <= shader->operations; bit *= 2) {
        if ((shader->operations & bit) != 0) std::cout << ' ' << operationName(bit);
    }
    if (shader->clusterSize != 1) std::cout << " cluster-" << shader->clusterSize;
    // Whether a shader needs maintenance4 depends on the target environment.
    for (const Feature feature : shader->features - FeatureSet{Feature::eMaintenance4})
        std::cout << ' ' << toString(feature);
    constexpr std::array uses{"subgroup-matrix",      "workgroup-matrix",
                              "dynamic-broadcast",    "dynamic-quad-broadcast",
                              "uniform-control-flow", "maximal-reconvergence",
                              "derivative-quads",     "derivative-linear",
                              "ray-repack",           "mesh-nv",
                              "tile-shading",         "subgroup-size",
                              "subgroup-built-ins"};
    for (const Use use : shader->uses) std::cout << ' ' << uses.at(static_cast<std::size_t>(use));
}
