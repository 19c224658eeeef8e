#include "devices/json_formats.hpp"

#include <utility>

namespace tools::json {

Device readReport(const Json& report, const std::string& key) {
    const Json& properties = member(report, "properties");
    Description description;
    for (const Json& extension : elements(member(report, "extensions"), "extensions"))
        readExtension(textOf(extension, "extensionName"), member(extension, "specVersion"), description);
    for (const char* name : {"limits", "subgroupProperties"}) readStruct(member(properties, name), name, description);
    for (const Json* part : {&report, &member(report, "core11"), &member(report, "core12"), &member(report, "core13"),
                             &member(report, "core14")}) {
        for (const char* name : {"features", "properties"}) readStruct(member(*part, name), name, description);
    }
    for (const auto& [list, valueName] : {std::pair{"devicefeatures2", "supported"}, {"deviceproperties2", "value"}}) {
        for (const Json& item : elements(member(member(report, "extended"), list), list)) {
            readMember(textOf(item, "name"), member(item, valueName), textOf(item, "extension").starts_with("VK_NV_"),
                       description);
        }
    }
    const std::string label = textOf(properties, "deviceName") + " (" + textOf(member(report, "environment"), "name") +
                              ", " + textOf(properties, "driverVersionText") + ")";
    return description.device(key, label,
                              VK_API_VERSION_MINOR(readNumber(member(properties, "apiVersion"), "apiVersion")));
}

} // namespace tools::json
