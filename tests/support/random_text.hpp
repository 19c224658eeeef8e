#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace support {

/// A grammar for random programs. Each capital after a $ stands for one of its rules, picked at random.
using Grammar = std::map<char, std::vector<std::string>>;

/// Replaces each $ until none is left. After `depth` rounds, all but V and N take their first rule, which must end.
inline std::string expand(const Grammar& grammar, std::string text, std::size_t depth, std::mt19937& random) {
    for (std::size_t round = 0; text.find('$') != std::string::npos; ++round) {
        std::string grown;
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] != '$') {
                grown += text[at];
                continue;
            }
            const std::vector<std::string>& rules = grammar.at(text[++at]);
            grown += rules[round < depth || text[at] == 'V' || text[at] == 'N' ? random() % rules.size() : 0];
        }
        text = grown;
    }
    return text;
}

} // namespace support
