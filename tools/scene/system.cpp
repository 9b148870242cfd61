#include "scene/system.h"

#include <cstdlib>
#include <filesystem>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

namespace earshot::scene {
namespace {

// Ends in a null pointer.
std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    for (size_t index = 0; index < words.size(); ++index) {
        pointers[index] = words[index].data();
    }
    return pointers;
}

} // namespace

#ifdef _WIN32

bool isTerminal(std::FILE* file) { return _isatty(_fileno(file)) != 0; }

int64_t seekInFile(std::FILE* file, int64_t offset, int whence) {
    return _fseeki64(file, offset, whence) == 0 ? _ftelli64(file) : -1;
}

bool flushToDisk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

bool mayWriteFile(const std::string& path) {
    constexpr int writing = 2;
    return _access(path.c_str(), writing) == 0;
}

void removeFile(const char* path) { _unlink(path); }

std::string ownProgramPath() { return _pgmptr != nullptr ? _pgmptr : ""; }

void handOverTo(std::vector<std::string> words) {
    const std::string program = words.front();
    // Windows passes one line, in which backslashes are special only before a quotation mark.
    for (std::string& word : words) {
        std::string quoted = "\"";
        size_t backslashes = 0;
        for (const char letter : word) {
            quoted.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
            backslashes = letter == '\\' ? backslashes + 1 : 0;
        }
        word = quoted.append(backslashes, '\\') + '"';
    }
    const intptr_t status = _spawnvp(_P_WAIT, program.c_str(), pointersTo(words).data());
    if (status != -1) {
        std::exit(static_cast<int>(status));
    }
}

#else

bool isTerminal(std::FILE* file) { return ::isatty(::fileno(file)) != 0; }

int64_t seekInFile(std::FILE* file, int64_t offset, int whence) {
    return ::fseeko(file, offset, whence) == 0 ? ::ftello(file) : -1;
}

bool flushToDisk(std::FILE* file) { return std::fflush(file) == 0 && ::fsync(::fileno(file)) == 0; }

bool mayWriteFile(const std::string& path) { return ::access(path.c_str(), W_OK) == 0; }

void removeFile(const char* path) { ::unlink(path); }

std::string ownProgramPath() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).string();
}

void handOverTo(std::vector<std::string> words) {
    const std::vector<char*> pointers = pointersTo(words);
    ::execvp(pointers.front(), pointers.data());
}

#endif

} // namespace earshot::scene
