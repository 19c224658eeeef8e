#include "cli/input/verify_options.hpp"

namespace tools {

std::vector<Option> verifyOptions(VerifyOptions& options) {
    using enum Option::Form;
    return {
        {"--reference", "N", "A size at which you have seen the shader work", &options.reference},
        {"--expect", "BUFFER=FILE", "What a buffer should hold at the end; repeatable", &options.expect, ePairs},
        {"--groups", "X[,Y[,Z]]", "How many workgroups to dispatch", &options.groups},
        {"--buffer", "BUFFER=SOURCE", "What a buffer holds at the start; repeatable", &options.buffers, ePairs},
        {"--image", "BINDING=ITEMS", "Describe an image, as in rgba8,640x480,file=a.bin; repeatable", &options.images,
         ePairs},
        {"--sampler", "BINDING=ITEMS", "Describe a sampler, as in nearest,repeat; repeatable", &options.samplers,
         ePairs},
        {"--set", "MEMBER=VALUE", "Set a member of a buffer; repeatable", &options.members, ePairs},
        {"--push", "NAME=VALUE", "Set a push constant, by name or offset; repeatable", &options.push, ePairs},
        {"--push-file", "FILE", "The bytes of all push constants, which --push overrules", &options.pushFile, eText},
        {"--fill", "[BUFFER=]NAME", "Make up data in this one way, such as small or sorted; repeatable", &options.fills,
         eNamesOrPairs},
        {"--length", "N", "Make up this one value for push constants and other single integers", &options.length},
        {"--seed", "N", "The seed of random values", &options.seed},
        {"--robust", "", "Run as with robustBufferAccess: a read past the end is undefined", &options.robust},
        {"--robust2", "", "Run as with robustBufferAccess2: a read past the end gives 0", &options.robust2},
        {"--robust-images", "", "Run as with robustImageAccess", &options.robustImages},
        {"--null-descriptor", "", "Run as with nullDescriptor", &options.nullDescriptor},
        {"--maintenance8", "", "Run as with maintenance8", &options.maintenance8},
        {"--unordered", "BUFFER[=BYTES]",
         "Compare a buffer's elements, or records of that size, in any order; repeatable", &options.unordered,
         eNamesOrPairs},
        {"--scratch", "BUFFER", "Do not compare a buffer, such as a work queue's counter; repeatable",
         &options.scratch},
        {"--budget", "N", "Let the search take N times the usual work", &options.budget},
        {"--max-steps", "N", "Call a workgroup endless after this many steps", &options.steps},
        {"--allow", "KIND@PLACE", "Accept a kind of fault, those at a place, or one kind there; repeatable",
         &options.allow, eText},
        {"--short", "", "A claimed size may also run while gl_SubgroupSize says a larger one", &options.mayBeShort},
        {"--strict", "", "Make notes faults, and fail if the answer rests on an assumption", &options.strict},
    };
}

} // namespace tools
