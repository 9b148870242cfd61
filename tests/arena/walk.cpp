#include "arena/walk.h"

#include <algorithm>
#include <stdexcept>

#include "job_queue.h"

namespace {

// Background work is done this seldom, so that it lags as on a game's threads, but alike in every
// run.
constexpr int framesPerJobs = 3;
constexpr int longestLoad = 60 * framesPerSecond;

EarshotPose poseAt(const Point& point) { return {{point.x, point.y, point.z}, {}}; }

const char* presetFor(const Bsp::Shader& shader) {
    const std::string name(shader.name.begin(), shader.name.end());
    for (const char* preset : {"wood", "glass", "brick"}) {
        if (name.find(preset) != std::string::npos) {
            return preset;
        }
    }
    return name.find("metal") != std::string::npos ? "steel" : "concrete_block";
}

class Playthrough {
public:
    Playthrough(const Bsp& map, const Mesh& mesh, Surfaces surfaces, const Plan& plan)
        : plan_(plan), level_(withBoxes(mesh, plan)) {
        const bool realistic = surfaces == Surfaces::drawn;
        std::vector<EarshotMaterial> materials;
        for (const Bsp::Shader& shader : map.shaders) {
            materials.push_back(realistic ? world_.addMaterial(presetFor(shader))
                                          : EarshotMaterial{});
        }
        addObject(mesh, materials);
        tally.triangles = std::ssize(mesh.triangles);

        earshot::MaterialDef muffling;
        std::ranges::fill(muffling.transmission_loss, muffledBoxLoss);
        for (const PlannedSource& planned : plan.sources) {
            const bool muffled = realistic && planned.place == Place::muffledBox;
            SourceChecks::Expected expected{{}, realistic};
            if (!planned.box.empty()) {
                addObject({planned.box, {}}, {muffled ? world_.add(muffling) : EarshotMaterial{}});
                expected.sealedGain = muffled ? std::pow(10.F, -muffledBoxLoss / 20) : 0;
            } else if (planned.place == Place::beyondAir && !realistic) {
                expected.sealedGain = 0;
            }
            checks_.emplace_back(sources_.size(), expected, level_, tally);
            earshot::SourceDef source;
            source.occlusion_mode = sources_.size() % 2 == 0 ? EARSHOT_OCCLUSION_MULTI_RAY
                                                             : EARSHOT_OCCLUSION_SINGLE_RAY;
            source.reflections = 1;
            sources_.push_back(world_.add(source));
        }
    }
    ~Playthrough() { jobs_.runJobs(); }

    // Stands at the start until all is mapped, and for a second more.
    void load() {
        int frame = -longestLoad;
        for (int left = framesPerSecond; left > 0; ++frame) {
            if (frame == 0) {
                throw std::runtime_error("the level is not mapped after a minute");
            }
            play(frame);
            left -= world_.progress().refinement < 1 ? 0 : 1;
        }
    }

    void play(int frame) {
        const int step = std::max(frame, 0);
        world_.setPose(listener_, poseAt(plan_.tour[step]));
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            world_.setPose(sources_[index], poseAt(plan_.positionOf(plan_.sources[index], step)));
        }
        world_.update(1.0 / framesPerSecond);
        if (++tally.frames % framesPerJobs == 0) {
            jobs_.runJobs();
        }
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const earshot::Result result = world_.result(listener_, sources_[index]);
            checks_[index].check(frame, result, world_.path(listener_, sources_[index]));
        }
        if (world_.status() != EARSHOT_OK) {
            throw std::runtime_error(earshot_last_error());
        }
    }

    Tally tally;

private:
    static std::vector<Triangle> withBoxes(const Mesh& mesh, const Plan& plan) {
        std::vector<Triangle> all = mesh.triangles;
        for (const PlannedSource& source : plan.sources) {
            all.insert(all.end(), source.box.begin(), source.box.end());
        }
        return all;
    }

    earshot::WorldDef worldDef() {
        earshot::WorldDef def;
        def.units_per_metre = unitsPerMetre;
        def.up_axis = EARSHOT_UP_Z;
        return jobs_.serving(def);
    }

    void addObject(const Mesh& mesh, const std::vector<EarshotMaterial>& materials) {
        earshot::MeshDef def;
        def.vertices = &mesh.triangles.at(0)[0].x;
        def.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size());
        def.vertex_count = 3 * def.triangle_count;
        def.flip_faces = 1;
        def.face_materials = mesh.shaders.empty() ? nullptr : mesh.shaders.data();
        def.materials = materials.data();
        def.material_count = static_cast<std::uint32_t>(materials.size());
        earshot::ObjectDef object;
        object.mesh = world_.add(def);
        world_.add(object);
    }

    const Plan& plan_;
    RayTest level_;
    JobQueue jobs_;
    earshot::World world_{worldDef()};
    EarshotListener listener_ = world_.addListener({});
    std::vector<EarshotSource> sources_;
    std::vector<SourceChecks> checks_;
};

} // namespace

Tally walk(const Bsp& map, const Mesh& mesh, Surfaces surfaces, const Plan& plan) {
    Playthrough playthrough(map, mesh, surfaces, plan);
    playthrough.load();
    for (int frame = 0; frame < plan.frames; ++frame) {
        playthrough.play(frame);
    }
    return playthrough.tally;
}
