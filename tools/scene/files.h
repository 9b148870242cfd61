// Paths, which are UTF-8, and reading whole files.
#pragma once

#include <string>

namespace earshot::scene {

// Throws Error if it cannot be read, or holds over `mostBytes`.
std::string readFile(const std::string& path, size_t mostBytes);
// The file's size and time of change, as text that differs whenever the file does.
std::string fileStamp(const std::string& path);

bool fileExists(const std::string& path);
bool isSameFile(const std::string& a, const std::string& b);

// In lower case, with its dot.
std::string extensionOf(const std::string& path);
std::string stemOf(const std::string& path);

// A path written in `file`, as one that can be opened. It may use backslashes and, as on Windows,
// the wrong case where only one name fits.
std::string pathBeside(const std::string& file, std::string written);
// A path written in `from`, as it must be written in `to`.
std::string movedPath(const std::string& written, const std::string& from, const std::string& to);

} // namespace earshot::scene
