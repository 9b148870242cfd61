// A renderer with its audio thread, whose voices come and go as they are given results.
#pragma once

#include <array>
#include <atomic>
#include <span>
#include <thread>

#include <earshot/render.h>

class Speakers {
public:
    Speakers();
    ~Speakers();
    Speakers(const Speakers&) = delete;
    Speakers& operator=(const Speakers&) = delete;

    void play(std::span<const EarshotResult> results);

private:
    void render();

    static constexpr std::size_t voiceCount = 12;
    EarshotRenderer* renderer_ = nullptr;
    std::array<std::atomic<std::uint64_t>, voiceCount> voices_{};
    std::atomic<bool> stopping_{false};
    std::thread thread_;
};
