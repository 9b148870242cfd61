#pragma once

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
    // For a library that writes by itself, such as sf_open_fd. It must leave it open.
    int descriptor() const { return descriptor_; }
    void commit();

    // Removes every uncommitted file. Safe in a signal handler.
    static void removeUnfinished();

private:
    std::string path_;   // as the user gave it
    std::string target_; // with links followed
    std::string aside_;
    int descriptor_ = -1;
};

} // namespace earshot::scene
