#include "report/failure.hpp"

#include <utility>

namespace tools {

Failure failureOf(const vksg::Error& error, std::string_view advice) {
    constexpr vksg::Vocabulary options{.sizeVerbs = "--size",
                                       .anySize = "--any",
                                       .fullSubgroups = "--full",
                                       .guardedClusters = "--guarded-clusters",
                                       .sizeConstant = "--size-constant",
                                       .specialize = "--spec",
                                       .ignoreAbsent = "--ignore-absent",
                                       .entryPoint = "--entry",
                                       .entryStage = "--stage",
                                       .versionLimiter = "this device",
                                       .makeRoom = "Give it fewer",
                                       .orEmulate = "--emulate"};
    std::string message = error.cause(options) + ' ' + error.remedy(options);
    if (!advice.empty()) message.append(" ").append(advice);
    if (!error.vuid.empty()) message.append(" [").append(error.vuid).append("]");
    const std::string_view lacking = error.code == vksg::ErrorCode::eNotSupported ? error.name : "";
    return {vksg::toString(error.code), error.vuid, error.limit, lacking, std::move(message)};
}

} // namespace tools
