#pragma once

#include <cstddef>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace csv {

/// Cells by the name of their column.
using Row = std::map<std::string, std::string>;

inline std::vector<std::string> cellsOf(const std::string& line) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char letter : line) {
        if (letter == '"') quoted = !quoted;
        else if (letter == ',' && !quoted) cells.emplace_back();
        else if (letter != '\r') cells.back() += letter;
    }
    return cells;
}

inline std::vector<Row> read(const std::string& path) {
    std::ifstream file{path};
    std::string line;
    if (!std::getline(file, line)) throw std::runtime_error("Cannot read " + path);
    const std::vector<std::string> columns = cellsOf(line);
    std::vector<Row> rows;
    while (std::getline(file, line)) {
        const std::vector<std::string> cells = cellsOf(line);
        Row& row = rows.emplace_back();
        for (std::size_t index = 0; index < columns.size(); ++index) row[columns[index]] = cells.at(index);
    }
    return rows;
}

} // namespace csv
