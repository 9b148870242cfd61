#include "audio/sound_decoder.h"

#include "scene/error.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <mpg123.h>
#include <sndfile.h>

namespace earshot::audio {
namespace {

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

// Whether a WAV or AIFF file ends before its chunk of samples does. libsndfile does not say: it
// counts the frames that are there, whatever the header states.
bool endsWithinSamples(const std::string& path) {
    // A program that writes to a pipe cannot go back to fill in the size, and states 2 or 4 GB.
    constexpr uint32_t unknownSize = 0x7E000000;
    std::error_code notAFile; // such as a pipe, which cannot be read twice
    const auto fileSize = static_cast<std::streamoff>(std::filesystem::file_size(path, notAFile));
    if (notAFile) {
        return false;
    }
    std::ifstream file(path, std::ios::binary);
    std::array<char, 8> header{}; // a chunk's name and size
    const auto readHeaderAt = [&](std::streamoff at) {
        return file.seekg(at).read(header.data(), header.size()).good();
    };
    const std::string_view name(header.data(), 4);
    if (!readHeaderAt(0) || (name != "RIFF" && name != "RIFX" && name != "FORM")) {
        return false;
    }
    const bool isBigEndian = name != "RIFF";
    for (std::streamoff at = 12; readHeaderAt(at);) {
        uint32_t size = 0;
        for (size_t i = 0; i < 4; ++i) {
            size = size << 8U | static_cast<uint8_t>(header[isBigEndian ? 4 + i : 7 - i]);
        }
        at += std::ssize(header) + size;
        if (name == "data" || name == "SSND") {
            return size < unknownSize && at > fileSize;
        }
        at += size % 2; // chunks are padded to an even size
    }
    return false;
}

class SndfileDecoder : public SoundDecoder {
public:
    SndfileDecoder(SoundFile file, const SF_INFO& info, std::string path)
        : file_(std::move(file)), statedFrames_(info.frames), path_(std::move(path)),
          isFlac_((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC) {
        rate = info.samplerate;
        channels = info.channels;
        expectedFrames = info.frames == SF_COUNT_MAX ? 0 : info.frames;
    }

    size_t read(std::span<float> samples) override {
        const sf_count_t count = sf_readf_float(file_.get(), samples.data(),
                                                static_cast<sf_count_t>(samples.size()) / channels);
        if (sf_error(file_.get()) != SF_ERR_NO_ERROR) {
            throw scene::Error(path_ + ": is damaged: " + sf_strerror(file_.get()));
        }
        return static_cast<size_t>(count);
    }

    bool isCutShort(size_t frames) const override {
        // A FLAC file that was written to a pipe states no length.
        const bool statesLength = !isFlac_ || statedFrames_ != SF_COUNT_MAX;
        return (statesLength && static_cast<sf_count_t>(frames) < statedFrames_) ||
               endsWithinSamples(path_);
    }

private:
    SoundFile file_;
    sf_count_t statedFrames_;
    std::string path_;
    bool isFlac_;
};

// An MP3 states its length only in an optional Xing header. Without one, libsndfile guesses it from
// the first frame's bit rate and stops there, so its decoder is called directly.
class MpegDecoder : public SoundDecoder {
public:
    MpegDecoder(const SF_INFO& info, std::string path) : path_(std::move(path)) {
        rate = info.samplerate;
        channels = info.channels;
        if (handle_ == nullptr) {
            throw std::bad_alloc();
        }
        check(mpg123_param(handle_.get(), MPG123_ADD_FLAGS, MPG123_QUIET, 0));
        // Parts of a joined file that have another format are converted to the first's.
        check(mpg123_format_none(handle_.get()));
        check(mpg123_format(handle_.get(), rate, channels, MPG123_ENC_FLOAT_32));
        check(mpg123_open(handle_.get(), path_.c_str()));
        check(mpg123_getformat(handle_.get(), nullptr, nullptr, nullptr));
        // Not knowing the file's size, mpg123 cannot guess a length either.
        check(mpg123_set_filesize(handle_.get(), -1));
        statedFrames_ = mpg123_length(handle_.get());
        expectedFrames = statedFrames_ > 0 ? statedFrames_ : 0;
    }

    size_t read(std::span<float> samples) override {
        size_t bytes = 0;
        while (bytes == 0 && !ended_) {
            const int status =
                mpg123_read(handle_.get(), samples.data(), samples.size_bytes(), &bytes);
            const int error = status == MPG123_ERR ? mpg123_errcode(handle_.get()) : MPG123_OK;
            // Tags and padding may follow the last frame, so junk is damage only if more sound
            // follows it.
            skippedDamage = skippedDamage || (pastJunk_ && bytes > 0);
            if (error == MPG123_RESYNC_FAIL) {
                pastJunk_ = true;
                ended_ = statedFrames_ > 0 && mpg123_tell(handle_.get()) >= statedFrames_;
            } else if (error == MPG123_ERR_READER || status == MPG123_DONE) {
                endedInFrame_ = status != MPG123_DONE && !pastJunk_;
                ended_ = true;
            } else {
                check(status);
            }
        }
        return bytes / sizeof(float) / channels;
    }

    bool isCutShort(size_t frames) const override {
        return endedInFrame_ || static_cast<int64_t>(frames) < statedFrames_;
    }

private:
    void check(int status) const {
        if (status != MPG123_OK && status != MPG123_NEW_FORMAT) {
            throw scene::Error(path_ + ": is damaged: " + mpg123_strerror(handle_.get()));
        }
    }

    std::unique_ptr<mpg123_handle, decltype(&mpg123_delete)> handle_{mpg123_new(nullptr, nullptr),
                                                                     mpg123_delete};
    std::string path_;
    int64_t statedFrames_ = 0; // 0 or less if the file does not state its length
    bool ended_ = false, endedInFrame_ = false, pastJunk_ = false;
};

} // namespace

std::unique_ptr<SoundDecoder> openSound(const std::string& path) {
    SF_INFO info{};
    SoundFile file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
    if (file == nullptr) {
        throw scene::Error(path + ": cannot be read as a sound: " + sf_strerror(nullptr));
    }
    // With some extensions, libsndfile takes any bytes for samples.
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RAW) {
        throw scene::Error(path + ": cannot be read as a sound: it has no header");
    }
    const int coding = info.format & SF_FORMAT_SUBMASK;
    if (coding >= SF_FORMAT_MPEG_LAYER_I && coding <= SF_FORMAT_MPEG_LAYER_III) {
        return std::make_unique<MpegDecoder>(info, path);
    }
    return std::make_unique<SndfileDecoder>(std::move(file), info, path);
}

} // namespace earshot::audio
