// A command is one file that defines a `Command`, declared in commands.h and listed in main.cpp.
// To fail, it throws scene::Error: the tool prints the message and exits with 1.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace earshot::cli {

// Binds a command's arguments to variables, whose values beforehand are the defaults. `names` is
// "SCENE" for a positional argument, or "-o,--output" for an option.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(app) {}

    void required(const char* names, std::string& value, const char* help);
    void text(const char* names, std::string& value, const char* help);
    // May be repeated, or separated by commas.
    void list(const char* names, std::vector<std::string>& values, const char* help);
    void choice(const char* names, std::string& value, const std::vector<std::string>& choices,
                const char* help);
    void integer(const char* names, int& value, int least, int most, const char* help);
    void number(const char* names, double& value, double least, double most, const char* help);
    void number(const char* names, std::optional<double>& value, double least, double most,
                const char* help);
    // As a mesh's `units` in a scene file: a unit's name, or a number of metres.
    void units(const char* names, std::optional<double>& metres, const char* help);
    void flag(const char* names, bool& value, const char* help);

private:
    CLI::App& app_;
};

struct Command {
    const char* name;
    const char* summary;
    const char* examples; // lines that end its --help
    // Binds the arguments, and returns what runs once they are parsed. That must own the
    // variables: hold them in a shared_ptr.
    std::function<void()> (*bind)(Arguments& arguments);
};

// Runs the command that the arguments name, and returns the exit code.
int runCommandLine(const std::vector<Command>& commands, int argc, char** argv);

} // namespace earshot::cli
