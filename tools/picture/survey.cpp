#include "picture/survey.h"

#include "scene/error.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace earshot::picture {

namespace {

bool showsReverb(const EarshotSourceDef& sound, Quantity quantity) {
    return sound.reflections != 0 &&
           (quantity.kind == Quantity::Kind::Wet || quantity.needsReflections());
}

// Pixels between the first readings. Reverb is smooth, and each reading of it takes many rays.
int coarsestStep(const Plan& plan, bool reverb) {
    const bool fine = plan.metresPerPixel < 0.015 || plan.columns * plan.rows > 1000000;
    return reverb ? 16 : fine ? 8 : 4;
}

Reading readingOf(const EarshotResult& result, Quantity quantity) {
    const bool reflected = result.reflections != 0;
    const EarshotDirection& from = reflected ? result.reverb.direction : result.direction;
    const float focus = 1 - (reflected ? result.reverb.spread : result.spread);
    return {static_cast<float>(quantity.of(result)),
            static_cast<float>(levelOf(reflected ? result.wet : result.dry)),
            from.x * focus,
            from.z * focus,
            result.path_status == EARSHOT_PATH_IN_SOLID,
            true};
}

} // namespace

Survey::Survey(EarshotWorld* world, const EarshotSourceDef& sound, const Plan& plan,
               Quantity quantity, bool everyPixel)
    : world_(world), sound_(sound), plan_(plan), quantity_(quantity),
      coarsest_(everyPixel ? 1 : coarsestStep(plan, showsReverb(sound, quantity))),
      stride_((plan.columns + coarsest_ - 1) / coarsest_ * coarsest_ + 1),
      lines_((plan.rows + coarsest_ - 1) / coarsest_ * coarsest_ + 1),
      readings_(static_cast<size_t>(stride_) * lines_) {
    sound_.pathing |= sound_.reflections;
    sound_.reflections = showsReverb(sound, quantity) ? 1 : 0;
    std::vector<uint8_t> wanted(readings_.size());
    for (int row = 0; row < lines_; row += coarsest_) {
        for (int column = 0; column < stride_; column += coarsest_) {
            wanted[row * stride_ + column] = 1;
        }
    }
    take(wanted);
}

void Survey::take(const std::vector<uint8_t>& wanted) {
    // A query is fastest near the previous one, so visit the pixels back and forth in narrow
    // strips.
    constexpr int strip = 16;
    std::vector<int> order;
    for (int left = 0; left < stride_; left += strip) {
        bool back = false;
        for (int row = 0; row < lines_; ++row) {
            const size_t first = order.size();
            for (int column = left; column < std::min(left + strip, stride_); ++column) {
                if (const int at = row * stride_ + column;
                    wanted[at] != 0 && !readings_[at].taken) {
                    order.push_back(at);
                }
            }
            if (back) {
                std::reverse(order.begin() + static_cast<ptrdiff_t>(first), order.end());
            }
            back = back != (order.size() > first);
        }
    }
    constexpr size_t batch = 16384;
    std::vector<EarshotVec3> ears;
    std::vector<EarshotResult> results(std::min(batch, order.size()));
    for (size_t first = 0; first < order.size(); first += batch) {
        ears.clear();
        for (size_t ear = first; ear < std::min(first + batch, order.size()); ++ear) {
            ears.push_back(plan_.placeAt(order[ear] % stride_, order[ear] / stride_));
        }
        scene::check(earshot_hear(world_, &sound_, ears.data(), static_cast<uint32_t>(ears.size()),
                                  0, results.data(), sizeof(EarshotResult)));
        for (size_t ear = 0; ear < ears.size(); ++ear) {
            readings_[order[first + ear]] = readingOf(results[ear], quantity_);
        }
    }
}

bool Survey::isRough(int column, int row, int step, double tolerance, double least) const {
    const Reading& first = at(column, row);
    double low = INFINITY, high = -INFINITY;
    for (const Reading& corner :
         {first, at(column + step, row), at(column, row + step), at(column + step, row + step)}) {
        if (corner.solid != first.solid || std::isnan(corner.value) != std::isnan(first.value)) {
            return true;
        }
        low = std::fmin(low, corner.value);
        high = std::fmax(high, corner.value);
    }
    return !first.solid && high - std::max(low, least) > tolerance;
}

void Survey::fillIn(int column, int row, int step) {
    const Reading a = at(column, row), b = at(column + step, row);
    const Reading c = at(column, row + step), d = at(column + step, row + step);
    for (int down = 0; down <= 2; ++down) {
        for (int across = 0; across <= 2; ++across) {
            Reading& reading =
                readings_[(row + down * step / 2) * stride_ + column + across * step / 2];
            if (reading.taken) {
                continue;
            }
            const float u = static_cast<float>(across) / 2, v = static_cast<float>(down) / 2;
            for (const auto field :
                 {&Reading::value, &Reading::level, &Reading::east, &Reading::south}) {
                reading.*field = (a.*field * (1 - u) + b.*field * u) * (1 - v) +
                                 (c.*field * (1 - u) + d.*field * u) * v;
            }
            reading.solid = a.solid;
        }
    }
}

void Survey::refine(const std::vector<Wall>& walls, double tolerance, double least) {
    std::vector<Point> marks; // a pixel apart along the walls, and at the sound itself
    marks.push_back(plan_.pixelOf(placeOf(sound_.pose.position)));
    for (const Wall& wall : walls) {
        const Polyline seen = plan_.pixels().clip(plan_.pixelOf(wall.from), plan_.pixelOf(wall.to));
        const int pieces =
            seen.empty() ? -1 : 1 + static_cast<int>(glm::distance(seen[0], seen[1]));
        for (int piece = 0; piece <= pieces; ++piece) {
            marks.push_back(seen[0] + (seen[1] - seen[0]) * (static_cast<double>(piece) / pieces));
        }
    }
    for (int step = coarsest_; step > 1; step /= 2) {
        std::vector<uint8_t> marked(readings_.size()), wanted(readings_.size());
        // Walls do not force the finest subdivision, since the line drawn for a wall covers it.
        for (const Point mark : marks) {
            if (step > 2 && plan_.pixels().contains(mark)) {
                marked[static_cast<int>(mark.y - 0.5) / step * step * stride_ +
                       static_cast<int>(mark.x - 0.5) / step * step] = 1;
            }
        }
        for (int row = 0; row + step < lines_; row += step) {
            for (int column = 0; column + step < stride_; column += step) {
                // At the finest step, reverb readings differ mostly by noise, so they are not
                // refined.
                if (marked[row * stride_ + column] != 0 ||
                    ((step > 2 || sound_.reflections == 0) &&
                     isRough(column, row, step, tolerance, least))) {
                    for (int point = 0; point < 9; ++point) {
                        wanted[(row + point / 3 * step / 2) * stride_ + column +
                               point % 3 * step / 2] = 1;
                    }
                }
                fillIn(column, row, step);
            }
        }
        take(wanted);
    }
}

} // namespace earshot::picture
