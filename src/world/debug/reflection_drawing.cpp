#include "world/debug/reflection_drawing.h"

#include "world/update/echoing.h"

namespace earshot::detail {
namespace {

constexpr EarshotColor echoColor{255, 170, 60, 255};
constexpr EarshotColor doubleEchoColor{255, 170, 60, 130};

// From red, for the zone that sends the listener the most, to blue at 60 dB less.
EarshotColor zoneColor(float share) {
    constexpr float span = 60;
    const float cold = std::min(-10 * std::log10(std::max(share, 1e-12F)) / span, 1.F);
    const auto channel = [&](float hot, float cool) {
        return static_cast<std::uint8_t>(std::lerp(hot, cool, cold));
    };
    return {channel(255, 70), channel(90, 130), channel(60, 255), 200};
}

} // namespace

void drawEchoes(const Listener& listener, std::uint32_t slot, DebugDrawList& drawList) {
    const SourceEchoes* echoes = listener.echoing != nullptr ? listener.echoing->of(slot) : nullptr;
    if (echoes == nullptr) {
        return;
    }
    echoes->forEachPath([&](const EchoPath& path) {
        const bool twice = path.bounces.earlier != nullptr;
        drawList.use(EARSHOT_DRAW_ECHOES, twice ? doubleEchoColor : echoColor);
        drawList.line(path.source, path.points[1]);
        if (twice) {
            drawList.line(path.points[1], path.points[0]);
        }
        drawList.line(path.points[0], path.listener);
    });
}

void drawZones(const Level& level, const Listener& listener, double range,
               DebugDrawList& drawList) {
    if (listener.reverberation == nullptr || listener.reverberation->field() == nullptr) {
        return;
    }
    const Field& field = *listener.reverberation->field();
    const ZoneGraph& graph = *field.graph;
    const MapFrame frame = listener.reverberation->carrier().frameIn(level);
    float loudest = std::numeric_limits<float>::min();
    for (std::uint32_t zone = 0; zone < graph.size(); ++zone) {
        loudest = std::max(loudest, field.later[zone][0][kilohertzBand]);
    }
    // Each zone is drawn as a star, with a line from its position to each of its patches.
    for (const ZoneGraph::Part& part : graph.parts()) {
        const Vec3 corner = Tile::cornerOf(part.tile->key);
        for (const Tile::Patch& patch : part.tile->patches) {
            if (patch.zone >= part.tile->zones.size()) {
                continue;
            }
            const std::uint32_t zone = part.firstZone + patch.zone;
            const Vec3 place = frame.toWorld(graph[zone].place);
            if (glm::distance(place, listener.viewpoint.position) <= range) {
                drawList.use(EARSHOT_DRAW_ZONES,
                             zoneColor(field.later[zone][0][kilohertzBand] / loudest));
                drawList.line(place, frame.toWorld(corner + Vec3(patch.leader)));
            }
        }
    }
}

} // namespace earshot::detail
