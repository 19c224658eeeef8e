#include "report.hpp"

#include <iomanip>
#include <istream>
#include <locale>
#include <sstream>

namespace vksg::driver {
namespace {

constexpr std::size_t shadersShown = 3;

void write(std::ostream& stream, const Finding& finding) {
    stream << finding.place << ' ' << finding.note << ' ' << finding.count << ' ' << finding.line << ' '
           << finding.shaders.size();
    for (const std::string* text : {&finding.kind, &finding.message, &finding.file, &finding.source})
        stream << ' ' << std::quoted(*text);
    for (const std::string& shader : finding.shaders) stream << ' ' << std::quoted(shader);
    stream << '\n';
}

bool read(std::istream& stream, Finding& finding) {
    std::size_t shaders = 0;
    stream >> finding.place >> finding.note >> finding.count >> finding.line >> shaders;
    for (std::string* text : {&finding.kind, &finding.message, &finding.file, &finding.source})
        stream >> std::quoted(*text);
    for (std::string shader; shaders > 0 && stream >> std::quoted(shader); --shaders) finding.shaders.insert(shader);
    return !stream.fail();
}

/// Names and source text are the shader's own bytes. C0 and C1 control characters would steer the terminal.
std::string withoutControls(std::string_view text) {
    std::string shown;
    unsigned char previous = 0;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (previous == 0xC2 && byte < 0xA0) shown.back() = '?';
        else if (letter == '\t') shown += ' ';
        else shown += byte < 0x20 || byte == 0x7F ? '?' : letter;
        previous = byte;
    }
    return shown;
}

std::string placeOf(const Finding& finding) {
    std::string shaders;
    std::size_t listed = 0;
    for (const std::string& shader : finding.shaders) {
        if (++listed <= shadersShown) shaders += (listed == 1 ? "" : ", ") + shader;
    }
    if (listed > shadersShown) shaders += " and " + std::to_string(listed - shadersShown) + " more";
    if (finding.line == 0) return shaders;
    const std::string line = (finding.file.empty() ? "line " : finding.file + ":") + std::to_string(finding.line);
    return shaders.empty() ? line : line + " (" + shaders + ")";
}

} // namespace

bool Findings::add(const Finding& finding) {
    const auto [entry, isNew] = indexOfPlace_.emplace(finding.place, all_.size());
    if (isNew) {
        all_.push_back(finding);
        return true;
    }
    Finding& known = all_[entry->second];
    known.count += finding.count;
    known.shaders.insert(finding.shaders.begin(), finding.shaders.end());
    return false;
}

std::string serialize(const Report& report) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic()); // The program may have set one that groups digits.
    stream << report.loaded << ' ' << report.devices << ' ' << report.dispatches << ' ' << report.widths << ' '
           << report.findings.all().size() << '\n';
    for (const Finding& finding : report.findings.all()) write(stream, finding);
    return stream.str();
}

Report readReports(std::istream& stream) {
    Report sum;
    Report next;
    for (std::size_t findings = 0;
         stream >> next.loaded >> next.devices >> next.dispatches >> next.widths >> findings;) {
        sum.loaded = sum.loaded || next.loaded;
        sum.devices += next.devices;
        sum.dispatches += next.dispatches;
        sum.widths |= next.widths;
        for (; findings > 0; --findings) {
            Finding finding;
            if (!read(stream, finding)) break;
            sum.findings.add(finding);
        }
    }
    return sum;
}

std::string describe(const Finding& finding) {
    std::string text = placeOf(finding);
    if (!text.empty()) text += ": ";
    text += finding.kind + (finding.note ? " (note): " : ": ") + finding.message;
    text = withoutControls(text) + '\n';
    const std::size_t start = finding.source.find_first_not_of(" \t");
    if (start != std::string::npos) text += "    | " + withoutControls(finding.source.substr(start)) + '\n';
    return text;
}

} // namespace vksg::driver
