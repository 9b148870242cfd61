#include "viewer/overlay.h"

#include "picture/quantity.h"
#include "scene/timeline.h"
#include "viewer/edits.h"
#include "viewer/level_edits.h"
#include "viewer/widgets.h"

#include <SDL_opengl.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <span>

namespace earshot::viewer {
namespace {

constexpr uint32_t sharedKinds = EARSHOT_DRAW_AREAS | EARSHOT_DRAW_AIR | EARSHOT_DRAW_ZONES;
constexpr picture::Color listenerColor{120, 255, 190, 255};
constexpr picture::Color objectColor{200, 160, 255, 255};
constexpr size_t loudestNamed = 4;

class Overlay {
public:
    explicit Overlay(const Workbench& bench) : bench_(bench), camera_(bench.camera()) {}

    void draw() {
        const std::vector<EarshotSource>& sources = bench_.document.player().sources();
        std::vector<Handle> handles = handlesOf(bench_);
        // The other sources' markers go underneath.
        std::stable_partition(handles.begin(), handles.end(),
                              [&](Handle each) { return isOtherSource(each); });
        const uint32_t flags = bench_.drawFlags;
        if (bench_.source < sources.size()) {
            const bool ambience = bench_.scene().sources[bench_.source].area.has_value();
            gather((flags & ~sharedKinds) | (ambience ? uint32_t{EARSHOT_DRAW_AREAS} : 0),
                   sources[bench_.source], 1);
        }
        gather(flags & sharedKinds, {}, 1);
        const uint32_t lines = EARSHOT_DRAW_ROUTES | EARSHOT_DRAW_APPARENT |
                               EARSHOT_DRAW_DISTANCES | EARSHOT_DRAW_RAYS | EARSHOT_DRAW_ECHOES;
        for (const Handle handle : handles) {
            if (bench_.drawAll && isOtherSource(handle)) {
                gather(flags & lines, sources[handle.index], 0.3);
            }
        }
        addListenerLines();
        outlinePickedNode();
        drawLines();
        canvas_.PushClipRect(imVec(camera_.viewport.min), imVec(camera_.viewport.max));
        for (const Handle handle : handles) {
            drawMarker(handle);
        }
        markPick();
        nameOtherSources(handles);
        for (const Label& label : labels_) {
            drawLabel(label);
        }
        canvas_.PopClipRect();
    }

private:
    struct Vertex {
        glm::vec3 place;
        picture::Color color;
    };
    struct Label {
        Place place;
        std::string text;
        picture::Color color;
    };

    void addLine(Place from, Place to, picture::Color color, double strength, bool bold = false) {
        color.a = static_cast<uint8_t>(color.a * strength);
        std::vector<Vertex>& lines = bold ? bold_ : thin_;
        lines.push_back({from - camera_.eye, color});
        lines.push_back({to - camera_.eye, color});
    }

    void addBox(const EarshotDebugBox& box, double strength) {
        const auto corner = [&](int bits) {
            return Place((bits & 1) != 0 ? box.max.x : box.min.x,
                         (bits & 2) != 0 ? box.max.y : box.min.y,
                         (bits & 4) != 0 ? box.max.z : box.min.z);
        };
        for (int bits = 0; bits < 8; ++bits) {
            for (const int axis : {1, 2, 4}) {
                if ((bits & axis) == 0) {
                    addLine(corner(bits), corner(bits | axis), box.color, strength);
                }
            }
        }
    }

    // A line that ends in the eye would be a point, so in flight it ends a little lower.
    Place shown(EarshotVec3 end) const {
        const Place place = picture::placeOf(end);
        const bool inEye = bench_.flying && glm::distance(place, camera_.eye) < 0.01;
        return inEye ? place - Place(0, 0.3, 0) : place;
    }

    void gather(uint32_t flags, EarshotSource only, double strength) {
        DebugDef what;
        what.flags = flags;
        what.listener = bench_.document.player().listeners()[0];
        what.source = only;
        what.range = 1e6;
        DebugDrawing drawing;
        scene::check(earshot_debug_draw(bench_.world(), &what, &drawing));
        for (const EarshotDebugLine& line : std::span(drawing.lines, drawing.line_count)) {
            const bool faintRay = strength < 1 && line.kind == EARSHOT_DRAW_RAYS;
            addLine(shown(line.from), shown(line.to), line.color,
                    faintRay ? strength / 2 : strength, line.kind == EARSHOT_DRAW_ROUTES);
        }
        for (const EarshotDebugBox& box : std::span(drawing.boxes, drawing.box_count)) {
            if (box.kind != EARSHOT_DRAW_SOURCES) { // they have markers
                addBox(box, strength);
            }
        }
        for (const EarshotDebugLabel& label : std::span(drawing.labels, drawing.label_count)) {
            if (strength == 1 && label.kind != EARSHOT_DRAW_SOURCES) { // the meters say that
                labels_.push_back({picture::placeOf(label.position), label.text, label.color});
            }
        }
    }

    bool isOtherSource(Handle handle) const {
        return handle.kind == Handle::Kind::Source && handle.index != bench_.source &&
               handle.index < bench_.results.size();
    }

    // A name on each of dozens of sources would hide the level, so the loudest in view have one.
    void nameOtherSources(const std::vector<Handle>& handles) {
        std::vector<std::pair<double, Label>> named;
        for (const Handle handle : handles) {
            const Place place = placeOf(bench_, handle).value_or(Place(0));
            const std::optional<Point> at = camera_.project(place);
            if (!isOtherSource(handle) || !at || !camera_.viewport.contains(*at)) {
                continue;
            }
            const std::string& name = bench_.scene().sources[handle.index].name;
            const double level = picture::levelOf(bench_.results[handle.index].dry);
            if (handle == bench_.hovered) {
                labels_.insert(labels_.begin(),
                               {place, name + ": " + levelText(level), picture::ink});
            } else if ((bench_.drawFlags & EARSHOT_DRAW_SOURCES) != 0) {
                named.push_back({level, {place, name, picture::faintInk}});
            }
        }
        std::ranges::stable_sort(named, std::greater(),
                                 [](const auto& each) { return each.first; });
        const size_t most = bench_.labelling == labelAll       ? named.size()
                            : bench_.labelling == labelLoudest ? loudestNamed
                                                               : 0;
        for (size_t index = 0; index < std::min(most, named.size()); ++index) {
            labels_.push_back(named[index].second);
        }
    }

    void outlinePickedNode() {
        for (size_t at = 0; pickedSlot(bench_) && at < bench_.picked->nodes.size(); ++at) {
            if (const Pick::Node& node = bench_.picked->nodes[at];
                node.name == bench_.picked->pattern) {
                addBox({picture::vec3Of(node.low), picture::vec3Of(node.high), objectColor, 0}, 1);
            }
        }
    }

    void markPick() {
        const std::optional<uint32_t> slot = pickedSlot(bench_);
        if (!slot) {
            return;
        }
        const picture::Solid solid(bench_.world(),
                                   bench_.document.player().objects()[bench_.object]);
        const Finish finish = finishOf(bench_, solid, *slot);
        const Place place = bench_.picked->place;
        labels_.insert(labels_.begin(), {place,
                                         (finish.name.empty() ? "no material" : finish.name) +
                                             ", " + lossText(finish.loss),
                                         picture::ink});
        if (const std::optional<Point> at = camera_.project(place)) {
            canvas_.AddCircle(imVec(*at), 4, IM_COL32_WHITE, 0, 1.5F);
        }
    }

    // Draws the listener's path through the scene, and the direction that it faces.
    void addListenerLines() {
        if (bench_.flying || bench_.listener >= bench_.scene().listeners.size()) {
            return;
        }
        std::optional<Place> last;
        for (const scene::Keyframe& key : bench_.scene().listeners[bench_.listener].keyframes) {
            if (key.position) {
                const Place next = picture::placeOf(*key.position);
                addLine(key.teleport ? next : last.value_or(next), next, listenerColor, 0.25);
                last = next;
            }
        }
        const glm::dmat4 ear = picture::matrixOf(bench_.earPose());
        const Place at = ear[3], right = ear[0], behind = ear[2];
        const double size = 13 * camera_.metresPerPixel(glm::distance(at, camera_.eye));
        for (const double side : {-0.7, 0.7}) {
            addLine(at + (right * side - behind * 0.8) * size, at - behind * (1.7 * size),
                    listenerColor, 1, true);
        }
    }

    // Draws every line twice: faintly where the level hides it, and normally elsewhere.
    void drawLines() const {
        glDepthMask(GL_FALSE);
        for (const bool hidden : {true, false}) {
            glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
            for (const std::vector<Vertex>* lines : {&thin_, &bold_}) {
                glLineWidth(lines == &bold_ ? 3 : 1.3F);
                glBegin(GL_LINES);
                for (const auto& [place, color] : *lines) {
                    glColor4ub(color.r, color.g, color.b,
                               static_cast<GLubyte>(hidden ? color.a * 2 / 5 : color.a));
                    glVertex3f(place.x, place.y, place.z);
                }
                glEnd();
            }
        }
        glDisable(GL_LINE_SMOOTH);
        glDepthFunc(GL_LESS);
        glDepthMask(GL_TRUE);
    }

    void drawMarker(Handle handle) {
        const Place place = placeOf(bench_, handle).value_or(Place(0));
        const std::optional<Point> at = camera_.project(place);
        if (!at) {
            return;
        }
        const bool probe = handle.kind == Handle::Kind::Probe;
        picture::Color color = handle.index == bench_.source ? accent : picture::ink;
        if (handle.kind == Handle::Kind::Listener) {
            color = handle.index == bench_.listener ? listenerColor : picture::faintInk;
            labels_.push_back({place, bench_.scene().listeners[handle.index].name, color});
        } else if (handle.kind == Handle::Kind::Object) {
            color = objectColor;
            if (handle == bench_.hovered) {
                labels_.push_back({place, objectName(bench_.scene(), handle.index), color});
            }
        } else if (probe) {
            const float value = probeValue(bench_, handle.probe);
            color = blockageColor(value);
            labels_.insert(labels_.begin(), {place, fmt::format("{:.2f}", value), color});
        } else if (handle.index == bench_.source &&
                   (bench_.drawFlags & EARSHOT_DRAW_SOURCES) != 0) {
            labels_.insert(labels_.begin(),
                           {place, bench_.scene().sources[handle.index].name, color});
        }
        const bool idle = handle.kind == Handle::Kind::Object && handle != bench_.selected;
        const float radius = probe || idle || isOtherSource(handle) ? 4.5F : 7;
        canvas_.AddCircleFilled(imVec(*at), radius + 2, imColor(picture::paper));
        canvas_.AddCircleFilled(imVec(*at), radius, imColor(color));
        if (handle.kind == Handle::Kind::Source &&
            !scene::playingAt(bench_.scene().sources[handle.index], bench_.time)) {
            canvas_.AddCircleFilled(imVec(*at), radius - 2, imColor(picture::paper));
        }
        if (handle == bench_.selected) {
            canvas_.AddCircle(imVec(*at), radius + 4.5F, IM_COL32_WHITE, 0, 1.5F);
        }
        taken_.push_back({*at - double{radius}, *at + double{radius}});
    }

    void drawLabel(const Label& label) {
        const std::optional<Point> at = camera_.project(label.place);
        if (!at || label.text.empty() || !camera_.viewport.contains(*at)) {
            return;
        }
        const ImVec2 size = ImGui::CalcTextSize(label.text.c_str());
        const Point half(size.x / 2 + 5, size.y / 2 + 2);
        const double middle = std::max(camera_.viewport.min.x + half.x,
                                       std::min(at->x, camera_.viewport.max.x - half.x));
        for (const double rise : {-23, 23, -42}) {
            const Point centre = glm::round(Point(middle, at->y + rise));
            const picture::Rect plate{centre - half, centre + half};
            if (std::ranges::none_of(taken_,
                                     [&](const auto& other) { return plate.overlaps(other); })) {
                taken_.push_back(plate);
                canvas_.AddRectFilled(imVec(plate.min), imVec(plate.max), IM_COL32(14, 16, 22, 205),
                                      3);
                canvas_.AddText(imVec(plate.min + Point(5, 2)),
                                imColor({label.color.r, label.color.g, label.color.b, 255}),
                                label.text.c_str());
                return;
            }
        }
    }

    const Workbench& bench_;
    const Camera& camera_;
    ImDrawList& canvas_ = *ImGui::GetBackgroundDrawList();
    std::vector<Vertex> thin_, bold_;
    std::vector<Label> labels_; // the most wanted first
    std::vector<picture::Rect> taken_;
};

} // namespace

void drawOverlay(const Workbench& bench) { Overlay(bench).draw(); }

} // namespace earshot::viewer
