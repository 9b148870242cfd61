#include "viewer/level_view.h"

#include "viewer/level_edits.h"
#include "viewer/widgets.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace earshot::viewer {
namespace {

// `place` is relative to the eye, along the world's axes.
constexpr const char* vertexShader = R"(#version 120
uniform mat4 model;
varying vec3 place;
void main() {
    place = (model * gl_Vertex).xyz;
    gl_Position = gl_ModelViewProjectionMatrix * vec4(place, 1.0);
})";

// Floors are dark and carry a metre grid, so that walls and the debug lines stand out.
constexpr const char* fragmentShader = R"(#version 120
uniform vec4 color;
uniform float hatch;
uniform float shading; // less than 1 where colours must match their legend
uniform vec3 gridOffset;
uniform vec3 limits; // the cut's height, the listener's, and the distance of the haze
varying vec3 place;
void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    vec2 grid = place.xz + gridOffset.xz;
    vec2 blur = fwidth(grid) + 1e-6;
    if (place.y > limits.x) discard;
    vec2 away = abs(fract(grid + 0.5) - 0.5) / blur;
    float level = smoothstep(0.7, 0.95, normal.y);
    float line = level * max(0.0, 1.0 - min(away.x, away.y)) * max(0.0, 1.0 - 6.0 * max(blur.x, blur.y));
    float light = 0.72 + 0.26 * dot(normal, vec3(0.75, 0.0, 0.5)) - 0.3 * level + 0.08 * line;
    float rise = place.y - limits.y;
    light *= 1.0 + 0.5 * rise / (abs(rise) + 4.0);
    vec3 lit = color.rgb * mix(1.0, light * (gl_FrontFacing ? 1.0 : 0.75), shading);
    lit += hatch * step(mod(gl_FragCoord.x + gl_FragCoord.y, 14.0), 2.5);
    float haze = 1.0 - exp(-length(place) / limits.z);
    gl_FragColor = vec4(mix(lit, vec3(0.055, 0.062, 0.086), haze), color.a);
})";

// For each way of colouring. Loss is read by brightness, which shading would falsify.
constexpr std::array<float, coloringCount> shadings{1, 0.6F, 0.25F};

void attachShader(GLuint program, GLenum kind, const char* code) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &code, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

glm::vec4 tintOf(const Workbench& bench, const picture::Solid& solid, const Finish& finish,
                 uint32_t slot, bool passable) {
    const float alpha =
        passable ? 0.8F - 0.65F * (solid.def.door != 0 ? solid.def.openness : 0) : 1;
    if (bench.coloring != plainColors) {
        const picture::Color color =
            bench.coloring == colorByLoss ? lossColor(finish.loss) : materialColor(finish.name);
        return {glm::vec3(color.r, color.g, color.b) / 255.F, alpha};
    }
    if (passable) {
        return {0.42F, 0.68F, 1.2F, alpha};
    }
    // Each material has a faint tint of its own.
    const glm::vec3 phase = glm::vec3(4.2F, 0, 2.1F) + 2.4F * static_cast<float>(slot);
    return {glm::vec3(0.68F, 0.71F, 0.78F) + 0.015F * glm::sin(phase), 1};
}

void useCamera(const Camera& camera) {
    const ImGuiIO& io = ImGui::GetIO();
    const double scale = io.DisplayFramebufferScale.x;
    const glm::ivec4 box(glm::dvec4(camera.viewport.min.x, io.DisplaySize.y - camera.viewport.max.y,
                                    camera.viewport.size()) *
                         scale);
    glViewport(box.x, box.y, box.z, box.w);
    glMatrixMode(GL_PROJECTION);
    const glm::dmat4 projection = camera.projection(), view(glm::dmat3(camera.view()));
    glLoadMatrixd(&projection[0][0]);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixd(&view[0][0]);
}

} // namespace

LevelView::LevelView() : program_(glCreateProgram()) {
    attachShader(program_, GL_VERTEX_SHADER, vertexShader);
    attachShader(program_, GL_FRAGMENT_SHADER, fragmentShader);
    glLinkProgram(program_);
    GLint linked = 0;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        throw scene::Error("the viewer needs OpenGL 2.1, whose shaders this driver cannot build");
    }
}

const LevelView::Buffer& LevelView::bufferOf(const picture::Solid& solid) {
    Buffer& buffer = buffers_[solid.def.mesh.id];
    buffer.used = true;
    if (buffer.name != 0) {
        return buffer;
    }
    std::map<uint32_t, std::vector<float>> bySlot;
    for (uint32_t face = 0; face < solid.mesh.triangle_count; ++face) {
        std::vector<float>& numbers = bySlot[solid.slotOf(face)];
        for (uint32_t corner = 0; corner < 3; ++corner) {
            const float* at = solid.corner(face, corner);
            numbers.insert(numbers.end(), at, at + 3);
        }
    }
    std::vector<float> all;
    for (const auto& [slot, numbers] : bySlot) {
        buffer.runs.push_back(
            {slot, static_cast<GLint>(all.size() / 3), static_cast<GLsizei>(numbers.size() / 3)});
        all.insert(all.end(), numbers.begin(), numbers.end());
    }
    glGenBuffers(1, &buffer.name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(all.size() * sizeof(float)), all.data(),
                 GL_STATIC_DRAW);
    return buffer;
}

void LevelView::drawSolid(const Workbench& bench, const picture::Solid& solid, bool passable,
                          std::optional<uint32_t> marked) {
    const Buffer& buffer = bufferOf(solid);
    glm::dmat4 matrix = picture::matrixOf(solid.def.pose, solid.def.scale);
    matrix[3] -= glm::dvec4(bench.camera().eye, 0);
    const glm::mat4 model(matrix);
    glUniformMatrix4fv(glGetUniformLocation(program_, "model"), 1, GL_FALSE, &model[0][0]);
    glFrontFace(glm::determinant(matrix) < 0 ? GL_CW : GL_CCW);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    glVertexPointer(3, GL_FLOAT, 0, nullptr);
    for (const Run& run : buffer.runs) {
        if (solid.def.enabled != 0 && solid.passable(run.slot) == passable) {
            const Finish finish =
                bench.coloring == plainColors ? Finish{} : finishOf(bench, solid, run.slot);
            shown_[finish.name] += static_cast<size_t>(run.count / 3);
            const glm::vec4 color = tintOf(bench, solid, finish, run.slot, passable);
            glUniform1f(glGetUniformLocation(program_, "hatch"), marked == run.slot ? 0.07F : 0);
            glUniform4fv(glGetUniformLocation(program_, "color"), 1, &color[0]);
            glDrawArrays(GL_TRIANGLES, run.first, run.count);
        }
    }
}

void LevelView::drawOutline(const Workbench& bench, const picture::Solid& solid, Outline& outline) {
    if (solid.def.enabled == 0) {
        return;
    }
    const glm::dmat4 matrix = picture::matrixOf(solid.def.pose, solid.def.scale);
    const std::array<uint64_t, 3> makeUp{solid.def.mesh.id, solid.def.material.id,
                                         static_cast<uint64_t>(solid.def.door)};
    if (outline.matrix != matrix || outline.makeUp != makeUp || outline.height != bench.cutHeight ||
        outline.revision != bench.document.revision()) {
        outline = {matrix, bench.cutHeight, bench.document.revision(), makeUp, {}};
        picture::addSection(solid, bench.cutHeight, outline.walls);
    }
    for (const picture::Wall& wall : outline.walls) {
        wall.passable ? glColor3ub(110, 175, 255) : glColor3ub(225, 229, 238);
        for (const Place end : {wall.from - bench.camera().eye, wall.to - bench.camera().eye}) {
            glVertex3d(end.x, end.y, end.z);
        }
    }
}

void LevelView::drawLegend(const Workbench& bench) const {
    constexpr size_t mostMaterials = 12;
    std::vector<std::pair<std::string, picture::Color>> keys;
    if (bench.coloring == colorByLoss) {
        for (int loss = 0; loss <= mostColoredLoss; loss += 10) {
            keys.emplace_back(lossText(loss) + (loss == mostColoredLoss ? " or more" : ""),
                              lossColor(loss));
        }
        keys.emplace_back(lossText(INFINITY), lossColor(INFINITY));
    } else if (bench.coloring == colorByMaterial) {
        std::vector<std::pair<std::string, size_t>> used(shown_.begin(), shown_.end());
        std::ranges::stable_sort(used, std::greater(),
                                 [](const auto& each) { return each.second; });
        for (const auto& [name, triangles] : used) {
            keys.emplace_back(name.empty() ? "none: opaque" : name, materialColor(name));
        }
        if (keys.size() > mostMaterials) {
            keys.resize(mostMaterials - 1);
            keys.emplace_back(fmt::format("and {} more", used.size() - keys.size()),
                              picture::Color{});
        }
    }
    legend(bench.camera().viewport.min + 8.0, keys);
}

void LevelView::draw(const Workbench& bench) {
    const Camera& camera = bench.camera();
    glClearColor(0.055F, 0.062F, 0.086F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    useCamera(camera);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    std::vector<picture::Solid> solids;
    for (const EarshotObject object : bench.document.player().objects()) {
        solids.emplace_back(bench.world(), object);
    }
    glUseProgram(program_);
    const glm::vec3 gridOffset(glm::fract(camera.eye));
    const glm::vec3 limits(bench.cut().value_or(1e30) - camera.eye.y,
                           bench.earPose().position.y - camera.eye.y, 80 + 8 * camera.reach);
    glUniform3fv(glGetUniformLocation(program_, "gridOffset"), 1, &gridOffset[0]);
    glUniform3fv(glGetUniformLocation(program_, "limits"), 1, &limits[0]);
    glUniform1f(glGetUniformLocation(program_, "shading"),
                shadings.at(static_cast<size_t>(bench.coloring)));
    glEnableClientState(GL_VERTEX_ARRAY);
    shown_.clear();
    const std::optional<uint32_t> marked = pickedSlot(bench);
    for (const bool passable : {false, true}) {
        glDepthMask(passable ? GL_FALSE : GL_TRUE);
        for (size_t index = 0; index < solids.size(); ++index) {
            drawSolid(bench, solids[index], passable,
                      index == bench.object ? marked : std::nullopt);
        }
    }
    glDepthMask(GL_TRUE);
    glDisableClientState(GL_VERTEX_ARRAY);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glUseProgram(0);

    outlines_.resize(solids.size());
    glLineWidth(1.6F);
    glDepthMask(GL_FALSE); // or the smooth edge of one line would hide the next
    glBegin(GL_LINES);
    for (size_t index = 0; bench.cutting && index < solids.size(); ++index) {
        drawOutline(bench, solids[index], outlines_[index]);
    }
    glEnd();
    glDepthMask(GL_TRUE);

    drawLegend(bench);

    for (auto entry = buffers_.begin(); entry != buffers_.end();) {
        if (std::exchange(entry->second.used, false)) {
            ++entry;
        } else {
            glDeleteBuffers(1, &entry->second.name);
            entry = buffers_.erase(entry);
        }
    }
}

} // namespace earshot::viewer
