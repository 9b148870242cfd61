#pragma once

#include "scene/player.h"

namespace earshot::cli {

// Turns a player's results into lines of text, one for each listener and source.
class ResultPrinter {
public:
    // `format` is "table", "jsonl" or "csv".
    static std::unique_ptr<ResultPrinter> create(const std::string& format,
                                                 const scene::Player& player);

    explicit ResultPrinter(const scene::Player& player) : player_(player) {}
    virtual ~ResultPrinter() = default;
    ResultPrinter(const ResultPrinter&) = delete;
    ResultPrinter& operator=(const ResultPrinter&) = delete;

    virtual std::string header() const { return {}; }
    // Appends the lines of the last update.
    void appendFrame(std::string& out);

protected:
    virtual void appendLine(std::string& out, size_t listener, size_t source,
                            const EarshotResult& result) = 0;
    const scene::Player& player() const { return player_; }

private:
    const scene::Player& player_;
};

} // namespace earshot::cli
