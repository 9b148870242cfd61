// A Markdown table that prints each row as soon as it is measured.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

using Cells = std::vector<std::string>;

// Picks rows: those with any of the words in "title: row", or all if there are no words.
struct Filter {
    std::vector<std::string> words;
    bool matched = false;
};

class Table {
public:
    Table(Filter& filter, std::string title, Cells heads);

    // Calls `measure` only if the filter picks the row, and in a process of its own.
    void add(const std::string& name, const std::function<Cells()>& measure);

private:
    Filter& filter_;
    std::string title_;
    Cells heads_; // emptied once printed
};

// A benchmark's main(): reads "--only WORD" into the filter, and hands on the other arguments.
// Gives 1 for an error, 2 for wrong usage, and 3 if no row was picked.
int runTables(int argc, char** argv, const char* usage,
              const std::function<void(Filter&, const std::vector<std::string>&)>& print);

// With three significant digits.
std::string figure(double value, const char* unit = "");

} // namespace bench
