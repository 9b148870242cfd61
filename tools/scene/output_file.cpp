#include "scene/output_file.h"

#include "scene/error.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace earshot::scene {
namespace {

// A signal handler can take no lock, so the names of uncommitted files stand in atomic slots.
std::array<std::atomic<const char*>, 16> unfinishedFiles;

void replaceUnfinished(const char* before, const char* after) {
    for (auto& slot : unfinishedFiles) {
        const char* expected = before;
        if (slot.compare_exchange_strong(expected, after)) {
            return;
        }
    }
}

[[noreturn]] void cannotWrite(const std::string& path) {
    throw Error(path + ": cannot be written: " + std::generic_category().message(errno));
}

} // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
    struct stat old {};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) {
            cannotWrite(path_);
        }
        return;
    }
    // A rename would replace even a file that its owner has locked.
    if (exists && ::access(path.c_str(), W_OK) != 0) {
        cannotWrite(path_);
    }
    std::error_code unresolved;
    std::filesystem::path target = std::filesystem::canonical(path, unresolved);
    if (unresolved) {
        target = path;
    }
    target_ = target.string();
    for (int attempt = 0; descriptor_ < 0; ++attempt) {
        const std::string name =
            ".earshot-" + std::to_string(::getpid()) + "-" + std::to_string(attempt);
        aside_ = (target.parent_path() / name).string();
        descriptor_ = ::open(aside_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor_ < 0 && errno != EEXIST) {
            cannotWrite(path_);
        }
    }
    replaceUnfinished(nullptr, aside_.c_str());
    if (exists) {
        ::fchmod(descriptor_, old.st_mode & 0777);
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
    if (!aside_.empty()) {
        ::unlink(aside_.c_str());
        replaceUnfinished(aside_.c_str(), nullptr);
    }
}

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<size_t>(written));
        } else if (errno != EINTR) {
            cannotWrite(path_);
        }
    }
}

void OutputFile::commit() {
    if (aside_.empty()) {
        return;
    }
    // Some file systems report a full disk only when the data is flushed.
    if (::fsync(descriptor_) != 0 || std::rename(aside_.c_str(), target_.c_str()) != 0) {
        cannotWrite(path_);
    }
    replaceUnfinished(aside_.c_str(), nullptr);
    aside_.clear();
}

void OutputFile::removeUnfinished() {
    for (const auto& slot : unfinishedFiles) {
        if (const char* path = slot.load()) {
            ::unlink(path);
        }
    }
}

} // namespace earshot::scene
