#include "cli/input/verify_options.hpp"

namespace tools {

std::vector<Option> verifyOptions(VerifyOptions& options) {
    using enum Option::Form;
    return {
        {"--reference", "N", "A size at which you have seen the shader work", &options.reference},
        {"--expect", "BUFFER=FILE", "What a buffer should hold at the end; repeatable", &options.expect, ePairs},
        {"--groups", "X[,Y[,Z]]", "How many workgroups to dispatch", &options.groups},
        {"--buffer", "BUFFER=SOURCE", "Fill a buffer from a file, random:BYTES or zero:BYTES; repeatable",
         &options.buffers, ePairs},
        {"--image", "BINDING=ITEMS", "Describe an image, as in rgba8,640x480,file=a.bin; repeatable", &options.images,
         ePairs},
        {"--sampler", "BINDING=ITEMS", "Describe a sampler, as in nearest,repeat; repeatable", &options.samplers,
         ePairs},
        {"--set", "MEMBER=VALUE", "Set a member of a buffer; repeatable", &options.members, ePairs},
        {"--push", "NAME=VALUE", "Set a push constant, by name or offset; repeatable", &options.push, ePairs},
        {"--push-file", "FILE", "Take the bytes of the push constants from this file", &options.pushFile, eText},
        {"--fill", "NAME", "Make up data in this one way, such as small or sparse", &options.fill, eText},
        {"--length", "N", "Make up this one value for push constants and other single integers", &options.length},
        {"--seed", "N", "The seed of random values", &options.seed},
        {"--robust", "", "Outside a buffer, read 0 and drop writes, as robustBufferAccess does", &options.robust},
        {"--null-descriptor", "", "Treat a null buffer in that way too, as nullDescriptor does",
         &options.nullDescriptor},
        {"--maintenance8", "", "Define the remainder of a negative number, as that feature does",
         &options.maintenance8},
        {"--unordered", "BUFFER[=BYTES]", "Compare a buffer's records in any order; repeatable", &options.unordered,
         eNamesOrPairs},
        {"--scratch", "BUFFER", "Do not compare a buffer; repeatable", &options.scratch},
        {"--max-steps", "N", "Call a workgroup endless after this many steps", &options.steps},
        {"--allow", "KIND@PLACE", "Accept a kind of fault, those at a place, or one kind there; repeatable",
         &options.allow, eText},
        {"--short", "", "A claimed size may also run while gl_SubgroupSize says a larger one", &options.mayBeShort},
        {"--strict", "", "Make notes faults", &options.strict},
    };
}

} // namespace tools
