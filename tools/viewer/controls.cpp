#include "viewer/controls.h"

#include "scene/timeline.h"
#include "viewer/edits.h"
#include "viewer/level_edits.h"

#include <glm/geometric.hpp>
#include <imgui.h>

#include <algorithm>

namespace earshot::viewer {
namespace {

constexpr Place upwards{0, 1, 0};

bool popupIsOpen() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }
bool keysAreTaken() { return ImGui::GetIO().WantTextInput || popupIsOpen(); }

} // namespace

void Controls::take(const SDL_Event& event) {
    const auto inView = [&] {
        return bench_.camera().viewport.contains(pointer_) && !popupIsOpen();
    };
    if (event.type == SDL_QUIT) {
        bench_.quit();
    } else if (event.type == SDL_MOUSEMOTION) {
        const Point now(event.motion.x, event.motion.y);
        move(now - std::exchange(pointer_, now));
        bench_.hovered = inView() && gesture_ == Gesture::None ? handleUnderPointer() : Handle{};
    } else if (event.type == SDL_MOUSEBUTTONDOWN) {
        pointer_ = {event.button.x, event.button.y};
        // A field that is being typed in must take its text before the selection changes.
        if (inView() && ImGui::GetIO().WantTextInput) {
            waitingButton_ = event.button.button;
        } else if (inView()) {
            press(event.button.button);
        }
    } else if (event.type == SDL_MOUSEBUTTONUP) {
        release(event.button.clicks == 2);
    } else if (event.type == SDL_MOUSEWHEEL && inView()) {
        scroll(event.wheel.y);
    } else if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        const SDL_Keysym& pressed = event.key.keysym;
        shift_ = (pressed.mod & KMOD_SHIFT) != 0;
        const bool control = (pressed.mod & (KMOD_CTRL | KMOD_GUI)) != 0;
        if (event.type == SDL_KEYUP) {
            steering_.erase(pressed.scancode);
        } else if (event.key.repeat == 0 && !keysAreTaken()) {
            if (!control) {
                steering_.insert(pressed.scancode);
            }
            key(pressed.sym, control, shift_);
        }
    }
}

void Controls::finishFrame() {
    if (const std::optional<Uint8> button = std::exchange(waitingButton_, std::nullopt)) {
        press(*button);
    }
}

Handle Controls::handleUnderPointer() const {
    Handle found;
    double nearest = 12; // pixels
    for (const Handle handle : handlesOf(bench_)) {
        const auto at = bench_.camera().project(placeOf(bench_, handle).value_or(Place(0)));
        // A probe has a smaller reach, so that a source under it can still be clicked at its rim.
        const double reach = handle.kind == Handle::Kind::Probe ? 7 : 12;
        if (at && glm::distance(*at, pointer_) <= std::min(nearest, reach)) {
            nearest = glm::distance(*at, pointer_);
            found = handle;
        }
    }
    return found;
}

void Controls::place() {
    const Camera& camera = bench_.camera();
    const Place fallback = camera.eye + camera.rayThrough(pointer_) * std::max(camera.reach, 3.0);
    const Tool tool = std::exchange(bench_.tool, Tool::Select);
    if (tool == Tool::PlaceProbe) {
        const Place source =
            placeOf(bench_, {Handle::Kind::Source, bench_.source}).value_or(fallback);
        const Place normal = std::abs(camera.pitch) > 0.3 ? upwards : camera.forward();
        addProbe(bench_, camera.meet(pointer_, source, normal).value_or(source));
        return;
    }
    // Off the level, it is as if there were a floor a metre under the listener.
    const Place ground = picture::placeOf(bench_.earPose().position) - upwards;
    const Hit under =
        hitAt(bench_, pointer_)
            .value_or(Hit{camera.meet(pointer_, ground, upwards).value_or(fallback), upwards});
    if (tool == Tool::PlaceDoor) {
        addDoor(bench_, under);
    } else if (tool == Tool::PlaceBox) {
        addBox(bench_, under);
    } else if (tool == Tool::PlaceAmbience) {
        addAmbience(bench_, under.place);
    } else {
        addSource(bench_, under.place + (under.normal.y > 0.7 ? upwards : under.normal * 0.2));
    }
}

void Controls::press(Uint8 button) {
    pressedAt_ = pointer_;
    bench_.hovered = {};
    clicking_ = button == SDL_BUTTON_LEFT;
    gesture_ = button == SDL_BUTTON_MIDDLE || shift_ ? Gesture::Slide : Gesture::Turn;
    if (!clicking_) {
        return;
    }
    placed_ = bench_.tool != Tool::Select;
    if (placed_) {
        place();
    } else if (const Handle handle = handleUnderPointer(); handle.kind != Handle::Kind::None) {
        select(bench_, handle);
    } else {
        return;
    }
    gesture_ = Gesture::Drag;
    dragged_ = placeOf(bench_, bench_.selected).value_or(Place(0));
}

void Controls::drag(Point by) {
    const Camera& camera = bench_.camera();
    const double scale = camera.metresPerPixel(glm::distance(camera.eye, dragged_));
    const Point from = camera.project(dragged_).value_or(pointer_);
    if (shift_) {
        dragged_.y -= by.y * scale;
    } else if (std::abs(camera.rayThrough(from).y) > 0.15) {
        dragged_ = camera.meet(from + by, dragged_, upwards).value_or(dragged_);
    } else { // seen edge on, a horizontal plane cannot be dragged along
        dragged_ += (camera.right() * by.x + glm::cross(camera.right(), upwards) * by.y) * scale;
    }
    bench_.playing = false;
    moveTo(bench_, bench_.selected, dragged_);
}

void Controls::move(Point by) {
    if (clicking_) {
        if (glm::distance(pointer_, pressedAt_) < 4) {
            return;
        }
        clicking_ = false;
        by = pointer_ - pressedAt_;
    }
    Camera& camera = bench_.camera();
    if (gesture_ == Gesture::Drag) {
        drag(by);
    } else if (gesture_ == Gesture::Slide) {
        const Place up = glm::cross(camera.right(), camera.forward());
        camera.eye += (up * by.y - camera.right() * by.x) *
                      camera.metresPerPixel(std::max(camera.reach, 4.0));
    } else if (gesture_ == Gesture::Turn && bench_.flying) {
        camera.turn(by * 0.004);
    } else if (gesture_ == Gesture::Turn) {
        camera.circle(by * 0.006);
    }
}

void Controls::release(bool twice) {
    const Gesture ended = std::exchange(gesture_, Gesture::None);
    if (!std::exchange(clicking_, false)) {
        return;
    }
    if (ended == Gesture::Turn) {
        const std::optional<Hit> under = hitAt(bench_, pointer_);
        under ? pick(bench_, *under) : select(bench_, {});
    }
    const Handle before = std::exchange(lastClicked_, placed_ ? Handle{} : bench_.selected);
    if (twice && before == lastClicked_ && before.kind == Handle::Kind::Object) {
        swingDoor(bench_, bench_.object);
    }
}

void Controls::scroll(int notches) {
    const double factor = std::pow(1.15, notches);
    if (bench_.flying) {
        bench_.speed = std::clamp(bench_.speed * factor, 0.25, 200.0);
        return;
    }
    Camera& camera = bench_.watcher;
    const Place centre = camera.target();
    camera.reach = std::clamp(camera.reach / factor, 0.5, 2e4);
    camera.lookAt(centre);
}

void Controls::key(SDL_Keycode code, bool control, bool shift) {
    if (control) {
        if (code == SDLK_s && shift) {
            bench_.ask(Question::SaveAs);
        } else if (code == SDLK_s) {
            bench_.save();
        } else if (code == SDLK_z && !shift) {
            bench_.document.undo();
        } else if (code == SDLK_z || code == SDLK_y) {
            bench_.document.redo();
        } else if (code == SDLK_q) {
            bench_.quit();
        }
        return;
    }
    switch (code) {
    case SDLK_SPACE:
        bench_.playing = !bench_.playing;
        break;
    case SDLK_v:
        bench_.setFlying(!bench_.flying);
        break;
    case SDLK_c:
        bench_.cutting = !bench_.cutting;
        break;
    case SDLK_m:
        bench_.mix.muted = !bench_.mix.muted;
        break;
    case SDLK_l:
        bench_.coloring = (bench_.coloring + 1) % coloringCount;
        break;
    case SDLK_F5:
        bench_.document.reload();
        break;
    case SDLK_ESCAPE:
        if (std::exchange(bench_.tool, Tool::Select) == Tool::Select) {
            select(bench_, {});
        }
        break;
    case SDLK_f:
        bench_.setFlying(false);
        bench_.watcher.lookAt(
            bench_.picked ? bench_.picked->place
                          : placeOf(bench_, bench_.selected).value_or(bench_.watcher.target()));
        break;
    case SDLK_HOME:
        bench_.setFlying(false);
        bench_.frameAll();
        break;
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        bench_.cutting = true;
        bench_.cutFollows = false;
        bench_.cutHeight += code == SDLK_PAGEUP ? 0.5 : -0.5;
        break;
    default:
        editKey(code, shift);
    }
}

void Controls::editKey(SDL_Keycode code, bool shift) {
    const auto placer = std::ranges::find(placers, code, &Placer::key);
    const bool onObject = bench_.selected.kind == Handle::Kind::Object;
    if (code == SDLK_o && shift) {
        makeDoorOfPickedNodes(bench_);
    } else if (placer != placers.end()) {
        bench_.tool = placer->tool;
    } else if (code == SDLK_x) {
        leaveOutPickedNodes(bench_);
    } else if (code == SDLK_DELETE || code == SDLK_BACKSPACE) {
        // Only what has a marker, so that a click on a wall cannot lead to deleting the level.
        if (std::ranges::count(handlesOf(bench_), bench_.selected) > 0) {
            erase(bench_, bench_.selected);
        }
    } else if (code == SDLK_t && onObject) {
        swingDoor(bench_, bench_.object);
    } else if (code == SDLK_r) {
        switchReflections(bench_, shift);
    } else if (code == SDLK_g && onObject) {
        bench_.ask(Question::Material);
    } else if (code == SDLK_g) {
        bench_.say("Click a surface first");
    } else if (code == SDLK_u) {
        bench_.ask(Question::Sound);
    }
}

void Controls::steer(double seconds) {
    if (keysAreTaken() || (SDL_GetModState() & (KMOD_CTRL | KMOD_GUI)) != 0) {
        return;
    }
    const auto axis = [&](SDL_Scancode more, SDL_Scancode less) {
        return static_cast<double>(steering_.count(more)) -
               static_cast<double>(steering_.count(less));
    };
    Camera& camera = bench_.camera();
    const Place ahead = bench_.flying ? camera.forward() : glm::cross(upwards, camera.right());
    const double speed = (bench_.flying ? bench_.speed : camera.reach * 0.7) * (shift_ ? 3 : 1);
    camera.eye += (ahead * axis(SDL_SCANCODE_W, SDL_SCANCODE_S) +
                   camera.right() * axis(SDL_SCANCODE_D, SDL_SCANCODE_A) +
                   upwards * axis(SDL_SCANCODE_E, SDL_SCANCODE_Q)) *
                  (speed * seconds);
}

} // namespace earshot::viewer
