#include "scene/output_file.h"

#include "scene/error.h"
#include "scene/system.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <utility>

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

[[noreturn]] void cannotWrite(const std::string& path,
                              std::error_code cause = {errno, std::generic_category()}) {
    throw Error(path + ": cannot be written: " + cause.message());
}

} // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
    namespace fs = std::filesystem;
    std::error_code failed;
    const fs::file_status old = fs::status(path, failed);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        open(path);
        return;
    }
    // A rename would replace even a file that its owner has locked.
    if (fs::exists(old) && !mayWriteFile(path)) {
        cannotWrite(path_);
    }
    fs::path target = fs::canonical(path, failed);
    if (failed) {
        target = path;
    }
    target_ = target.string();
    std::random_device random;
    const std::string name = ".earshot-" + std::to_string(random()) + std::to_string(random());
    aside_ = (target.parent_path() / name).string();
    open(aside_);
    replaceUnfinished(nullptr, aside_.c_str());
    if (fs::exists(old)) {
        fs::permissions(aside_, old.permissions() & fs::perms::all, failed);
    }
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) {
        std::fclose(file_);
    }
    if (!aside_.empty()) {
        removeFile(aside_.c_str());
        replaceUnfinished(aside_.c_str(), nullptr);
    }
}

void OutputFile::open(const std::string& name) {
    file_ = std::fopen(name.c_str(), "wb");
    if (file_ == nullptr) {
        cannotWrite(path_);
    }
    std::setvbuf(file_, nullptr, _IONBF, 0);
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        cannotWrite(path_);
    }
}

int64_t OutputFile::seek(int64_t offset, int whence) {
    const int64_t place = seekInFile(file_, offset, whence);
    if (place < 0) {
        cannotWrite(path_);
    }
    return place;
}

void OutputFile::commit() {
    if (aside_.empty()) {
        return;
    }
    // Some file systems report a full disk only when the data is flushed. Windows cannot rename a
    // file that is open.
    if (!flushToDisk(file_) || std::fclose(std::exchange(file_, nullptr)) != 0) {
        cannotWrite(path_);
    }
    std::error_code failed;
    std::filesystem::rename(aside_, target_, failed);
    if (failed) {
        cannotWrite(path_, failed);
    }
    replaceUnfinished(aside_.c_str(), nullptr);
    aside_.clear();
}

void OutputFile::removeUnfinished() {
    for (const auto& slot : unfinishedFiles) {
        if (const char* path = slot.load()) {
            removeFile(path);
        }
    }
}

} // namespace earshot::scene
