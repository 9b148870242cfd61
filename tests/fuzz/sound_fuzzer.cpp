// Sound files, and the SOFA files of measured heads.
//
// The smallest real SOFA file is too large to fuzz, and its HDF5 is parsed by libmysofa. So the
// linker replaces that parser with one that takes the arrays straight from the input. What is
// tested is our own check of the header, and all that we do with whatever libmysofa returns.
#include "audio/renderers.h"
#include "audio/sounds.h"
#include "fuzz/checks.h"
#include "scene/files.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <mysofa.h>

namespace earshot::fuzz {
namespace {

bool allFinite(std::span<const float> samples) {
    return std::ranges::all_of(samples, [](float value) { return std::isfinite(value); });
}

// Takes a number from each byte, and starts over at the end.
class HeadBytes {
public:
    explicit HeadBytes(std::string bytes) : bytes_(std::move(bytes)) {}

    uint8_t next() { return static_cast<uint8_t>(bytes_[at_++ % bytes_.size()]); }

    // Its count is sometimes wrong. mysofa_free frees it.
    MYSOFA_ARRAY array(unsigned count, float largest) {
        constexpr std::array<float, 8> extremes{0,    1e-44F, 1e-20F,  1e-6F,
                                                9e8F, -9e8F,  FLT_MAX, NAN};
        count = next() == 255 ? next() : count;
        auto* values = static_cast<float*>(std::calloc(count + 1, sizeof(float)));
        std::generate_n(values, count, [&] {
            const uint8_t byte = next();
            return byte < extremes.size() ? extremes[byte]
                                          : largest * static_cast<float>(byte - 128) / 127;
        });
        return {values, count, nullptr};
    }

private:
    std::string bytes_;
    size_t at_ = 0;
};

void checkHead(const std::string& path) {
    const audio::RendererHandle renderer = audio::makeRenderer(EARSHOT_OUTPUT_BINAURAL, 1, path);
    EarshotVoice voice{};
    scene::check(earshot_voice_create(renderer.get(), nullptr, &voice));
    constexpr uint32_t frames = 128;
    const audio::Samples input(frames, 0.5F);
    audio::Samples output(size_t{2} * frames);
    for (const EarshotDirection local : {EarshotDirection{1, 0, 0}, {0, 1, 1}, {-1, -1, -1}}) {
        EarshotPlainSound sound;
        earshot_plain_sound_init(&sound, sizeof sound);
        sound.local = local;
        scene::check(earshot_voice_set_plain(renderer.get(), voice, &sound));
        const EarshotVoiceInput block{voice, input.data()};
        scene::check(earshot_renderer_process(renderer.get(), &block, 1, output.data(), frames));
        require(allFinite(output), "a head renders finite samples");
    }
}

void checkSound(const std::string& path, bool loops) {
    const audio::Samples samples = audio::readSound(path, loops, 0, [](const std::string&) {});
    require(!samples.empty(), "a sound has samples");
    require(allFinite(samples), "every sample is finite");
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" MYSOFA_HRTF* __wrap_mysofa_load(const char* path, int* error) {
    constexpr size_t headerBytes = 64;
    HeadBytes bytes(scene::readFile(path, SIZE_MAX).substr(headerBytes));
    auto* head = static_cast<MYSOFA_HRTF*>(std::calloc(1, sizeof(MYSOFA_HRTF)));
    head->M = bytes.next() % 40;
    head->N = bytes.next() % 40;
    head->DataSamplingRate = bytes.array(1, 800000);
    head->DataDelay = bytes.array(bytes.next() % 2 == 0 ? 2 : 2 * head->M, 100);
    head->SourcePosition = bytes.array(3 * head->M, 2);
    head->DataIR = bytes.array(2 * head->M * head->N, 1);
    *error = MYSOFA_OK;
    return head;
}

extern "C" int __wrap_mysofa_check(MYSOFA_HRTF* /*head*/) { return MYSOFA_OK; }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    const std::string path = writeScratch("sound", bytes);
    // A loop is resampled for a second at least, which is slow, so few inputs loop.
    accepts(
        [&] { bytes.starts_with("\x89H") ? checkHead(path) : checkSound(path, size % 64 == 1); });
    return 0;
}

} // namespace earshot::fuzz
