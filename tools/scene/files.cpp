#include "scene/files.h"

#include "scene/error.h"
#include "scene/text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

namespace earshot::scene {
namespace {

namespace fs = std::filesystem;

fs::path withTrueCase(const fs::path& path) {
    std::error_code ignored;
    fs::path found;
    for (const fs::path& part : path) {
        std::vector<fs::path> matches;
        if (!fs::exists(found / part, ignored)) {
            for (fs::directory_iterator entry(found.empty() ? "." : found, ignored), end;
                 entry != end; entry.increment(ignored)) {
                if (folded(entry->path().filename().string()) == folded(part.string())) {
                    matches.push_back(entry->path().filename());
                }
            }
            if (matches.size() != 1) {
                return path;
            }
        }
        found /= matches.empty() ? part : matches[0];
    }
    return found;
}

fs::path realFolderOf(const std::string& file) {
    std::error_code ignored;
    return fs::weakly_canonical(
        fs::absolute(file.empty() ? "unsaved" : file, ignored).parent_path(), ignored);
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

} // namespace

std::string readFile(const std::string& path, size_t mostBytes) {
    const auto unreadable = [&] {
        return Error(path + ": cannot be read: " + std::generic_category().message(errno));
    };
    const auto checkSize = [&](uintmax_t size) {
        if (size > mostBytes) {
            throw Error(path + ": the file is over the limit of " +
                        std::to_string(mostBytes >> 20) + " MB");
        }
    };
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        throw unreadable();
    }
    std::string bytes;
    std::error_code sizeUnknown;
    if (const uintmax_t size = fs::file_size(path, sizeUnknown); !sizeUnknown) {
        checkSize(size);
        bytes.reserve(size);
    }
    std::array<char, 16384> piece{};
    while (const size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
        checkSize(bytes.size() + count);
        bytes.append(piece.data(), count);
    }
    if (std::ferror(file.get()) != 0) {
        throw unreadable();
    }
    if (bytes.starts_with("version https://git-lfs")) {
        throw Error(path + ": this is a Git LFS pointer, not the file; run `git lfs pull`");
    }
    return bytes;
}

std::string fileStamp(const std::string& path) {
    std::error_code ignored;
    return std::to_string(fs::file_size(path, ignored)) + "@" +
           std::to_string(fs::last_write_time(path, ignored).time_since_epoch().count());
}

bool fileExists(const std::string& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool isSameFile(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

std::string extensionOf(const std::string& path) {
    return folded(fs::path(path).extension().string());
}

std::string stemOf(const std::string& path) { return fs::path(path).stem().string(); }

std::string pathBeside(const std::string& file, std::string written) {
    std::replace(written.begin(), written.end(), '\\', '/');
    const fs::path path = fs::path(file).parent_path() / written;
    return (fileExists(path.string()) ? path : withTrueCase(path)).string();
}

std::string movedPath(const std::string& written, const std::string& from, const std::string& to) {
    if (written.empty() || fs::path(written).is_absolute() ||
        realFolderOf(from) == realFolderOf(to)) {
        return written;
    }
    const fs::path file = pathBeside(from, written);
    return (realFolderOf(file.string()) / file.filename())
        .lexically_proximate(realFolderOf(to))
        .generic_string();
}

} // namespace earshot::scene
