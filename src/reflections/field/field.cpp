#include "reflections/field/field.h"

#include <cassert>
#include <numbers>

namespace earshot::detail {
namespace {

// Converts the energy leaving each square metre of the surfaces round a point to the energy at that
// point, relative to the open field at 1 m.
constexpr float energyPerRadiosity = 16 * std::numbers::pi_v<float>;

// The surveys take over from the zones as the share of sky that both ends see rises between these
// values.
constexpr float indoorSky = 0.05F;
constexpr float outdoorSky = 0.2F;

// A band below this energy, 130 dB under the source's own at 1 m, is silent.
constexpr float faintestEnergy = 1e-13F;

// Averages the lengths of several flights, weighted by their energy.
class FlightMean {
public:
    void add(float length, float energy) {
        const Flight flight = flightOf(length);
        for (std::size_t order = 0; order < flight.size(); ++order) {
            sums_[order] += energy * flight[order];
        }
        energy_ += energy;
    }
    Moments delay(Moments moments, const Bands& airLossPerMetre) const {
        const float scale = energy_ > 0 ? 1 / energy_ : 0;
        moments.fly({sums_[0] * scale, sums_[1] * scale, sums_[2] * scale}, kept(airLossPerMetre));
        return moments;
    }
    Bands kept(const Bands& airLossPerMetre) const {
        return keptByAir(airLossPerMetre, energy_ > 0 ? sums_[0] / energy_ : 0);
    }

private:
    Flight sums_{};
    float energy_ = 0;
};

// The share of a point's rays that meets each square metre at an offset from it.
float rayDensity(const Vec3f& offset, const Vec3f& normal, float length) {
    constexpr float nearest = 1e-3F; // metres
    const float reach = std::max(length, nearest);
    return std::max(-glm::dot(offset, normal), 0.F) /
           (4 * std::numbers::pi_v<float> * reach * reach * reach);
}

} // namespace

float Field::surveyWeight(const Survey& source) const {
    return std::clamp((std::min(source.sky, listener.sky) - indoorSky) / (outdoorSky - indoorSky),
                      0.F, 1.F);
}

MutualSight Field::sightOf(const SurfaceTracer& tracer, const Survey& source) const {
    const auto seenFrom = [&](const Vec3& point, const Survey& survey) {
        assert(survey.rays <= 64);
        std::uint64_t bits = 0;
        for (const Survey::Hit& hit : survey.hits) {
            const Vec3 there = survey.origin + Vec3(hit.offset);
            // A surface that faces away contributes nothing, so it needs no ray.
            const bool seen =
                glm::dot(point - there, Vec3(hit.normal)) <= 0 || tracer.sees(there, point);
            bits |= std::uint64_t{seen ? 1U : 0U} << hit.ray;
        }
        return bits;
    };
    return {seenFrom(listener.origin, source), seenFrom(source.origin, listener)};
}

Field::Sum Field::fromZones(const Probe& probe, float firstWeight) const {
    Sum total;
    FlightMean flight;
    for (const Probe::Share& each : probe.shares) {
        const float share = each.share * energyPerRadiosity;
        total.moments.add(later[each.zone], share);
        float energy = sum(later[each.zone][0]);
        if (firstIndex[each.zone] != ZoneGraph::none) {
            const Moments& once = first[firstIndex[each.zone]];
            const float mirrored = 1 - (*graph)[each.zone].zone->scattering;
            total.moments.add(once, share * firstWeight);
            total.mirrored = total.mirrored + once[0] * (share * firstWeight * mirrored);
            energy += sum(once[0]) * firstWeight;
        }
        flight.add(each.distance, share * energy);
    }
    return {flight.delay(total.moments, airLossPerMetre),
            total.mirrored * flight.kept(airLossPerMetre)};
}

// The hits of both surveys are samples of one integral, and are weighted by Veach's balance
// heuristic. Each end's hits are densest on the ground beside it, which is where the integrand
// peaks.
Field::Sum Field::fromSurveys(const Survey& source, const MutualSight& sight) const {
    const Vec3f toSource(source.origin - listener.origin);
    Sum total;
    Bands energy = 0;
    Vec3f heading(0);
    FlightMean flight;
    const auto take = [&](const Survey& survey, std::uint64_t seen, const Vec3f& origin) {
        for (const Survey::Hit& hit : survey.hits) {
            const Vec3f fromListener = origin + hit.offset;
            const float near = glm::length(fromListener);
            const float far = glm::length(fromListener - toSource);
            const float ofListener = rayDensity(fromListener, hit.normal, near);
            const float ofSource = rayDensity(fromListener - toSource, hit.normal, far);
            if (((seen >> hit.ray) & 1U) == 0 || ofListener * ofSource == 0) {
                continue;
            }
            const Bands part = hit.reflectance * (energyPerRadiosity * ofListener * ofSource /
                                                  (ofListener * static_cast<float>(listener.rays) +
                                                   ofSource * static_cast<float>(source.rays)));
            energy = energy + part;
            total.mirrored = total.mirrored + part * (1 - hit.scattering);
            heading += fromListener * (part[kilohertzBand] / near);
            flight.add(near + far, sum(part));
        }
    };
    take(source, sight.ofSource, toSource);
    take(listener, sight.ofListener, Vec3f(0));
    total.moments.set(0, energy);
    total.moments.setHeading(heading);
    return {flight.delay(total.moments, airLossPerMetre),
            total.mirrored * flight.kept(airLossPerMetre)};
}

float Field::loudestBeyond(double metres) const {
    float loudest = 0;
    for (std::uint32_t zone = 0; zone < graph->size(); ++zone) {
        if (lengthSquared((*graph)[zone].place - listener.origin) > metres * metres) {
            loudest = std::max(loudest, later[zone].values[kilohertzBand]);
        }
    }
    return loudest * energyPerRadiosity;
}

Reverb Field::read(const Survey& source, const Probe& probe, const MutualSight& sight) const {
    const float weight = surveyWeight(source);
    Sum total = fromZones(probe, 1 - weight);
    if (weight > 0) {
        const Sum outdoors = fromSurveys(source, sight);
        total.moments.add(outdoors.moments, weight);
        total.mirrored = total.mirrored + outdoors.mirrored * weight;
    }
    total.moments.set(0, withoutInaudible(total.moments[0], faintestEnergy));

    Reverb reverb;
    reverb.energy = total.moments[0];
    reverb.mirrored = min(total.mirrored, reverb.energy);
    reverb.decayTime = decayTimesOf(total.moments);
    reverb.heading =
        total.moments.heading() / std::max(reverb.energy[kilohertzBand], faintestEnergy);
    reverb.onset = onsetOf(total.moments);

    // Surfaces with no zones matter only as far as they enclose the source, and a small share is
    // ignored as slivers. Where the surveys are used they give nearly all of the sound, and need no
    // zones.
    constexpr float slivers = 0.05F;
    const float enclosed = (1 - source.sky) * (1 - source.sky);
    reverb.unmapped = std::max(probe.unmapped - slivers, 0.F) / (1 - slivers) * enclosed *
                      enclosed * (1 - weight);
    if (reverb.unmapped > 0) {
        const Bands guess = source.decayTimes(airLossPerMetre);
        reverb.decayTime = eachBand(reverb.decayTime, guess, [&](float known, float guessed) {
            return known > 0 ? known + (guessed - known) * reverb.unmapped : guessed;
        });
    }
    return reverb;
}

} // namespace earshot::detail
