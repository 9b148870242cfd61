#include "process.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include <unistd.h>

namespace bench {
namespace {

double mebibytesInStatus(const std::string& key) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(key)) {
            return std::stod(line.substr(key.size())) / 1024;
        }
    }
    throw std::runtime_error("the loads need Linux: /proc/self/status has no " + key);
}

} // namespace

bool isBackgroundBusy() {
    const std::string mainThread = std::to_string(getpid());
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string line; // "id (name) state ..."
        std::getline(std::ifstream(thread.path() / "stat"), line);
        if (thread.path().filename() != mainThread && line.find(") R") != std::string::npos) {
            return true;
        }
    }
    return false;
}

double residentMebibytes() { return mebibytesInStatus("VmRSS:"); }

double peakResidentMebibytes() { return mebibytesInStatus("VmHWM:"); }

} // namespace bench
