#include "paths/game.h"

#include <numeric>
#include <sstream>

void Game::play(int frames, double seconds) {
    for (int count = 0; count < frames; ++count) {
        update(seconds);
        if (mode_ != Mode::busy) {
            runJobs();
            continue;
        }
        const std::size_t fresh =
            waitingJobs() - std::accumulate(waiting_.begin(), waiting_.end(), std::size_t{0});
        runJobs(waiting_.front());
        std::shift_left(waiting_.begin(), waiting_.end(), 1);
        waiting_.back() = fresh;
    }
}

void Game::load() {
    for (int count = 0; count < 600 && (count < 2 || progress().refinement < 1); ++count) {
        play(1);
    }
    EXPECT_EQ(progress().refinement, 1);
    play(60);
}

void Game::settle() {
    if (mode_ == Mode::exact) {
        play(1);
    } else {
        load();
    }
}

earshot::Result Game::settledAt(const Vec3& position, EarshotSource source) {
    moveEar(position, EARSHOT_MOVE_TELEPORT);
    settle();
    return heard(source);
}

void Game::walkTo(const Vec3& to, double pace, const std::function<void(const Vec3&)>& check) {
    const Vec3 from = fromApi(def(ear).pose.position);
    const auto steps = static_cast<int>(std::ceil(glm::distance(from, to) / pace));
    for (int step = 1; step <= steps && !testing::Test::HasFatalFailure(); ++step) {
        const Vec3 place = glm::mix(from, to, 1.0 * step / steps);
        moveEar(place);
        play(1);
        check(place);
    }
}

double levelOf(const EarshotResult& result) {
    return 20 * std::log10(std::max(result.dry[kilohertz], 1e-9F));
}

bool hasRoute(const EarshotResult& result) {
    return result.path_status == EARSHOT_PATH_DIRECT || result.path_status == EARSHOT_PATH_FOUND;
}

Vec3 placeInMaze(Random& random, int count) {
    const auto along = [&] {
        const double room = std::floor(random.between(0, count));
        return 5 * room + random.between(0.5, 4.5);
    };
    return {along(), random.between(1.2, 1.9), along()};
}

std::vector<EarshotSource> addCrowd(Site& site, unsigned seed, int rooms, int count) {
    Random random(seed);
    std::vector<EarshotSource> crowd(static_cast<std::size_t>(count));
    std::ranges::generate(crowd, [&] { return site.addSource(placeInMaze(random, rooms)); });
    return crowd;
}

std::vector<EarshotResult> resultsOf(Site& site, const std::vector<EarshotSource>& sources) {
    std::vector<EarshotResult> results(sources.size());
    site.results(site.ear, sources.data(), static_cast<std::uint32_t>(sources.size()),
                 results.data());
    return results;
}

void Mismatch::add(std::span<const EarshotResult> heard, std::span<const EarshotResult> wanted,
                   double range, const std::string& when) {
    const double loudest = levelOf(std::ranges::max(wanted, {}, levelOf));
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        const double is = levelOf(heard[index]);
        const double should = levelOf(wanted[index]);
        if (std::max(is, should) < loudest - range) {
            continue;
        }
        errors.push_back(std::abs(is - should));
        if (errors.back() > worst) {
            worst = errors.back();
            std::ostringstream text;
            const auto describe = [&](const EarshotResult& result) {
                text << levelOf(result) << " dB (status " << result.path_status << ", "
                     << result.path_length << " m, " << result.arrival_count << " arrivals)";
            };
            text << when << ": source " << index << " is ";
            describe(heard[index]);
            text << " and should be ";
            describe(wanted[index]);
            text << "; the loudest is " << loudest << " dB";
            worstCase = text.str();
        }
    }
}

std::size_t Mismatch::countOver(double decibels) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(errors, [&](double error) { return error > decibels; }));
}
