// The one file that includes CLI11, which is slow to compile.
#include "cli/command.h"

#include "scene/format.h"
#include "scene/input_limits.h"
#include "scene/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <earshot/base.h>

namespace earshot::cli {
namespace {

// Checks the range itself, since CLI11's check accepts NaN and prints limits with six decimals.
CLI::Option* addNumber(CLI::App& app, const char* names, double least, double most, bool whole,
                       const char* help, const std::function<void(double)>& store) {
    const auto take = [=](const std::string& word) {
        const auto value = scene::parseNumber(word);
        if (!value || *value < least || *value > most || (whole && *value != std::floor(*value))) {
            const std::string_view all = names;
            throw CLI::ValidationError(
                std::string(all.substr(all.rfind(',') + 1)),
                std::string(whole ? "must be a whole number" : "must be a number") + " from " +
                    scene::numberText(least) + " to " + scene::numberText(most) + ", not " +
                    scene::inQuotes(word));
        }
        store(*value);
    };
    return app.add_option_function<std::string>(names, take, help)
        ->type_name(whole ? "N" : "NUMBER");
}

void refuseUnknownCommand(const std::vector<Command>& commands, std::string_view word) {
    std::vector<std::string_view> names;
    names.reserve(commands.size());
    for (const Command& command : commands) {
        names.emplace_back(command.name);
    }
    if (!word.starts_with('-') && std::find(names.begin(), names.end(), word) == names.end()) {
        throw CLI::ValidationError("unknown command " + scene::inQuotes(word) +
                                   scene::suggestion(word, names));
    }
}

// The nearest of the command's options to the first unknown one.
std::string optionSuggestion(const CLI::App& app) {
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames()) {
            names.push_back("--" + name);
        }
    }
    for (const std::string& word : app.remaining()) {
        if (word.starts_with("--")) {
            return "unknown option " + scene::inQuotes(word) +
                   scene::suggestion(word.substr(0, word.find('=')), {names.begin(), names.end()});
        }
    }
    return {};
}

} // namespace

void Arguments::required(const char* names, std::string& value, const char* help) {
    app_.add_option(names, value, help)->required();
}

void Arguments::text(const char* names, std::string& value, const char* help) {
    app_.add_option(names, value, help)->default_str(value);
}

void Arguments::list(const char* names, std::vector<std::string>& values, const char* help) {
    app_.add_option(names, values, help)->delimiter(',')->allow_extra_args(false);
}

void Arguments::choice(const char* names, std::string& value,
                       const std::vector<std::string>& choices, const char* help) {
    const auto refusal = [choices](const std::string& word) {
        const bool known = std::find(choices.begin(), choices.end(), word) != choices.end();
        return known ? std::string()
                     : "unknown value " + scene::inQuotes(word) +
                           scene::suggestion(word, {choices.begin(), choices.end()});
    };
    std::string shown;
    for (const std::string& each : choices) {
        shown.append(shown.empty() ? "" : "|").append(each);
    }
    app_.add_option(names, value, help)->check(refusal)->type_name(shown)->default_str(value);
}

void Arguments::integer(const char* names, int& value, int least, int most, const char* help) {
    addNumber(app_, names, least, most, true, help, [&value](double given) {
        value = static_cast<int>(given);
    })->default_str(std::to_string(value));
}

void Arguments::number(const char* names, double& value, double least, double most,
                       const char* help) {
    addNumber(app_, names, least, most, false, help, [&value](double given) {
        value = given;
    })->default_str(scene::numberText(value));
}

void Arguments::number(const char* names, std::optional<double>& value, double least, double most,
                       const char* help) {
    addNumber(app_, names, least, most, false, help, [&value](double given) { value = given; });
}

void Arguments::units(const char* names, std::optional<double>& metres, const char* help) {
    const auto take = [names, &metres](const std::string& word) {
        const auto& known = scene::format::units;
        const size_t unit = std::ranges::find(known, scene::folded(word)) - known.begin();
        constexpr double most = scene::limits::scale;
        metres =
            unit < known.size() ? scene::format::metresPerUnit[unit] : scene::parseNumber(word);
        if (!metres || *metres < 1 / most || *metres > most) {
            throw CLI::ValidationError(
                names, "must be one of " + scene::listOf({known.begin(), known.end()}) +
                           ", or metres per unit from " + scene::numberText(1 / most) + " to " +
                           scene::numberText(most) + ", not " + scene::inQuotes(word));
        }
    };
    app_.add_option_function<std::string>(names, take, help)->type_name("m|cm|mm|in|ft|NUMBER");
}

void Arguments::flag(const char* names, bool& value, const char* help) {
    app_.add_flag(names, value, help);
}

int runCommandLine(const std::vector<Command>& commands, int argc, char** argv) {
    CLI::App app("Earshot works out what a listener hears in a level.", "earshot");
    app.set_version_flag("--version", std::string("earshot ") + earshot_version());
    app.require_subcommand(1);
    std::string examples = "Examples:\n";
    std::vector<std::pair<CLI::App*, std::function<void()>>> bound;
    for (const Command& command : commands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
        subcommand->group("Commands")->footer(std::string("Examples:\n") + command.examples);
        Arguments arguments(*subcommand);
        bound.emplace_back(subcommand, command.bind(arguments));
        const std::string_view own = command.examples;
        examples.append(own.substr(0, own.find('\n'))) += '\n';
    }
    app.footer(examples + "\nRun `earshot COMMAND --help` for a command's options.");
    if (argc < 2) {
        std::cerr << app.help();
        return 2;
    }
    try {
        refuseUnknownCommand(commands, argv[1]);
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const auto chosen = app.get_subcommands();
        const std::string unknown = optionSuggestion(chosen.empty() ? app : *chosen[0]);
        std::cerr << "earshot: " << (unknown.empty() ? error.what() : unknown) << "\nRun `earshot "
                  << (chosen.empty() ? "" : chosen[0]->get_name() + " ") << "--help` for help.\n";
        return 2;
    }
    for (const auto& [subcommand, run] : bound) {
        if (subcommand->parsed()) {
            run();
        }
    }
    return 0;
}

} // namespace earshot::cli
