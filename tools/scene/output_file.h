#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace earshot::scene {

// A file written aside and renamed into place, so that a failure leaves no partial file and harms
// no old one. A device or a pipe is written directly. Every failure throws Error.
class OutputFile {
public:
    // Open it before long work, so that a wrong path is refused at once.
    explicit OutputFile(const std::string& path);
    // Removes what was written, unless it was committed.
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    // Unbuffered: pass large pieces.
    void write(std::string_view bytes);
    // As fseek does. Gives the new place.
    int64_t seek(int64_t offset, int whence);
    void commit();

    // Removes every uncommitted file. Safe in a signal handler.
    static void removeUnfinished();

private:
    void open(const std::string& name);

    std::string path_;   // as the user gave it
    std::string target_; // with links followed
    std::string aside_;
    std::FILE* file_ = nullptr;
};

} // namespace earshot::scene
