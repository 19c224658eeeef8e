#include "report/failure.hpp"

#include <array>
#include <utility>

namespace tools {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> translations{{
    {"sizeConstant()", "--size-constant"},
    {"specialize()", "--spec"},
    {"fullSubgroups()", "--full"},
    {"guardedClusters()", "--guarded-clusters"},
    {"entryPoint()", "--entry"},
    {"and its stage if", "and --stage if"},
    {"IfAbsent::eIgnore", "--ignore-absent"},
    {"this device, or the instance's apiVersion,", "this device"},
    {"Give them to a StageBuilder instead", "Give it fewer"},
}};

} // namespace

Failure failureOf(const vksg::Error& error, std::string_view advice) {
    std::string message = error.cause() + ' ' + error.remedy();
    for (const auto& [verb, option] : translations) {
        if (const std::size_t at = message.find(verb); at != std::string::npos)
            message.replace(at, verb.size(), option);
    }
    if (!advice.empty()) message.append(" ").append(advice);
    if (!error.vuid.empty()) message.append(" [").append(error.vuid).append("]");
    const std::string_view lacking = error.code == vksg::ErrorCode::eNotSupported ? error.name : "";
    return {vksg::toString(error.code), error.vuid, error.limit, lacking, std::move(message)};
}

} // namespace tools
