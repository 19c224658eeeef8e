#include "verifier/footprint.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tools::verifier {

bool sameBytes(const SharedBytes& a, const SharedBytes& b) {
    return a == b || (a->size() == b->size() && (a->empty() || std::memcmp(a->data(), b->data(), a->size()) == 0));
}

std::size_t changedWords(const Input& input, const Run& run, std::size_t resource) {
    const Bytes& before = *input.memory[resource];
    const Bytes& after = *run.memory[resource];
    std::size_t count = 0;
    for (std::size_t offset = 0; &before != &after && offset + 4 <= before.size(); offset += 4)
        count += std::memcmp(&before[offset], &after[offset], 4) != 0 ? 1U : 0U;
    return count;
}

bool isMostlyNotFinite(const Resources& resources, const Input& input, const Run& run) {
    constexpr std::size_t enough = 4096;
    std::size_t changed = 0;
    std::size_t notFinite = 0;
    for (std::size_t index = 0; index < resources.all.size(); ++index) {
        const Bytes& before = *input.memory[index];
        const Bytes& after = *run.memory[index];
        if (&before == &after || resources.all[index].scratch) continue;
        for (std::size_t offset = 0, seen = 0; offset < before.size() && seen < enough; ++offset) {
            if (before[offset] == after[offset]) continue;
            const sim::Field field = resources.all[index].scalarAt(offset);
            if (field.scalar == nullptr || field.offset + field.scalar->bytes > after.size()) continue;
            std::uint64_t bits = 0;
            std::memcpy(&bits, &after[field.offset], field.scalar->bytes);
            const ScalarType type = typeOf(*field.scalar);
            if (type.kind == ScalarType::Kind::eFloat && !std::isfinite(floatValue(bits, type.bytes))) ++notFinite;
            offset = field.offset + type.bytes - 1;
            ++changed;
            ++seen;
        }
    }
    return 2 * notFinite > changed;
}

} // namespace tools::verifier
