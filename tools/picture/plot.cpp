#include "picture/plot.h"

#include "picture/chart.h"
#include "picture/echogram.h"
#include "picture/quantity.h"
#include "scene/format.h"
#include "scene/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace earshot::picture {
namespace {

constexpr std::array<Color, mostPlottedSources> seriesColors{{{255, 184, 64, 255},
                                                              {255, 110, 110, 255},
                                                              {84, 190, 255, 255},
                                                              {110, 226, 160, 255},
                                                              {200, 150, 255, 255},
                                                              {240, 240, 130, 255},
                                                              {255, 150, 215, 255},
                                                              {90, 228, 228, 255},
                                                              {190, 150, 110, 255},
                                                              {140, 150, 255, 255},
                                                              {170, 200, 80, 255},
                                                              {210, 210, 215, 255}}};
constexpr double plotLeft = 56, plotRight = 24;

bool hasLimits(const scene::Source& source) {
    return !source.area && source.attenuation.model != EARSHOT_MODEL_CURVE &&
           source.attenuation.model != EARSHOT_MODEL_NONE;
}

double gainAt(const scene::Source& source, double distance) {
    if (source.area) {
        return std::max(0.0, 1 - distance / std::max(source.area->fadeDistance, 1e-9F));
    }
    const EarshotAttenuation attenuation = scene::attenuationOf(source);
    float gain = 0;
    scene::check(earshot_distance_gain(&attenuation, static_cast<float>(distance), &gain));
    return gain;
}

// The distances between which the source's attenuation changes.
Point spanOf(const scene::Source& source) {
    const scene::Attenuation& curve = source.attenuation;
    if (source.area) {
        return {1, source.area->fadeDistance};
    }
    if (curve.model == EARSHOT_MODEL_CURVE && !curve.points.empty()) {
        return {1, curve.points.back().distance};
    }
    return hasLimits(source) ? Point(curve.minDistance, curve.maxDistance) : Point(1, 10);
}

std::string modelOf(const scene::Source& source) {
    const scene::Attenuation& curve = source.attenuation;
    if (source.area) {
        return fmt::format("area, fading over {:g} m", source.area->fadeDistance);
    }
    std::string text(scene::format::models.at(curve.model));
    if (hasLimits(source)) {
        text += fmt::format(", {:g} to {:g} m, then {}", curve.minDistance, curve.maxDistance,
                            scene::format::beyondMax.at(curve.beyondMax));
    }
    return text;
}

// Keeps the least and the greatest of each run of frames, so that a short peak still shows.
class Trace {
public:
    void add(Point sample, bool endsRun) {
        low_ = empty_ || sample.y < low_.y ? sample : low_;
        high_ = empty_ || sample.y >= high_.y ? sample : high_;
        empty_ = endsRun;
        if (endsRun) {
            points.push_back(low_.x < high_.x ? low_ : high_);
            points.push_back(low_.x < high_.x ? high_ : low_);
        }
    }

    Polyline points;

private:
    Point low_{0}, high_{0};
    bool empty_ = true;
};

Axis axisFor(Quantity quantity, const std::vector<Trace>& traces) {
    double most = 0;
    for (const Trace& trace : traces) {
        for (const Point point : trace.points) {
            most = std::max(most, point.y);
        }
    }
    const double top = 10 * std::ceil(most / 10);
    return quantity.inDecibels() ? Axis{top - 70, top} : Axis{0, std::max(std::ceil(most), 1.0)};
}

class Plotter {
public:
    Plotter(scene::Player& player, const PlotOptions& options)
        : player_(player), options_(options) {
        figure_.width = options.width;
    }

    Figure draw() {
        addKey();
        if (options_.curves) {
            addCurves();
        }
        if (options_.timeline) {
            addTimeline();
        }
        if (options_.echogramAt) {
            addEchogram(*options_.echogramAt);
        }
        figure_.height = static_cast<int>(bottom_);
        return std::move(figure_);
    }

private:
    const scene::Source& source(size_t series) const {
        return player_.scene().sources.at(options_.sources[series]);
    }

    // The next row of the figure, for charts of that height.
    Rect row(double height) {
        bottom_ += height + 76;
        return {{plotLeft, bottom_ - height - 42}, {figure_.width - plotRight, bottom_ - 42}};
    }

    void addKey() {
        const double room = figure_.width - plotLeft - plotRight;
        figure_.add(Text{{plotLeft, 24}, fitted(options_.title, 17, room), ink, 17});
        const size_t columns = room > 800 ? 2 : 1;
        const double width = room / static_cast<double>(columns);
        for (size_t series = 0; series < options_.sources.size(); ++series) {
            bottom_ += series % columns == 0 ? 20 : 0;
            const Point at(plotLeft + width * static_cast<double>(series % columns), bottom_ - 8);
            figure_.add(Stroke{{{at, at + Point(18, 0)}}, seriesColors.at(series), 3});
            const std::string name = fitted(source(series).name, 12, width / 2);
            figure_.add(Text{at + Point(28, 0),
                             fitted(name + ": " + modelOf(source(series)), 12, width - 36)});
        }
    }

    void addCurve(Chart& chart, size_t series, bool inDecibels) {
        const scene::Source& shown = source(series);
        const auto sample = [&](double distance) {
            const double gain = gainAt(shown, distance);
            return Point(distance, inDecibels ? decibels(gain) : gain);
        };
        Polyline values;
        for (int step = 0; step <= figure_.width; ++step) {
            values.push_back(sample(chart.x().valueAt(static_cast<double>(step) / figure_.width)));
        }
        const Color color = seriesColors.at(series);
        chart.addLine(values, color);
        if (!hasLimits(shown)) {
            return;
        }
        if (const auto at = chart.pointOf(sample(shown.attenuation.minDistance))) {
            figure_.add(Fill{circle(*at, 4), color});
        }
        if (const auto at = chart.pointOf(sample(shown.attenuation.maxDistance))) {
            figure_.add(Fill{Rect{*at - 3.5, *at + 3.5}.outline(), color});
        }
    }

    void addCurves() {
        double near = 1, far = 1, loudest = 1;
        for (size_t series = 0; series < options_.sources.size(); ++series) {
            const Point span = spanOf(source(series));
            near = span.x > 0 ? std::min(near, span.x) : near;
            far = std::max(far, std::min(span.y * 1.25, 1e7));
            for (const EarshotCurvePoint& point : source(series).attenuation.points) {
                loudest = std::max<double>(loudest, point.gain);
            }
        }
        far = options_.distance.value_or(far);
        near = std::pow(10, std::floor(std::log10(std::min(near / 2, far / 10))));
        const Rect both = row(220);
        const double middle = (both.min.x + both.max.x) / 2;
        Chart gains(figure_, {both.min, {middle - 28, both.max.y}}, {0, far}, {0, loudest},
                    "Gain by distance", "metres (dot: minimum distance, square: maximum)");
        const double top = 10 * std::ceil(decibels(loudest) / 10);
        Chart levels(figure_, {{middle + 28, both.min.y}, both.max}, {near, far, true},
                     {top - 70, top}, "The same in dB", "metres, logarithmic");
        for (size_t series = 0; series < options_.sources.size(); ++series) {
            addCurve(gains, series, false);
            addCurve(levels, series, true);
        }
    }

    std::string heardBy() const {
        const size_t first = hearers_.empty() ? listener_ : *hearers_.begin();
        return ", heard by " + fitted(player_.scene().listeners[first].name, 13, 200) +
               (hearers_.size() > 1 ? " and then by others" : "");
    }

    std::vector<Quantity> timelineQuantities() const {
        using Kind = Quantity::Kind;
        std::vector<Quantity> quantities{
            {Kind::Dry, {}}, {Kind::Occlusion, {}}, {Kind::Obstruction, {}}};
        if (anyReflects(player_.scene(), options_.sources)) {
            quantities.insert(quantities.end(), {{Kind::Reverb, {}}, {Kind::DecayTime, {}}});
        }
        return quantities;
    }

    // One result for each plotted series.
    std::vector<EarshotResult> plottedResults() {
        listener_ = options_.listener.value_or(player_.presentListener(listener_));
        if (player_.listeners()[listener_].id != 0) {
            hearers_.insert(listener_);
        }
        std::vector<EarshotResult> results;
        for (const size_t index : options_.sources) {
            results.push_back(player_.resultOf(listener_, index));
        }
        return results;
    }

    // The traces are indexed by quantity, and then by series.
    std::vector<std::vector<Trace>> playThrough(const std::vector<Quantity>& quantities) {
        const scene::Scene& played = player_.scene();
        const int64_t last = scene::lastFrameOf(played), run = 1 + last / figure_.width;
        std::vector traces(quantities.size(), std::vector<Trace>(options_.sources.size()));
        for (int64_t frame = 0; frame <= last; ++frame) {
            player_.playFrame(frame);
            const double time = player_.time();
            const std::vector<EarshotResult> results = plottedResults();
            for (size_t kind = 0; kind < quantities.size(); ++kind) {
                for (size_t series = 0; series < options_.sources.size(); ++series) {
                    if (source(series).reflections || !quantities[kind].needsReflections()) {
                        const double value = quantities[kind].of(results[series]);
                        traces[kind][series].add({time, std::isnan(value) ? 0 : value},
                                                 frame % run == 0 || frame == last);
                    }
                }
            }
            if (options_.progress) {
                options_.progress(static_cast<double>(frame) / static_cast<double>(last + 1));
            }
        }
        return traces;
    }

    void addTimeline() {
        const std::vector<Quantity> quantities = timelineQuantities();
        const std::vector<std::vector<Trace>> traces = playThrough(quantities);
        for (size_t kind = 0; kind < quantities.size(); ++kind) {
            const Quantity quantity = quantities[kind];
            const std::string unit = quantity.unit();
            bottom_ -= kind == 0 ? 0 : 16; // only the last has a title underneath
            Chart chart(figure_, row(quantity.inDecibels() ? 200 : 90),
                        {0, scene::durationOf(player_.scene())}, axisFor(quantity, traces[kind]),
                        quantity.title() + (unit.empty() ? "" : " in " + unit) +
                            (kind == 0 ? heardBy() : ""),
                        kind + 1 == quantities.size() ? "seconds" : "");
            for (size_t series = 0; series < traces[kind].size(); ++series) {
                chart.addLine(traces[kind][series].points, seriesColors.at(series));
            }
        }
    }

    void addEchogram(double time) {
        player_.seek(time);
        listener_ = 0;
        hearers_.clear();
        std::vector<Echogram> echograms;
        for (const EarshotResult& result : plottedResults()) {
            echograms.emplace_back(result);
        }
        drawEchograms(figure_, row(220), echograms, seriesColors,
                      fmt::format("Echogram in dB at {:g} s{}", time, heardBy()));
    }

    scene::Player& player_;
    const PlotOptions& options_;
    size_t listener_ = 0;
    std::set<size_t> hearers_; // the listeners of the chart that is being drawn
    Figure figure_;
    double bottom_ = 42; // of what is drawn so far
};

} // namespace

bool anyReflects(const scene::Scene& scene, const std::vector<size_t>& sources) {
    return std::ranges::any_of(sources,
                               [&](size_t index) { return scene.sources.at(index).reflections; });
}

Figure drawPlot(scene::Player& player, const PlotOptions& options) {
    return Plotter(player, options).draw();
}

} // namespace earshot::picture
