#include "paths/site.h"

#include <numbers>

double lossOf(const EarshotResult& result, int band) {
    return 20 * std::log10(result.distance_gain / std::max(result.dry[band], 1e-9F));
}

double lossByLength(double length, double distance, double hertz) {
    const double detour = 8 * std::tanh(std::max(0.0, length - distance) / 8);
    return 20 * std::log10(length / distance) + 10 * std::log10(1 + 40 * detour * hertz / 343);
}

Vec3 headingOf(const EarshotResult& result) {
    return fromApi(result.direction) * (1.0 - result.spread);
}

double degreesBetween(const Vec3& a, const Vec3& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * 180 / std::numbers::pi;
}

Soup hall(std::initializer_list<std::array<double, 2>> doorways, double thickness) {
    Soup soup;
    soup.box({-6, 0, -5}, {6, 3, 5}).insideOut();
    const double half = thickness / 2;
    double start = -5;
    for (const auto& [from, to] : doorways) {
        soup.box({-half, 0, start}, {half, 3, from}).box({-half, 2.1, from}, {half, 3, to});
        start = to;
    }
    return soup.box({-half, 0, start}, {half, 3, 5});
}

Soup maze(Random& random, int count) {
    Soup soup;
    soup.box({0, 0, 0}, {5 * count, 3, 5 * count}).insideOut();
    for (int i = 0; i < count; ++i) {
        for (int j = 0; j < count; ++j) {
            const Vec3 crate(5 * i + random.between(1.5, 2.5), 0, 5 * j + random.between(1.5, 2.5));
            soup.box(crate, crate + Vec3(0.8, 1, 0.8));
            for (int axis = 0; axis < 2 && i > 0; ++axis) {
                const auto wall = [&](double from, double to, double bottom) {
                    const Vec3 min(5 * i - 0.1, bottom, from);
                    const Vec3 max(5 * i + 0.1, 3, to);
                    soup.box(axis == 0 ? min : Vec3(min.z, min.y, min.x),
                             axis == 0 ? max : Vec3(max.z, max.y, max.x));
                };
                const double jamb = 5 * j + random.between(0.5, 3.5);
                wall(5 * j, jamb, 0);
                wall(jamb, jamb + 1, 2.1);
                wall(jamb + 1, 5 * j + 5, 0);
            }
        }
    }
    return soup;
}

Soup& addPillar(Soup& soup, const Vec3& foot, double radius, int sides, int rings) {
    const auto corner = [&](int side, int ring) {
        const double angle = 2 * std::numbers::pi * (side % sides) / sides;
        return foot + Vec3(radius * std::cos(angle), 3.0 * ring / rings, radius * std::sin(angle));
    };
    for (int side = 0; side < sides; ++side) {
        for (int ring = 0; ring < rings; ++ring) {
            soup.add({corner(side, ring), corner(side, ring + 1), corner(side + 1, ring + 1)});
            soup.add({corner(side, ring), corner(side + 1, ring + 1), corner(side + 1, ring)});
        }
    }
    return soup;
}

bool pierces(const Soup& soup, const Vec3& from, const Vec3& to) {
    return std::ranges::any_of(soup.triangles, [&](const auto& corners) {
        const auto& [a, b, c] = corners;
        const Vec3 normal = glm::cross(b - a, c - a);
        const double before = glm::dot(from - a, normal);
        const double after = glm::dot(to - a, normal);
        if (before * after >= 0) {
            return false;
        }
        const Vec3 point = from + (to - from) * (before / (before - after));
        return glm::dot(glm::cross(b - a, point - a), normal) > 0 &&
               glm::dot(glm::cross(c - b, point - b), normal) > 0 &&
               glm::dot(glm::cross(a - c, point - c), normal) > 0;
    });
}

EarshotObject Site::add(const Soup& soup, EarshotObjectDef def) {
    std::vector<float> vertices;
    for (const auto& triangle : soup.triangles) {
        for (const Vec3& corner : triangle) {
            for (int axis = 0; axis < 3; ++axis) {
                vertices.push_back(static_cast<float>(corner[axis]));
            }
        }
    }
    earshot::MeshDef mesh;
    mesh.vertices = vertices.data();
    mesh.triangle_count = static_cast<std::uint32_t>(soup.triangles.size());
    mesh.vertex_count = 3 * mesh.triangle_count;
    def.mesh = add(mesh);
    return add(def);
}

EarshotObject Site::addDoor(const Vec3& min, const Vec3& max, float decibels) {
    earshot::MaterialDef wood;
    std::ranges::fill(wood.transmission_loss, decibels);
    earshot::ObjectDef door;
    door.door = 1;
    door.material = add(wood);
    return add(Soup().box(min, max), door);
}

earshot::Result Site::heardFrom(const Vec3& position, EarshotSource source) {
    moveEar(position, EARSHOT_MOVE_TELEPORT);
    run(1);
    return result(ear, source);
}

Site::Steps Site::walk(const Vec3& from, const Vec3& to, EarshotSource source, double seconds) {
    const earshot::Settings usual = settings();
    change([&](EarshotSettings& now) { now.path_interval *= static_cast<float>(seconds / frame); });
    Steps worst;
    earshot::Result before = heardFrom(from, source);
    const auto count = static_cast<int>(std::ceil(glm::distance(from, to) / 0.02));
    for (int step = 1; step <= count; ++step) {
        moveEar(from + (to - from) * (1.0 * step / count));
        update(seconds);
        const earshot::Result now = result(ear, source);
        worst.decibels = std::max(worst.decibels, std::abs(lossOf(now) - lossOf(before)));
        worst.degrees = std::max(worst.degrees, glm::distance(headingOf(now), headingOf(before)) *
                                                    180 / std::numbers::pi);
        before = now;
    }
    set(usual);
    return worst;
}

Site::Steps Site::walk(const Vec3& from, const Vec3& to, EarshotSource source) {
    const Steps model = walk(from, to, source, longUpdate);
    const Steps limited = walk(from, to, source, frame);
    return {std::max(model.decibels, limited.decibels), std::max(model.degrees, limited.degrees)};
}
