#include "audio/sound_writer.h"

#include "audio/sounds.h"
#include "scene/files.h"

#include <algorithm>
#include <array>
#include <sndfile.h>

namespace earshot::audio {
namespace {

int formatOf(const std::string& path, const OutputKind& kind, int64_t frames) {
    const std::string extension = scene::extensionOf(path);
    const bool surround = kind.channels > 2 && kind.speakerMask != 0;
    if (extension == ".wav") {
        // A plain WAV ends at 4 GB. Only an extensible one says which loudspeakers it is for.
        const bool fits = frames * kind.channels < 1'000'000'000;
        return (!fits      ? SF_FORMAT_RF64
                : surround ? SF_FORMAT_WAVEX
                           : SF_FORMAT_WAV) |
               SF_FORMAT_FLOAT;
    }
    if (extension != ".flac" && extension != ".ogg") {
        throw scene::Error(path + ": the output's name must end in .wav, .flac or .ogg");
    }
    // FLAC and Vorbis each fix the order of their channels. FLAC's order matches ours up to 7.1.
    const bool flac = extension == ".flac";
    if (kind.channels > 2 && !(flac && surround && kind.channels <= 8)) {
        throw scene::Error(path + ": " + extension + " cannot hold " + std::string(kind.name) +
                           " with its channels in their places; write a .wav");
    }
    return flac ? SF_FORMAT_FLAC | SF_FORMAT_PCM_24 : SF_FORMAT_OGG | SF_FORMAT_VORBIS;
}

// libsndfile's name for each bit of a WAV file's mask that is set.
std::vector<int> channelMapOf(uint32_t speakerMask) {
    constexpr std::array<int, 18> names{SF_CHANNEL_MAP_LEFT,
                                        SF_CHANNEL_MAP_RIGHT,
                                        SF_CHANNEL_MAP_CENTER,
                                        SF_CHANNEL_MAP_LFE,
                                        SF_CHANNEL_MAP_REAR_LEFT,
                                        SF_CHANNEL_MAP_REAR_RIGHT,
                                        SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                                        SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                                        SF_CHANNEL_MAP_REAR_CENTER,
                                        SF_CHANNEL_MAP_SIDE_LEFT,
                                        SF_CHANNEL_MAP_SIDE_RIGHT,
                                        SF_CHANNEL_MAP_TOP_CENTER,
                                        SF_CHANNEL_MAP_TOP_FRONT_LEFT,
                                        SF_CHANNEL_MAP_TOP_FRONT_CENTER,
                                        SF_CHANNEL_MAP_TOP_FRONT_RIGHT,
                                        SF_CHANNEL_MAP_TOP_REAR_LEFT,
                                        SF_CHANNEL_MAP_TOP_REAR_CENTER,
                                        SF_CHANNEL_MAP_TOP_REAR_RIGHT};
    std::vector<int> map;
    for (size_t bit = 0; bit < names.size(); ++bit) {
        if ((speakerMask >> bit & 1U) != 0) {
            map.push_back(names[bit]);
        }
    }
    return map;
}

} // namespace

// libsndfile writes through this, since its encoders do not all report a failed write.
struct SoundWriter::State {
    State(const std::string& name, const OutputKind& kind, int64_t frames)
        : path(name), channels(kind.channels), format(formatOf(name, kind, frames)), file(name) {}

    static State& of(void* user) { return *static_cast<State*>(user); }

    static sf_count_t seek(sf_count_t offset, int whence, void* user) {
        try {
            return of(user).file.seek(offset, whence);
        } catch (const scene::Error& error) {
            if (of(user).failure.empty()) {
                of(user).failure = error.what();
            }
            return -1;
        }
    }
    static sf_count_t tell(void* user) { return seek(0, SEEK_CUR, user); }
    static sf_count_t length(void* user) {
        const sf_count_t place = tell(user);
        const sf_count_t end = seek(0, SEEK_END, user);
        seek(place, SEEK_SET, user);
        return end;
    }
    static sf_count_t put(const void* bytes, sf_count_t count, void* user) {
        try {
            of(user).file.write({static_cast<const char*>(bytes), static_cast<size_t>(count)});
            return count;
        } catch (const scene::Error& error) {
            of(user).failure = error.what();
            return 0;
        }
    }

    void check(bool succeeded) const {
        if (!failure.empty()) {
            throw scene::Error(failure);
        }
        if (!succeeded) {
            throw scene::Error(path + ": cannot be written: " + sf_strerror(encoder.get()));
        }
    }

    std::string path;
    int channels;
    int format;
    std::string failure;
    scene::OutputFile file;
    std::unique_ptr<SNDFILE, decltype(&sf_close)> encoder{nullptr, sf_close};
};

SoundWriter::SoundWriter(const std::string& path, const OutputKind& kind, int64_t frames)
    : state_(std::make_unique<State>(path, kind, frames)) {
    SF_VIRTUAL_IO io{State::length, State::seek, nullptr, State::put, State::tell};
    SF_INFO info{0, sampleRate, kind.channels, state_->format, 0, 0};
    state_->encoder.reset(sf_open_virtual(&io, SFM_WRITE, &info, state_.get()));
    SNDFILE* encoder = state_->encoder.get();
    state_->check(encoder != nullptr);
    // The PEAK chunk holds the time of day, and a render should be the same on every run.
    sf_command(encoder, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    sf_command(encoder, SFC_SET_CLIPPING, nullptr, clips() ? SF_TRUE : SF_FALSE);
    if (kind.channels > 2 && kind.speakerMask != 0 && !clips()) {
        std::vector<int> map = channelMapOf(kind.speakerMask);
        state_->check(sf_command(encoder, SFC_SET_CHANNEL_MAP_INFO, map.data(),
                                 static_cast<int>(map.size() * sizeof(int))) == SF_TRUE);
    }
    if ((state_->format & SF_FORMAT_SUBMASK) == SF_FORMAT_VORBIS) {
        double quality = 0.7;
        sf_command(encoder, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
    }
}

SoundWriter::~SoundWriter() = default;

void SoundWriter::write(const float* interleaved, size_t frames) {
    // The Vorbis encoder uses stack space in proportion to the size of each write.
    constexpr size_t mostAtOnce = 4096;
    for (size_t done = 0; done < frames; done += mostAtOnce) {
        const auto count = static_cast<sf_count_t>(std::min(mostAtOnce, frames - done));
        const float* first = interleaved + done * state_->channels;
        state_->check(sf_writef_float(state_->encoder.get(), first, count) == count);
    }
}

void SoundWriter::commit() {
    state_->check(sf_close(state_->encoder.release()) == 0);
    state_->file.commit();
}

bool SoundWriter::clips() const { return (state_->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC; }

} // namespace earshot::audio
