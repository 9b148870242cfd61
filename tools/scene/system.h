// What the tools need of the operating system beyond standard C++, for POSIX and for Windows.
// A call that fails leaves its cause in errno.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace earshot::scene {

bool isTerminal(std::FILE* file);

// Moves as fseek does, in a file of any size. Gives the new place, or -1.
int64_t seekInFile(std::FILE* file, int64_t offset, int whence);
bool flushToDisk(std::FILE* file);
bool mayWriteFile(const std::string& path);
// Safe in a signal handler.
void removeFile(const char* path);

// Empty where the system does not say.
std::string ownProgramPath();
// Replaces this program with another, named by the first word. Returns only if that cannot start.
void handOverTo(std::vector<std::string> words);

} // namespace earshot::scene
