#include "cli/input/verify_options.hpp"

#include "simulator/simulator.hpp"

namespace tools {

std::vector<Option> verifyOptions(VerifyOptions& options) {
    return {
        {"--groups", "X[,Y[,Z]]", "How many workgroups to dispatch; 1 unless given", &options.groups},
        {"--buffer", "[SET.]BINDING=SOURCE", "Fill a buffer from random:BYTES, zero:BYTES or a file; repeatable",
         &options.buffers, Option::Form::ePairs},
        {"--push", "NAME=VALUE", "Set a push constant, by name or offset; repeatable", &options.push,
         Option::Form::ePairs},
        {"--reference", "N", "The size to compare with; 32, or the nearest claimed", &options.reference},
        {"--expect", "[SET.]BINDING=FILE", "Compare with what a buffer should hold instead; repeatable",
         &options.expect, Option::Form::ePairs},
        {"--unordered", "[SET.]BINDING[=BYTES]", "Compare a buffer's records in any order; repeatable",
         &options.unordered, Option::Form::eNamesOrPairs},
        {"--scratch", "[SET.]BINDING", "Do not compare a buffer; repeatable", &options.scratch},
        {"--seed", "N", "The seed of random buffers", &options.seed},
        {"--max-steps", "N",
         "The steps that a workgroup may take; " + std::to_string(vksg::sim::defaultStepLimit) + " unless given",
         &options.steps},
        {"--allow", "KIND", "Make faults of this kind notes; repeatable", &options.allow, Option::Form::eText},
        {"--strict", "", "Make notes faults", &options.strict},
    };
}

} // namespace tools
