#include "api/boundary.h"

#include <algorithm>
#include <cstdio>
#include <new>

namespace earshot::detail {
namespace {

// No struct will come near this many bytes, so a larger size means that the struct was never
// initialised.
constexpr std::size_t largestStruct = 4096;
constexpr std::size_t largestStride = std::size_t{1} << 20U;

thread_local std::array<char, 384> lastError{};

EarshotStatus record(EarshotStatus status, const char* function, const char* cause) {
    std::snprintf(lastError.data(), lastError.size(), "%s: %s", function, cause);
    return status;
}

} // namespace

EarshotStatus reportException(const char* function) noexcept {
    try {
        throw;
    } catch (const Failure& failure) {
        return record(failure.status, function, failure.what());
    } catch (const std::bad_alloc&) {
        return record(EARSHOT_OUT_OF_MEMORY, function, "out of memory");
    } catch (const std::exception& error) {
        return record(EARSHOT_INTERNAL_ERROR, function, error.what());
    } catch (...) {
        return record(EARSHOT_INTERNAL_ERROR, function, "an unknown exception was thrown");
    }
}

void requireStructSize(std::size_t size, std::size_t least, const char* name) {
    if (size < least || size > largestStruct) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "%s has size %.0f: pass it to its _init function first, with its sizeof", name,
             static_cast<double>(size));
    }
}

void requireUnusedTail(const void* given, std::size_t known, std::size_t size, const char* name) {
    const auto* bytes = static_cast<const unsigned char*>(given);
    if (size > known && std::any_of(bytes + known, bytes + size, [](auto b) { return b != 0; })) {
        fail(EARSHOT_INVALID_ARGUMENT, "%s sets a field that is newer than this library (%s)", name,
             EARSHOT_VERSION);
    }
}

void requireArray(const void* first, std::size_t count, const char* name) {
    if (first == nullptr && count > 0) {
        fail(EARSHOT_INVALID_ARGUMENT, "%s is null, but its count is not 0", name);
    }
}

void requireStride(std::size_t stride, std::size_t least, const char* name) {
    if (stride < least || stride > largestStride) {
        fail(EARSHOT_INVALID_ARGUMENT,
             "the stride of %s is %.0f bytes, but must be from %.0f to %.0f", name,
             static_cast<double>(stride), static_cast<double>(least),
             static_cast<double>(largestStride));
    }
}

std::size_t sizeOfGiven(const std::byte* given, std::size_t least) {
    std::uint32_t size = 0;
    std::memcpy(&size, given, sizeof size);
    return size >= least && size <= largestStruct ? size : least;
}

} // namespace earshot::detail

const char* earshot_version(void) { return EARSHOT_VERSION; }

const char* earshot_last_error(void) { return earshot::detail::lastError.data(); }
