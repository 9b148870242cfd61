#include "audio/sound_writer.h"

#include "audio/sounds.h"
#include "scene/files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <sndfile.h>
#include <unistd.h>

namespace earshot::audio {
namespace {

int formatOf(const std::string& path, int64_t samples) {
    const std::string extension = scene::extensionOf(path);
    if (extension == ".wav") {
        // A plain WAV ends at 4 GB.
        return (samples < 1'000'000'000 ? SF_FORMAT_WAV : SF_FORMAT_RF64) | SF_FORMAT_FLOAT;
    }
    if (extension == ".flac") {
        return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    }
    if (extension == ".ogg") {
        return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
    }
    throw scene::Error(path + ": the output's name must end in .wav, .flac or .ogg");
}

} // namespace

// libsndfile writes through this, since its encoders do not all report a failed write.
struct SoundWriter::State {
    State(const std::string& name, int channelCount, int64_t frames)
        : path(name), channels(channelCount), format(formatOf(name, frames * channelCount)),
          file(name) {}

    static State& of(void* user) { return *static_cast<State*>(user); }

    static sf_count_t seek(sf_count_t offset, int whence, void* user) {
        const off_t place = ::lseek(of(user).file.descriptor(), offset, whence);
        if (place < 0 && of(user).failure.empty()) {
            of(user).failure = of(user).path + ": cannot be written: " + std::strerror(errno);
        }
        return place;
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

SoundWriter::SoundWriter(const std::string& path, int channels, int64_t frames)
    : state_(std::make_unique<State>(path, channels, frames)) {
    SF_VIRTUAL_IO io{State::length, State::seek, nullptr, State::put, State::tell};
    SF_INFO info{0, sampleRate, channels, state_->format, 0, 0};
    state_->encoder.reset(sf_open_virtual(&io, SFM_WRITE, &info, state_.get()));
    SNDFILE* encoder = state_->encoder.get();
    state_->check(encoder != nullptr);
    // That chunk holds the time of day, and a render should be the same on every run.
    sf_command(encoder, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    sf_command(encoder, SFC_SET_CLIPPING, nullptr, clips() ? SF_TRUE : SF_FALSE);
    if ((state_->format & SF_FORMAT_SUBMASK) == SF_FORMAT_VORBIS) {
        double quality = 0.7;
        sf_command(encoder, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
    }
}

SoundWriter::~SoundWriter() = default;

void SoundWriter::write(const float* interleaved, size_t frames) {
    // Vorbis takes stack in proportion to what it is given at once.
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
