// The values and small sections that the parts of a scene file share. Each `read` leaves its
// target alone if the node is absent.
#pragma once

#include "scene/input_limits.h"
#include "scene/json.h"
#include "scene/model.h"

namespace earshot::scene {

constexpr Range coordinateRange{-limits::coordinate, limits::coordinate};
constexpr Range lengthRange{0, 1e9};
constexpr Range positiveRange{0, 1e9, true};
constexpr Range shareRange{0, 1};
constexpr Range gainRange{0, 1e6};
constexpr Range diffractionRange{0, 4};
constexpr Range timeRange{0, limits::seconds};

void read(JsonNode node, bool& value);
void read(JsonNode node, std::string& value);
void read(JsonNode node, Vec3& value);
void read(JsonNode node, double& value, Range range);
void read(JsonNode node, float& value, Range range);
void read(JsonNode node, Bands& value, Range range);
void read(JsonNode node, uint32_t& value, uint32_t least, uint32_t most);
void read(JsonNode node, int32_t& value, Words words);
void readLayers(JsonNode node, uint32_t& layers);

template <typename Value, typename... Rules>
void read(JsonNode node, std::optional<Value>& value, Rules... rules) {
    if (node) {
        read(node, value.emplace(), rules...);
    }
}

// These take the section that holds their keys.
Box readCorners(JsonNode section);
Box readBox(JsonNode section);
Shape readShape(JsonNode section);
void readSettings(JsonNode section, EarshotSettings& settings);
void readVolume(JsonNode section, Volume& volume);
void readAttenuation(JsonNode section, Attenuation& attenuation);
void readCone(JsonNode section, Cone& cone);
void readOcclusion(JsonNode section, Occlusion& occlusion);

} // namespace earshot::scene
