#pragma once

#include "viewer/workbench.h"

#include <SDL_opengl.h>

namespace earshot::viewer {

// Draws the level's objects, cut away above a height. Its buffers are freed with the OpenGL
// context.
class LevelView {
public:
    // Throws scene::Error.
    LevelView();

    // Clears the window first, and leaves OpenGL set to the camera, with its eye as the origin.
    void draw(const Workbench& bench);

private:
    struct Run {
        uint32_t slot;
        GLint first;
        GLsizei count;
    };
    struct Buffer {
        GLuint name = 0;
        std::vector<Run> runs;
        bool used = false;
    };
    // Where the cut last met an object.
    struct Outline {
        glm::dmat4 matrix{0};
        double height = 0;
        uint64_t revision = 0;
        std::array<uint64_t, 3> makeUp{}; // its mesh, material and door, which a recording changes
        std::vector<picture::Wall> walls;
    };

    const Buffer& bufferOf(const picture::Solid& solid);
    // Draws either its passable faces or the others. Faces of the `marked` material slot are
    // hatched.
    void drawSolid(const Workbench& bench, const picture::Solid& solid, bool passable,
                   std::optional<uint32_t> marked);
    void drawLegend(const Workbench& bench) const;
    void drawOutline(const Workbench& bench, const picture::Solid& solid, Outline& outline);

    GLuint program_;
    std::map<uint64_t, Buffer> buffers_;  // by mesh
    std::vector<Outline> outlines_;       // by object
    std::map<std::string, size_t> shown_; // this frame's triangles, by material
};

} // namespace earshot::viewer
