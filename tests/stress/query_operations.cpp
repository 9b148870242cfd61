// Random calls that read results or ask questions.
#include <array>
#include <cmath>
#include <span>

#include "stress/operations.h"

void Operations::readAll() {
    const EarshotListener listener = pick(listeners_);
    results.resize(sources_.size());
    if (!world.results(listener, sources_.data(), static_cast<std::uint32_t>(sources_.size()),
                       results.data())) {
        results.clear();
    }
    for (const EarshotResult& result : results) {
        check(result);
    }
    check(world.path(listener, pick(sources_)));
}

void Operations::readOne() {
    const EarshotListener listener = pick(listeners_);
    const EarshotSource source = pick(sources_);
    const std::uint32_t what = dice_.below(4);
    std::uint32_t count = 0;
    if (what == 0) {
        check(world.path(listener, source));
    } else if (what == 1) {
        std::array<EarshotRay, 3> rays{};
        earshot_source_get_rays(world.get(), listener, source, rays.data(), rays.size(), &count);
        for (const EarshotRay& ray : rays) {
            expect(ray.value >= 0 && ray.value <= 1.0001F, "a ray's value is a share");
        }
    } else if (EarshotResult result; world.results(listener, &source, 1, &result)) {
        check(result);
    }
}

void Operations::query() {
    const std::vector ends{place(), place()};
    const std::uint32_t what = dice_.below(6);
    if (what == 0) {
        check(world.findPath(ends[0], ends[1]));
    } else if (what == 1) {
        std::vector<EarshotResult> heard(2);
        if (world.hear(sourceDef(), ends.data(), 2, heard.data())) {
            check(heard[0]);
            check(heard[1]);
        }
    } else if (what == 2) {
        expect(std::isfinite(world.surroundings(pick(listeners_)).decay_time), "a finite decay");
    } else if (what == 3) {
        check(world.poll(pick(queries_)));
    } else if (queries_.size() < 3) {
        queries_.push_back(world.requestPath(ends[0], ends[1]));
    } else {
        world.cancel(queries_.front());
        queries_.erase(queries_.begin());
    }
}

void Operations::queryHearing() {
    if (hearQueries_.empty() || (hearQueries_.size() < 3 && dice_.oneIn(3))) {
        std::vector<EarshotVec3> ears(dice_.below(4));
        std::ranges::generate(ears, [&] { return place(); });
        const auto count = static_cast<std::uint32_t>(ears.size());
        const EarshotHearQuery asked = world.requestHear(sourceDef(), ears.data(), count);
        if (asked.id != 0) {
            hearQueries_.push_back(asked);
            earCounts_[asked.id] = count;
        }
        return;
    }
    const EarshotHearQuery asked = pick(hearQueries_);
    const bool alive = earCounts_.contains(asked.id);
    if (dice_.oneIn(3)) {
        expect(world.cancelHear(asked) == alive, "only a live query can be cancelled");
        std::erase_if(hearQueries_, [&](EarshotHearQuery other) { return other.id == asked.id; });
        earCounts_.erase(asked.id);
        dead_ = asked.id;
        return;
    }
    const std::uint32_t count = alive && !dice_.oneIn(8) ? earCounts_[asked.id] : dice_.below(4);
    std::vector<EarshotResult> heard(count);
    const bool done = world.pollHear(asked, heard.data(), count);
    expect(!done || (alive && count == earCounts_[asked.id]), "an answer is for all its ears");
    for (const EarshotResult& result : heard) {
        if (done) {
            check(result);
        } else {
            expect(result.size == 0, "no result is written until the answer is in");
        }
    }
}

void Operations::draw() {
    earshot::DebugDef what;
    what.listener = pick(listeners_);
    what.flags = 1U << dice_.below(10);
    const earshot::DebugDrawing drawing = world.draw(what);
    for (const EarshotDebugLine& line : std::span(drawing.lines, drawing.line_count)) {
        expect(std::isfinite(line.from.x + line.from.y + line.from.z + line.to.x + line.to.y +
                             line.to.z),
               "a debug line is finite");
    }
}
