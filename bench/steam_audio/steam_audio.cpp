#include "steam_audio.h"

#include "clock.h"
#include "scene/timeline.h"
#include "world/game.h"
#include "world/measures.h"
#include "world/raw_rays.h"

#include <glm/common.hpp>
#include <phonon.h>

namespace bench {
namespace {

constexpr float probeSpacing = 2;
constexpr float probeHeight = 1.5F;
// The cheapest test of whether two probes see each other: one ray.
constexpr int sightSamples = 1;
constexpr float sightRadius = 0.5F;
constexpr float sightThreshold = 0.1F;
constexpr float range = 500;
constexpr int occlusionSamples = 8;
constexpr auto directAndPathing =
    static_cast<IPLSimulationFlags>(IPL_SIMULATIONFLAGS_DIRECT | IPL_SIMULATIONFLAGS_PATHING);

void require(IPLerror error) {
    if (error != IPL_STATUS_SUCCESS) {
        throw std::runtime_error("Steam Audio failed with error " + std::to_string(error));
    }
}

IPLCoordinateSpace3 frameAt(const earshot::scene::Motion& motion, double time) {
    const glm::vec3 at = toPoint(positionAt(motion, time));
    return {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {at.x, at.y, at.z}};
}

class Peer {
public:
    explicit Peer(const earshot::scene::Scene& walk) : walk_(walk) {
        IPLContextSettings context{};
        context.version = STEAMAUDIO_VERSION;
        context.logCallback = [](IPLLogLevel, const char*) {};
        context.simdLevel = IPL_SIMDLEVEL_AVX2;
        require(iplContextCreate(&context, &context_));
        require(iplEmbreeDeviceCreate(context_, nullptr, &embree_));
        IPLSceneSettings scene{};
        scene.type = IPL_SCENETYPE_EMBREE;
        scene.embreeDevice = embree_;
        require(iplSceneCreate(context_, &scene, &scene_));
    }

    ~Peer() {
        for (IPLSource& source : sources_) {
            iplSourceRelease(&source);
        }
        iplSimulatorRelease(&simulator_);
        iplProbeBatchRelease(&probes_);
        for (IPLStaticMesh& mesh : meshes_) {
            iplStaticMeshRemove(mesh, scene_);
            iplStaticMeshRelease(&mesh);
        }
        iplSceneRelease(&scene_);
        iplEmbreeDeviceRelease(&embree_);
        iplContextRelease(&context_);
    }
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    void addMesh(const Soup& soup) {
        std::vector<IPLVector3> vertices;
        std::vector<IPLTriangle> triangles;
        for (const glm::vec3& corner : soup) {
            vertices.push_back({corner.x, corner.y, corner.z});
        }
        const auto count = static_cast<int>(soup.size());
        for (int i = 0; i < count; i += 3) {
            triangles.push_back({{i, i + 1, i + 2}});
        }
        std::vector<IPLint32> materials(triangles.size());
        IPLMaterial wall{{0.1F, 0.1F, 0.1F}, 0.05F, {0.1F, 0.005F, 0.003F}};
        IPLStaticMeshSettings mesh{
            count, count / 3, 1, vertices.data(), triangles.data(), materials.data(), &wall};
        require(iplStaticMeshCreate(scene_, &mesh, &meshes_.emplace_back()));
        iplStaticMeshAdd(meshes_.back(), scene_);
        iplSceneCommit(scene_);
    }

    // Lays probes over every floor, below the roof. Gives their number.
    int bake(const Soup& soup) {
        glm::vec3 low = soup.front();
        glm::vec3 high = low;
        for (const glm::vec3& corner : soup) {
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
        // Half a step in, or a third of the rows of probes would lie inside the office's walls.
        low += glm::vec3(1, 0, 1) * (probeSpacing / 2);
        high -= probeSpacing / 2;
        IPLProbeGenerationParams grid{
            IPL_PROBEGENERATIONTYPE_UNIFORMFLOOR, probeSpacing, probeHeight, {}};
        for (int axis = 0; axis < 3; ++axis) {
            grid.transform.elements[axis][axis] = high[axis] - low[axis];
            grid.transform.elements[axis][3] = (high[axis] + low[axis]) / 2;
        }
        grid.transform.elements[3][3] = 1;
        IPLProbeArray array = nullptr;
        require(iplProbeArrayCreate(context_, &array));
        iplProbeArrayGenerateProbes(array, scene_, &grid);
        require(iplProbeBatchCreate(context_, &probes_));
        iplProbeBatchAddProbeArray(probes_, array);
        iplProbeBatchCommit(probes_);
        iplProbeArrayRelease(&array);

        const IPLBakedDataIdentifier paths{
            IPL_BAKEDDATATYPE_PATHING, IPL_BAKEDDATAVARIATION_DYNAMIC, {}};
        IPLPathBakeParams params{scene_, probes_, paths, sightSamples, sightRadius, sightThreshold,
                                 range,  range,   1};
        iplPathBakerBake(
            context_, &params, [](float, void*) {}, nullptr);
        return iplProbeBatchGetNumProbes(probes_);
    }

    void addSources() {
        IPLSimulationSettings settings{};
        settings.flags = directAndPathing;
        settings.sceneType = IPL_SCENETYPE_EMBREE;
        settings.maxNumOcclusionSamples = occlusionSamples;
        settings.maxOrder = 1;
        settings.numThreads = 1;
        settings.numVisSamples = sightSamples;
        require(iplSimulatorCreate(context_, &settings, &simulator_));
        iplSimulatorSetScene(simulator_, scene_);
        iplSimulatorAddProbeBatch(simulator_, probes_);
        sources_.resize(walk_.sources.size());
        for (IPLSource& source : sources_) {
            IPLSourceSettings wanted{directAndPathing};
            require(iplSourceCreate(simulator_, &wanted, &source));
            iplSourceAdd(source, simulator_);
        }
        iplSimulatorCommit(simulator_);
    }

    IPLSimulationInputs pathing() const {
        IPLSimulationInputs inputs{};
        inputs.flags = IPL_SIMULATIONFLAGS_PATHING;
        inputs.pathingProbes = probes_;
        inputs.visRadius = sightRadius;
        inputs.visThreshold = sightThreshold;
        inputs.visRange = range;
        inputs.pathingOrder = 1;
        inputs.enableValidation = IPL_TRUE;
        inputs.findAlternatePaths = IPL_TRUE;
        return inputs;
    }

    // The mean over `updates` that are spread along the walk. Setting inputs is not counted.
    double secondsPerSource(IPLSimulationInputs inputs, int updates, RawRays& rays) {
        double total = 0;
        for (int update = 0; update < updates; ++update) {
            const double time = walkSeconds * (update + 1) / updates;
            IPLSimulationSharedInputs shared{};
            shared.listener = frameAt(walk_.listeners.front(), time);
            iplSimulatorSetSharedInputs(simulator_, inputs.flags, &shared);
            for (size_t i = 0; i < sources_.size(); ++i) {
                inputs.source = frameAt(walk_.sources[i], time);
                iplSourceSetInputs(sources_[i], inputs.flags, &inputs);
            }
            const double start = processCpu();
            (inputs.flags == IPL_SIMULATIONFLAGS_DIRECT ? iplSimulatorRunDirect
                                                        : iplSimulatorRunPathing)(simulator_);
            total += processCpu() - start;
            if (update % 10 == 0) {
                rays.sample(walk_, time);
            }
        }
        return total / updates / static_cast<double>(sources_.size());
    }

    // As secondsPerSource, for the first few sources, in a simulator of their own.
    double reflectionSeconds(int bounces) {
        constexpr int sourceCount = 32, rayCount = 4096, runs = 10;
        constexpr auto flags = IPL_SIMULATIONFLAGS_REFLECTIONS;
        IPLSimulationSettings settings{};
        settings.flags = flags;
        settings.sceneType = IPL_SCENETYPE_EMBREE;
        settings.reflectionType = IPL_REFLECTIONEFFECTTYPE_PARAMETRIC;
        settings.maxNumRays = rayCount;
        settings.numDiffuseSamples = 32;
        settings.maxDuration = 1;
        settings.maxOrder = 1;
        settings.maxNumSources = sourceCount;
        settings.numThreads = 1;
        settings.samplingRate = 48000;
        settings.frameSize = 512;
        IPLSimulator simulator = nullptr;
        require(iplSimulatorCreate(context_, &settings, &simulator));
        iplSimulatorSetScene(simulator, scene_);
        std::vector<IPLSource> sources(sourceCount);
        for (IPLSource& source : sources) {
            IPLSourceSettings wanted{flags};
            require(iplSourceCreate(simulator, &wanted, &source));
            iplSourceAdd(source, simulator);
        }
        iplSimulatorCommit(simulator);

        double total = 0;
        for (int run = 1; run <= runs; ++run) {
            const double time = walkSeconds * run / runs;
            IPLSimulationSharedInputs shared{};
            shared.listener = frameAt(walk_.listeners.front(), time);
            shared.numRays = rayCount;
            shared.numBounces = bounces;
            shared.duration = settings.maxDuration;
            shared.order = settings.maxOrder;
            shared.irradianceMinDistance = 1;
            iplSimulatorSetSharedInputs(simulator, flags, &shared);
            for (size_t i = 0; i < sources.size(); ++i) {
                IPLSimulationInputs inputs{};
                inputs.flags = flags;
                inputs.source = frameAt(walk_.sources[i], time);
                std::ranges::fill(inputs.reverbScale, 1.F);
                iplSourceSetInputs(sources[i], flags, &inputs);
            }
            const double start = processCpu();
            iplSimulatorRunReflections(simulator);
            total += processCpu() - start;
        }
        for (IPLSource& source : sources) {
            iplSourceRelease(&source);
        }
        iplSimulatorRelease(&simulator);
        return total / runs / sourceCount;
    }

    double routedShare() const {
        const auto routed = std::count_if(sources_.begin(), sources_.end(), [](IPLSource source) {
            IPLSimulationOutputs outputs{};
            iplSourceGetOutputs(source, IPL_SIMULATIONFLAGS_PATHING, &outputs);
            return outputs.pathing.shCoeffs[0] > 0;
        });
        return static_cast<double>(routed) / static_cast<double>(sources_.size());
    }

private:
    const earshot::scene::Scene& walk_;
    IPLContext context_ = nullptr;
    IPLEmbreeDevice embree_ = nullptr;
    IPLScene scene_ = nullptr;
    std::vector<IPLStaticMesh> meshes_;
    IPLProbeBatch probes_ = nullptr;
    IPLSimulator simulator_ = nullptr;
    std::vector<IPLSource> sources_;
};

IPLSimulationInputs direct(IPLOcclusionType type, int walls) {
    IPLSimulationInputs inputs{};
    inputs.flags = IPL_SIMULATIONFLAGS_DIRECT;
    inputs.directFlags = static_cast<IPLDirectSimulationFlags>(
        IPL_DIRECTSIMULATIONFLAGS_OCCLUSION | IPL_DIRECTSIMULATIONFLAGS_TRANSMISSION);
    inputs.occlusionType = type;
    inputs.occlusionRadius = 0.5F;
    inputs.numOcclusionSamples = occlusionSamples;
    inputs.numTransmissionRays = walls;
    return inputs;
}

} // namespace

SteamAudioCost measureSteamAudio(const Workload& workload) {
    const Soup doors = Game({workload.scene, {}}, {}).triangles();
    RawRays rays(workload.walls);
    SteamAudioCost cost;
    const double residentBefore = residentBytes();
    const double start = processCpu();
    Peer peer(workload.scene);
    peer.addMesh(workload.walls);
    cost.probes = peer.bake(workload.walls);
    cost.bake = processCpu() - start;
    peer.addSources();
    cost.residentGrowth = residentBytes() - residentBefore;
    cost.oneRay = peer.secondsPerSource(direct(IPL_OCCLUSIONTYPE_RAYCAST, 4), 60, rays);
    cost.volumetric = peer.secondsPerSource(direct(IPL_OCCLUSIONTYPE_VOLUMETRIC, 2), 60, rays);
    cost.pathing = peer.secondsPerSource(peer.pathing(), 60, rays);
    cost.routedShare = peer.routedShare();
    cost.reflections = peer.reflectionSeconds(4);
    cost.longReflections = peer.reflectionSeconds(16);
    peer.addMesh(doors);
    cost.pathingWithDoors = peer.secondsPerSource(peer.pathing(), 1, rays);
    cost.ray = rays.seconds();
    return cost;
}

} // namespace bench
