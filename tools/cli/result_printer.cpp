#include "cli/result_printer.h"

#include "scene/format.h"
#include "scene/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <span>
#include <unordered_map>

namespace earshot::cli {
namespace {

// The shortest digits that read back as the same value.
template <typename Number>
void put(std::string& out, Number value) requires std::is_arithmetic_v<Number> {
    if (value == 0 || value == 1) {
        out += value == 0 ? '0' : '1';
        return;
    }
    char digits[32];
    out.append(digits, std::to_chars(digits, digits + sizeof digits, value).ptr - digits);
}

void put(std::string& out, std::string_view text) { out += text; }
void put(std::string& out, EarshotVec3 value);
void put(std::string& out, EarshotDirection value);

template <typename Item> void put(std::string& out, std::span<const Item> items) {
    out += '[';
    for (const Item& item : items) {
        if (&item != items.data()) {
            out += ',';
        }
        put(out, item);
    }
    out += ']';
}

template <typename... Parts> void putAll(std::string& out, const Parts&... parts) {
    (put(out, parts), ...);
}
void put(std::string& out, EarshotVec3 value) {
    putAll(out, "[", value.x, ",", value.y, ",", value.z, "]");
}
void put(std::string& out, EarshotDirection value) {
    putAll(out, "[", value.x, ",", value.y, ",", value.z, "]");
}

std::span<const float> bandsOf(const float* gains) { return {gains, EARSHOT_BAND_COUNT}; }
std::string_view statusOf(const EarshotResult& result) {
    return scene::format::pathStatuses.at(result.path_status);
}

template <typename Entry>
std::vector<std::string> namesOf(const std::vector<Entry>& entries,
                                 std::string (*escape)(std::string_view)) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) {
        names.push_back(escape(entry.name));
    }
    return names;
}

class JsonLinesPrinter : public ResultPrinter {
public:
    explicit JsonLinesPrinter(const scene::Player& player)
        : ResultPrinter(player), listeners_(namesOf(player.scene().listeners, scene::jsonString)),
          sources_(namesOf(player.scene().sources, scene::jsonString)),
          sends_(player.environments().size()) {}

private:
    void appendLine(std::string& out, size_t listener, size_t source,
                    const EarshotResult& result) override {
        putAll(out, R"({"time":)", player().time(), R"(,"listener":)", listeners_[listener],
               R"(,"source":)", sources_[source], R"(,"position":)", result.position,
               R"(,"distance":)", result.distance, R"(,"distance_gain":)", result.distance_gain,
               R"(,"occlusion":)", result.occlusion, R"(,"obstruction":)", result.obstruction,
               R"(,"dry":)", bandsOf(result.dry), R"(,"wet":)", bandsOf(result.wet),
               R"(,"direction":)", result.direction, R"(,"spread":)", result.spread,
               R"(,"arrivals":[)");
        for (uint32_t i = 0; i < result.arrival_count; ++i) {
            const EarshotArrival& arrival = result.arrivals[i];
            putAll(out, i == 0 ? "" : ",", R"({"id":)", arrival.id, R"(,"direction":)",
                   arrival.direction, R"(,"distance":)", arrival.distance, R"(,"gains":)",
                   bandsOf(arrival.gains), "}");
        }
        const EarshotListener ear = player().listeners()[listener];
        const EarshotSource sound = player().sources()[source];
        out += R"(],"sends":{)";
        appendSends(out, ear, sound);
        putAll(out, R"(},"rays":{"cast":)", result.rays_cast, R"(,"values":[)");
        appendRays(out, ear, sound);
        putAll(out, R"(],"occlusion":)", result.ray_occlusion, R"(,"obstruction":)",
               result.ray_obstruction, R"(},"path":{"status":")", statusOf(result),
               R"(","length":)", result.path_length, R"(,"obstruction":)", result.path_obstruction);
        appendPath(out, ear, sound);
        out += '}';
        // Ask the scene too, so that a source's lines keep their fields while it is not playing.
        if (player().scene().sources[source].reflections || result.reflections != 0) {
            appendReflections(out, result);
        }
        out += "}\n";
    }

    static void appendReflections(std::string& out, const EarshotResult& result) {
        const EarshotReverb& reverb = result.reverb;
        putAll(out, R"(,"reverb":{"gains":)", bandsOf(reverb.gains), R"(,"decay_times":)",
               bandsOf(reverb.decay_times), R"(,"delay":)", reverb.delay, R"(,"direction":)",
               reverb.direction, R"(,"spread":)", reverb.spread, R"(},"echoes":[)");
        for (uint32_t i = 0; i < result.echo_count; ++i) {
            const EarshotEcho& echo = result.echoes[i];
            putAll(out, i == 0 ? "" : ",", R"({"id":)", echo.id, R"(,"direction":)", echo.direction,
                   R"(,"distance":)", echo.distance, R"(,"gains":)", bandsOf(echo.gains),
                   R"(,"bounces":)", echo.bounces, "}");
        }
        out += ']';
    }

    // A recording's environments get their ids as it plays.
    const std::string& nameOf(EarshotEnvironment environment) {
        const auto [known, isNew] = environments_.try_emplace(environment.id);
        if (isNew) {
            const auto& ids = player().environments();
            const auto at =
                std::ranges::find(ids, environment.id, &EarshotEnvironment::id) - ids.begin();
            known->second = scene::jsonString(player().scene().environments.at(at).name);
        }
        return known->second;
    }

    void appendSends(std::string& out, EarshotListener ear, EarshotSource sound) {
        uint32_t count = 0;
        if (!sends_.empty()) {
            scene::check(earshot_source_get_sends(player().world(), ear, sound, sends_.data(),
                                                  static_cast<uint32_t>(sends_.size()), &count));
        }
        for (uint32_t i = 0; i < count; ++i) {
            putAll(out, i == 0 ? "" : ",", nameOf(sends_[i].environment), ":", sends_[i].amount);
        }
    }

    void appendRays(std::string& out, EarshotListener ear, EarshotSource sound) {
        constexpr uint32_t capacity = EARSHOT_MAX_PROBES + 1;
        EarshotRay rays[capacity];
        uint32_t count = 0;
        scene::check(earshot_source_get_rays(player().world(), ear, sound, rays, capacity, &count));
        for (uint32_t i = 0; i < std::min(count, capacity); ++i) {
            putAll(out, i == 0 ? "" : ",", rays[i].value);
        }
    }

    void appendPath(std::string& out, EarshotListener ear, EarshotSource sound) {
        EarshotPath path;
        earshot_path_init(&path, sizeof path);
        scene::check(earshot_source_get_path(player().world(), ear, sound, &path));
        const size_t points = path.point_count;
        putAll(out, R"(,"points":)", std::span(path.points, points), R"(,"directions":)",
               std::span(path.directions, std::max<size_t>(points, 1) - 1), R"(,"angles":)",
               std::span(path.angles, std::max<size_t>(points, 2) - 2));
    }

    std::vector<std::string> listeners_, sources_;
    std::vector<EarshotSend> sends_;
    std::unordered_map<uint64_t, std::string> environments_;
};

// A spreadsheet runs a cell that starts like a formula, even in quotes; an apostrophe stops it.
std::string csvText(std::string_view text) {
    const bool formula = scene::trimmed(text).find_first_of("=+-@") == 0;
    std::string cell = formula ? "\"'" : "\"";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    const bool plain = !formula && text.find_first_of("\",;") == std::string_view::npos;
    return plain ? std::string(text) : cell + '"';
}

class CsvPrinter : public ResultPrinter {
public:
    explicit CsvPrinter(const scene::Player& player)
        : ResultPrinter(player), listeners_(namesOf(player.scene().listeners, csvText)),
          sources_(namesOf(player.scene().sources, csvText)) {}

    std::string header() const override {
        std::string out = "time,listener,source,x,y,z,distance,distance_gain,occlusion,obstruction";
        for (const char* bus : {",dry_", ",wet_"}) {
            for (const int hertz : {63, 125, 250, 500, 1000, 2000, 4000, 8000}) {
                putAll(out, bus, hertz);
            }
        }
        return out +
               ",direction_x,direction_y,direction_z,spread,arrivals,rays_cast,ray_occlusion,"
               "ray_obstruction,path_status,path_length,path_obstruction,decay_500,decay_1000,"
               "reverb_delay,echoes\n";
    }

private:
    template <typename... Cells> static void putCells(std::string& out, const Cells&... cells) {
        (putAll(out, ",", cells), ...);
    }

    void appendLine(std::string& out, size_t listener, size_t source,
                    const EarshotResult& result) override {
        put(out, player().time());
        putCells(out, listeners_[listener], sources_[source], result.position.x, result.position.y,
                 result.position.z, result.distance, result.distance_gain, result.occlusion,
                 result.obstruction);
        for (const float* gains : {result.dry, result.wet}) {
            for (const float gain : bandsOf(gains)) {
                putCells(out, gain);
            }
        }
        putCells(out, result.direction.x, result.direction.y, result.direction.z, result.spread,
                 result.arrival_count, result.rays_cast, result.ray_occlusion,
                 result.ray_obstruction, statusOf(result), result.path_length,
                 result.path_obstruction, result.reverb.decay_times[3],
                 result.reverb.decay_times[4], result.reverb.delay, result.echo_count);
        out += '\n';
    }

    std::vector<std::string> listeners_, sources_;
};

class TablePrinter : public ResultPrinter {
public:
    explicit TablePrinter(const scene::Player& player)
        : ResultPrinter(player), listeners_(column("listener", player.scene().listeners)),
          sources_(column("source", player.scene().sources)) {}

    std::string header() const override {
        return "    time  " + listeners_.back() + sources_.back() +
               "distance  occl  obst  dry dB: 125    1k    8k  wet 1k  bearing  path\n";
    }

private:
    // The names and then the title, padded to one width.
    template <typename Entry>
    static std::vector<std::string> column(const char* title, const std::vector<Entry>& entries) {
        auto cells = namesOf(entries, [](std::string_view name) { return std::string(name); });
        cells.emplace_back(title);
        size_t width = 0;
        for (const std::string& cell : cells) {
            width = std::max(width, scene::characterCount(cell));
        }
        for (std::string& cell : cells) {
            cell.append(width + 2 - scene::characterCount(cell), ' ');
        }
        return cells;
    }

    static void putFixed(std::string& out, double value, int width, int decimals) {
        char text[64];
        const double scale = std::pow(10, decimals);
        // Rounded first, so that no zero has a minus sign.
        std::snprintf(text, sizeof text, "%*.*f", width, decimals,
                      std::round(value * scale) / scale + 0.0);
        out += text;
    }

    static void putDecibels(std::string& out, float gain, int width) {
        if (gain < 1e-5F * 1.01F) {
            out.append(width - 1, ' ') += '-';
        } else {
            putFixed(out, 20 * std::log10(gain), width, 1);
        }
    }

    void appendLine(std::string& out, size_t listener, size_t source,
                    const EarshotResult& result) override {
        putFixed(out, player().time(), 8, 3);
        putAll(out, "  ", listeners_[listener], sources_[source]);
        putFixed(out, result.distance, 8, 2);
        putFixed(out, result.occlusion, 6, 2);
        putFixed(out, result.obstruction, 6, 2);
        putDecibels(out, result.dry[1], 13);
        putDecibels(out, result.dry[4], 6);
        putDecibels(out, result.dry[7], 6);
        putDecibels(out, result.wet[4], 8);
        putFixed(out, std::atan2(result.local.x, 0.0F - result.local.z) * 180 / std::numbers::pi, 9,
                 0);
        putAll(out, "  ", statusOf(result));
        if (result.path_status == EARSHOT_PATH_FOUND) {
            out += ", ";
            putFixed(out, result.path_length, 0, 2);
            out += " m";
        }
        out += '\n';
    }

    std::vector<std::string> listeners_, sources_;
};

} // namespace

std::unique_ptr<ResultPrinter> ResultPrinter::create(const std::string& format,
                                                     const scene::Player& player) {
    if (format == "jsonl") {
        return std::make_unique<JsonLinesPrinter>(player);
    }
    if (format == "csv") {
        return std::make_unique<CsvPrinter>(player);
    }
    return std::make_unique<TablePrinter>(player);
}

void ResultPrinter::appendFrame(std::string& out) {
    for (size_t listener = 0; listener < player_.listeners().size(); ++listener) {
        if (player_.listeners()[listener].id == 0) {
            continue;
        }
        for (const size_t source : player_.presentSources()) {
            appendLine(out, listener, source, player_.resultOf(listener, source));
        }
    }
}

} // namespace earshot::cli
