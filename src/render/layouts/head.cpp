// Directions are mapped on to a square by way of an octahedron, which needs no trigonometry.
#include "render/layouts/head.h"

namespace earshot::detail {
namespace {

constexpr std::size_t gridCells = 40; // cells along each side, of about 5 degrees each
constexpr std::size_t gridSide = gridCells + 1;

// Swaps a point in the square's inner diamond, which holds the upper hemisphere, with its mirror
// image in a corner.
void foldOver(float& x, float& z) {
    const float oldX = x;
    x = std::copysign(1 - std::abs(z), x);
    z = std::copysign(1 - std::abs(oldX), z);
}

Vec3f octahedronPoint(std::size_t index) {
    const auto coordinate = [](std::size_t step) {
        return 2 * static_cast<float>(step) / gridCells - 1;
    };
    float x = coordinate(index % gridSide);
    float z = coordinate(index / gridSide);
    const float y = 1 - std::abs(x) - std::abs(z);
    if (y < 0) {
        foldOver(x, z);
    }
    return {x, y, z};
}

inline void addWeighted(EarResponse& total, const EarResponse& part, float weight) {
    for (std::size_t ear = 0; ear < 2; ++ear) {
        for (std::size_t row = 0; row < earRowCount; ++row) {
            total.energy[ear][row] += weight * part.energy[ear][row];
        }
    }
    total.leftLag += weight * part.leftLag;
}

} // namespace

EarResponse blendNearest(std::span<const Measurement> measurements, const Vec3f& direction) {
    const auto gap = [&](const Measurement& one) {
        return 1.0001F - glm::dot(one.direction, direction);
    };
    float nearest = 3;
    for (const Measurement& one : measurements) {
        nearest = std::min(nearest, gap(one));
    }
    EarResponse total;
    float weights = 0;
    for (const Measurement& one : measurements) {
        const float weight = nearest / gap(one) - 0.3F;
        if (weight > 0) {
            addWeighted(total, one.response, weight);
            weights += weight;
        }
    }
    EarResponse mean;
    addWeighted(mean, total, 1 / weights);
    return mean;
}

Head::Head(FunctionRef<EarResponse(const Vec3f&)> responseTo) : grid_(gridSide * gridSide) {
    EarResponse diffuse;
    float sphere = 0;
    for (std::size_t index = 0; index < grid_.size(); ++index) {
        const Vec3f point = octahedronPoint(index);
        grid_[index] = responseTo(glm::normalize(point));
        const float solidAngle = std::pow(glm::length(point), -3.F);
        addWeighted(diffuse, grid_[index], solidAngle);
        sphere += solidAngle;
    }
    for (std::size_t row = 0; row < earRowCount; ++row) {
        const float both = (diffuse.energy[0][row] + diffuse.energy[1][row]) / sphere + 1e-30F;
        for (EarResponse& response : grid_) {
            response.energy[0][row] /= both;
            response.energy[1][row] /= both;
        }
    }
}

EarResponse Head::from(const Vec3f& direction) const {
    Vec3f point =
        direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
    if (point.y < 0) {
        foldOver(point.x, point.z);
    }
    constexpr float last = gridCells - 0.001F;
    const float x = std::clamp((point.x + 1) * (gridCells / 2.F), 0.F, last);
    const float z = std::clamp((point.z + 1) * (gridCells / 2.F), 0.F, last);
    const auto column = static_cast<int>(x);
    const auto line = static_cast<int>(z);
    const float across = x - static_cast<float>(column);
    const float down = z - static_cast<float>(line);
    const EarResponse* corner = &grid_[line * gridSide + column];
    EarResponse response;
    addWeighted(response, corner[0], (1 - across) * (1 - down));
    addWeighted(response, corner[1], across * (1 - down));
    addWeighted(response, corner[gridSide], (1 - across) * down);
    addWeighted(response, corner[gridSide + 1], across * down);
    return response;
}

} // namespace earshot::detail
