#include "render/layouts/sofa_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string_view>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "base/failure.h"

namespace earshot::detail {
namespace {

constexpr const char* sofaRemedy = "give another copy or another head, or none for the model head";

bool holdsNumbers(const MYSOFA_ARRAY& array, std::uint64_t count) {
    return array.elements == count && count > 0 && array.values != nullptr &&
           std::all_of(array.values, array.values + count,
                       [](float value) { return std::abs(value) < 1e9F; });
}

// A download that was cut short is the usual damage. The HDF5 superblock gives the true length.
void requireWholeFile(std::span<const char> bytes) {
    constexpr std::string_view signature = "\x89HDF\r\n\x1A\n";
    if (bytes.size() < 96 || std::string_view(bytes.data(), signature.size()) != signature) {
        fail(EARSHOT_INVALID_ARGUMENT, "sofa is not a SOFA file: it has no HDF5 header; %s",
             sofaRemedy);
    }
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    const std::size_t version = byte(8);
    const std::size_t addressSize = std::min<std::size_t>(byte(version < 2 ? 13 : 9), 8);
    const std::size_t at = (version < 2 ? 24 + 4 * version : 12) + 2 * addressSize;
    std::uint64_t length = 0;
    for (std::size_t i = 0; i < addressSize; ++i) {
        length |= std::uint64_t{byte(at + i)} << (8 * i);
    }
    if (length > bytes.size()) {
        fail(EARSHOT_INVALID_ARGUMENT, "sofa is a SOFA file cut short, at %.0f of %.0f bytes; %s",
             static_cast<double>(bytes.size()), static_cast<double>(length), sofaRemedy);
    }
}

#ifdef __linux__
// libmysofa 1.3.1 follows a damaged address past the end of a buffer, but not past the end of a
// file. So the bytes are copied to a file in memory.
MYSOFA_HRTF* loadSofa(std::span<const char> bytes, int& error) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(
        fdopen(memfd_create("sofa", MFD_CLOEXEC), "wb"), std::fclose);
    if (copy == nullptr || std::fwrite(bytes.data(), 1, bytes.size(), copy.get()) != bytes.size() ||
        std::fflush(copy.get()) != 0) {
        fail(EARSHOT_OUT_OF_MEMORY, "sofa could not be copied into a file in memory");
    }
    std::array<char, 32> path{};
    std::snprintf(path.data(), path.size(), "/proc/self/fd/%d", fileno(copy.get()));
    return mysofa_load(path.data(), &error);
}
#else
MYSOFA_HRTF* loadSofa(std::span<const char> bytes, int& error) {
    return mysofa_load_data(bytes.data(), bytes.size(), &error);
}
#endif

} // namespace

SofaFile openSofa(std::span<const char> bytes) {
    requireWholeFile(bytes);
    int error = MYSOFA_OK;
    SofaFile file(loadSofa(bytes, error), mysofa_free);
    if (error == MYSOFA_NO_MEMORY) {
        fail(EARSHOT_OUT_OF_MEMORY, "sofa does not fit in memory, or is damaged; %s", sofaRemedy);
    }
    if (file == nullptr || error != MYSOFA_OK) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "sofa is a damaged SOFA file, or one that libmysofa cannot read (its error %d): save "
             "it again with the SOFA Toolbox, or %s",
             error, sofaRemedy);
    }
    error = mysofa_check(file.get());
    if (error != MYSOFA_OK) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "sofa does not follow the SimpleFreeFieldHRIR convention (libmysofa error %d): "
             "convert it to that, or %s",
             error, sofaRemedy);
    }
    const std::uint64_t count = file->M;
    if (!holdsNumbers(file->DataIR, count * 2 * file->N) ||
        !holdsNumbers(file->SourcePosition, count * 3) ||
        !(holdsNumbers(file->DataDelay, 2) || holdsNumbers(file->DataDelay, count * 2)) ||
        !holdsNumbers(file->DataSamplingRate, 1) || file->DataSamplingRate.values[0] < 8000 ||
        file->DataSamplingRate.values[0] > 768000) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "sofa lacks finite responses, positions, delays or a sample rate for two ears; %s",
             sofaRemedy);
    }
    mysofa_tocartesian(file.get());
    return file;
}

} // namespace earshot::detail
