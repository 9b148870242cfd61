#include "viewer/surfaces.h"

#include "picture/quantity.h"
#include "scene/text.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <imgui.h>

#include <algorithm>
#include <numeric>

namespace earshot::viewer {
namespace {

// The library's rule for a material that gives only an obstruction: see docs/level.md.
double lossOfObstruction(float obstruction) {
    return obstruction >= 1 ? INFINITY : -40 * std::log10(1.0 - obstruction) + 0.0;
}

double lossOf(const EarshotMaterialDef& def) {
    if (def.transmission_loss[0] >= 0) {
        return std::accumulate(def.transmission_loss, def.transmission_loss + EARSHOT_BAND_COUNT,
                               0.0) /
               EARSHOT_BAND_COUNT;
    }
    return def.obstruction >= 0 ? lossOfObstruction(def.obstruction) : INFINITY;
}

bool isOnlyPreset(const scene::Material& material) {
    return !material.preset.empty() && !material.obstruction && !material.transmissionLoss &&
           !material.absorption && !material.scattering && !material.thickness &&
           !material.passable;
}

} // namespace

std::optional<Hit> castRay(const Workbench& bench, Place from, Place way, double ceiling) {
    std::optional<Hit> found;
    double nearest = INFINITY;
    const std::vector<EarshotObject>& objects = bench.document.player().objects();
    for (size_t object = 0; object < objects.size(); ++object) {
        uint32_t face = 0;
        const auto tryTriangle = [&](const picture::Triangle& corners, uint32_t) {
            const Place normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
            const double slant = glm::dot(way, normal);
            const double distance = glm::dot(corners[0] - from, normal) / slant;
            const Place at = from + way * distance;
            const auto within = [&](size_t a, size_t b) {
                return glm::dot(glm::cross(corners[b] - corners[a], at - corners[a]), normal) >= 0;
            };
            if (distance > 0 && distance < nearest && at.y <= ceiling && within(0, 1) &&
                within(1, 2) && within(2, 0)) {
                nearest = distance;
                found = Hit{at, glm::normalize(slant < 0 ? normal : -normal), object, face};
            }
            ++face;
        };
        picture::Solid(bench.world(), objects[object]).forTriangles(tryTriangle);
    }
    return found;
}

std::optional<Hit> hitAt(const Workbench& bench, Point pixel) {
    return castRay(bench, bench.camera().eye, bench.camera().rayThrough(pixel),
                   bench.cut().value_or(INFINITY));
}

std::optional<scene::Box> boundsOfLevel(const Workbench& bench) {
    Place low(INFINITY), high(-INFINITY);
    for (const EarshotObject object : bench.document.player().objects()) {
        picture::Solid(bench.world(), object)
            .forTriangles([&](const picture::Triangle& corners, uint32_t) {
                for (const Place corner : corners) {
                    low = glm::min(low, corner);
                    high = glm::max(high, corner);
                }
            });
    }
    return low.x <= high.x ? std::optional(scene::Box{picture::vec3Of(low), picture::vec3Of(high)})
                           : std::nullopt;
}

Finish finishOf(const Workbench& bench, const picture::Solid& solid, uint32_t slot) {
    const bool own = slot < solid.mesh.material_count && solid.mesh.materials[slot].id != 0;
    const EarshotMaterial id = own ? solid.mesh.materials[slot] : solid.def.material;
    Finish finish;
    if (MaterialDef def;
        id.id != 0 && earshot_material_get(bench.world(), id, &def) == EARSHOT_OK) {
        finish.name = finish.material = def.name;
        finish.own = own;
        finish.loss = lossOf(def);
        const std::vector<scene::Material>& all = bench.scene().materials;
        const auto defined = std::ranges::find(all, finish.name, &scene::Material::name);
        if (defined != all.end() && isOnlyPreset(*defined)) {
            finish.name = defined->preset;
        }
    }
    if (solid.def.obstruction >= 0) {
        finish.loss = lossOfObstruction(solid.def.obstruction);
    }
    return finish;
}

double lossOfChoice(const scene::Scene& edited, const std::string& name) {
    const auto own = std::ranges::find(edited.materials, name, &scene::Material::name);
    const bool builtIn = own == edited.materials.end();
    MaterialDef def;
    if (!builtIn && own->transmissionLoss) {
        std::ranges::copy(*own->transmissionLoss, def.transmission_loss);
    } else if (!builtIn && own->obstruction) {
        def.obstruction = *own->obstruction;
    } else {
        earshot_material_preset(scene::folded(builtIn ? name : own->preset).c_str(), 1, &def);
    }
    return lossOf(def);
}

std::string lossText(double loss) {
    return std::isinf(loss) ? "opaque" : fmt::format("{:.0f} dB", loss);
}

picture::Color lossColor(double loss) {
    // Bright where sound gets through. The darkest end is left out, so that shapes stay clear.
    return std::isinf(loss) ? materialColor("")
                            : picture::heatColor(1 - 0.8 * std::min(loss / mostColoredLoss, 1.0));
}

picture::Color materialColor(const std::string& name) {
    static std::map<std::string, size_t> order;
    if (name.empty()) {
        return {135, 139, 150, 255};
    }
    // Steps of the golden ratio keep each new hue far from those before it.
    const size_t index = order.try_emplace(name, order.size()).first->second;
    const auto hue = static_cast<float>(std::fmod(0.04 + 0.618034 * static_cast<double>(index), 1));
    const ImVec4 color = ImColor::HSV(hue, index % 10 < 5 ? 0.5F : 0.75F, 0.95F);
    const auto channel = [](float share) { return static_cast<uint8_t>(share * 255); };
    return {channel(color.x), channel(color.y), channel(color.z), 255};
}

} // namespace earshot::viewer
