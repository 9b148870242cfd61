#include "viewer/window.h"

#include "picture/font.h"
#include "scene/error.h"

#include <SDL_opengl.h>
#include <imgui.h>
#include <imgui_impl_opengl2.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

namespace earshot::viewer {
namespace {

void startVideo() {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // With no display, SDL falls back on a driver whose windows nobody can see.
    const std::string_view driver =
        SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "";
    if (driver.empty() || driver == "offscreen" || driver == "dummy" || driver == "evdev") {
        throw scene::Error("there is no display to open a window on; `earshot map` needs none");
    }
}

void loadFont() {
    // Latin, Greek and Cyrillic.
    static constexpr std::array<ImWchar, 5> letters{0x20, 0x24F, 0x370, 0x4FF, 0};
    const std::string& file = picture::fontFile();
    if (!file.empty()) {
        ImFontConfig config;
        config.FontDataOwnedByAtlas = false;
        ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()),
                                                   static_cast<int>(file.size()), 14, &config,
                                                   letters.data());
    }
}

void setStyle() {
    ImGui::StyleColorsDark();
    ImGuiStyle& style = ImGui::GetStyle();
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 3;
    style.WindowBorderSize = 0;
    style.WindowPadding = {10, 8};
    style.FramePadding = {6, 4};
    style.ItemSpacing = {8, 5};
    const auto paint = [&](ImColor color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = color;
        }
    };
    paint({24, 27, 36}, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint({41, 46, 60}, {ImGuiCol_FrameBg, ImGuiCol_Tab, ImGuiCol_Separator});
    paint({52, 60, 80}, {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered});
    paint({58, 98, 150}, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered,
                          ImGuiCol_TabActive, ImGuiCol_FrameBgActive, ImGuiCol_PlotHistogram});
    paint({90, 190, 255}, {ImGuiCol_CheckMark});
    paint({96, 176, 250}, {ImGuiCol_NavHighlight});
    paint({52, 60, 80}, {ImGuiCol_TitleBgActive});
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.25F};
    paint({66, 120, 185}, {ImGuiCol_SliderGrab});
    paint({232, 235, 242}, {ImGuiCol_Text});
    paint({150, 157, 173}, {ImGuiCol_TextDisabled});
}

} // namespace

bool Window::open(int width, int height, int samples) {
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0 ? 1 : 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    window_.reset(SDL_CreateWindow("Earshot", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                   height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE));
    context_ = window_ ? SDL_GL_CreateContext(window_.get()) : nullptr;
    return context_ != nullptr;
}

Window::Window(int width, int height) {
    startVideo();
    if (!open(width, height, 4) && !open(width, height, 0)) {
        throw scene::Error(std::string("cannot open a window with OpenGL: ") + SDL_GetError());
    }
    SDL_SetWindowMinimumSize(window_.get(), 800, 480);
    SDL_GL_SetSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    loadFont();
    setStyle();
    ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_);
    ImGui_ImplOpenGL2_Init();
}

Window::~Window() {
    ImGui_ImplOpenGL2_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_GL_DeleteContext(context_);
    window_.reset();
    SDL_Quit();
}

void Window::setTitle(const std::string& title) {
    if (title != title_) {
        title_ = title;
        SDL_SetWindowTitle(window_.get(), title.c_str());
    }
}

bool Window::poll(SDL_Event& event, bool keysWait) {
    SDL_PumpEvents();
    if (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) < 1 ||
        (keysWait && event.type == SDL_KEYDOWN)) {
        return false;
    }
    SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
    ImGui_ImplSDL2_ProcessEvent(&event);
#if IMGUI_VERSION_NUM < 18700
    // Its back end takes the modifiers as they are now, so a slow frame would lose Ctrl+V.
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        ImGui::GetIO().KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
        ImGui::GetIO().KeyShift = (event.key.keysym.mod & KMOD_SHIFT) != 0;
    }
#endif
    return true;
}

void Window::beginFrame() {
    ImGui_ImplOpenGL2_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void Window::drawPanels() {
    ImGui::Render();
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
}

picture::Bitmap Window::capture() const {
    picture::Bitmap bitmap;
    SDL_GL_GetDrawableSize(window_.get(), &bitmap.width, &bitmap.height);
    bitmap.pixels.resize(static_cast<size_t>(bitmap.width) * bitmap.height);
    for (int row = 0; row < bitmap.height; ++row) {
        glReadPixels(0, bitmap.height - 1 - row, bitmap.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &bitmap.pixels[row * bitmap.width]);
    }
    return bitmap;
}

void Window::show() { SDL_GL_SwapWindow(window_.get()); }

} // namespace earshot::viewer
