#pragma once

#include "picture/figure.h"

#include <SDL.h>

#include <memory>

namespace earshot::viewer {

// A window with OpenGL and Dear ImGui in it. Throws scene::Error if there can be none.
class Window {
public:
    Window(int width, int height);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    void setTitle(const std::string& title);
    // The next event, which Dear ImGui has seen too. With `keysWait`, a key's press stays queued,
    // and so does all that follows it.
    static bool poll(SDL_Event& event, bool keysWait);

    static void beginFrame();
    static void drawPanels();
    // What has been drawn and not yet shown.
    picture::Bitmap capture() const;
    void show();

private:
    bool open(int width, int height, int samples);

    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
    SDL_GLContext context_ = nullptr;
    std::string title_;
};

} // namespace earshot::viewer
