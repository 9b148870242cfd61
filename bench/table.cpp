#include "table.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include <sys/wait.h>
#include <unistd.h>

namespace bench {
namespace {

void printRow(const std::string& name, const Cells& cells) {
    std::printf("| %s |", name.c_str());
    for (const std::string& cell : cells) {
        std::printf(" %s |", cell.c_str());
    }
    std::printf("\n");
    std::fflush(stdout);
}

// Memory that an earlier row had freed would hide the growth of a later one.
bool succeedsInOwnProcess(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        try {
            work();
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
            _exit(1);
        }
        _exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

Table::Table(Filter& filter, std::string title, Cells heads)
    : filter_(filter), title_(std::move(title)), heads_(std::move(heads)) {}

void Table::add(const std::string& name, const std::function<Cells()>& measure) {
    const std::string fullName = title_ + ": " + name;
    const auto picks = [&](const std::string& word) {
        return fullName.find(word) != std::string::npos;
    };
    if (!filter_.words.empty() && std::none_of(filter_.words.begin(), filter_.words.end(), picks)) {
        return;
    }
    filter_.matched = true;
    if (!heads_.empty()) {
        std::printf("\n");
        printRow(title_, heads_);
        printRow("---", Cells(heads_.size(), "---:"));
        heads_.clear();
    }
    if (!succeedsInOwnProcess([&] { printRow(name, measure()); })) {
        throw std::runtime_error("could not measure \"" + fullName + "\"");
    }
}

int runTables(int argc, char** argv, const char* usage,
              const std::function<void(Filter&, const std::vector<std::string>&)>& print) {
    Filter filter;
    std::vector<std::string> others;
    for (int i = 1; i < argc; ++i) {
        const std::string argument = argv[i];
        if (argument == "--only" && i + 1 < argc) {
            filter.words.emplace_back(argv[++i]);
        } else if (argument.starts_with('-')) {
            std::fprintf(stderr, "usage: %s\n%s\n", usage,
                         "  --only WORD  just the rows that have WORD in \"table: row\"");
            return 2;
        } else {
            others.push_back(argument);
        }
    }
    try {
        print(filter, others);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return filter.matched ? 0 : 3;
}

std::string figure(double value, const char* unit) {
    const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.*f%s", decimals, value, unit);
    return text.data();
}

} // namespace bench
