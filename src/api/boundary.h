// What every exported function does: stop exceptions, check arguments, and respect struct sizes.
//
//   EarshotStatus earshot_thing_set(EarshotWorld* world, const EarshotThingDef* def) {
//       return guarded(__func__, [&] {
//           const EarshotThingDef thing = readStruct(def, thingDefaults, "def");
//           requireRange(thing.gain, 0, 1, "gain");
//       });
//   }
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <earshot/render.h>

#include "base/failure.h"

namespace earshot::detail {

// Call in a catch block. Records the exception for earshot_last_error(), and returns its status.
EarshotStatus reportException(const char* function) noexcept;

template <class Body> EarshotStatus guarded(const char* function, const Body& body) noexcept {
    try {
        body();
        return EARSHOT_OK;
    } catch (...) {
        return reportException(function);
    }
}

inline void require(bool holds, const char* complaint) {
    if (!holds) {
        fail(EARSHOT_INVALID_ARGUMENT, "%s", complaint);
    }
}

template <class T> T& required(T* pointer, const char* name) {
    if (pointer == nullptr) {
        fail(EARSHOT_INVALID_ARGUMENT, "%s is null", name);
    }
    return *pointer;
}

// Refuses NaN too. Seven digits are what a float holds, and tell a million from one more.
inline void requireRange(double value, double least, double greatest, const char* name) {
    if (!(value >= least && value <= greatest)) {
        fail(EARSHOT_INVALID_ARGUMENT, "%s is %.7g, but must be from %.7g to %.7g", name, value,
             least, greatest);
    }
}

inline bool readFlag(std::int32_t value, const char* name) {
    requireRange(value, 0, 1, name);
    return value != 0;
}

inline void requireAtMost(std::size_t count, std::size_t limit, const char* name) {
    if (count > limit) {
        fail(EARSHOT_LIMIT_EXCEEDED, "%s is %.0f, but the limit is %.0f", name,
             static_cast<double>(count), static_cast<double>(limit));
    }
}

// A struct's size in the first release that had it. Specialise this when the struct grows.
template <class T> inline constexpr std::size_t firstSize = sizeof(T);
template <>
inline constexpr std::size_t firstSize<EarshotResult> = offsetof(EarshotResult, reflections);
template <>
inline constexpr std::size_t firstSize<EarshotRendererDef> = offsetof(EarshotRendererDef,
                                                                      max_voice_lead);
template <>
inline constexpr std::size_t firstSize<EarshotVoiceDef> = offsetof(EarshotVoiceDef, separate);

void requireStructSize(std::size_t size, std::size_t least, const char* name);
// Refuses a struct from a newer header unless the fields that this library does not know are zero,
// as `_init` left them.
void requireUnusedTail(const void* given, std::size_t known, std::size_t size, const char* name);

// The caller's struct, with defaults for the fields that its header did not have yet.
template <class T> T readStruct(const T* given, const T& defaults, const char* name) {
    const std::size_t size = required(given, name).size;
    requireStructSize(size, firstSize<T>, name);
    requireUnusedTail(given, sizeof(T), size, name);
    T value = defaults;
    std::memcpy(&value, given, size < sizeof(T) ? size : sizeof(T));
    value.size = sizeof(T);
    return value;
}

// Writes `value` as a struct of `size` bytes, cut short or padded with zeros. `size` must already
// be checked.
template <class T> void storeStruct(void* out, std::size_t size, T value) {
    value.size = static_cast<std::uint32_t>(size);
    if (size < sizeof(T)) {
        std::memcpy(out, &value, size);
        return;
    }
    std::memcpy(out, &value, sizeof(T));
    std::memset(static_cast<std::byte*>(out) + sizeof(T), 0, size - sizeof(T));
}

// Checks an output struct early, for a call that has other effects before it writes.
template <class T> void requireOutput(const T* out, const char* name) {
    requireStructSize(required(out, name).size, firstSize<T>, name);
}

// Writes into a struct that the caller has initialised, as far as its `size`.
template <class T> void writeStruct(T* out, const T& value, const char* name) {
    requireOutput(out, name);
    storeStruct(out, out->size, value);
}

// Implements an `_init` function.
template <class T>
EarshotStatus initStruct(const char* function, T* out, std::size_t size, const T& defaults) {
    return guarded(function, [&] {
        required(out, "the struct");
        requireStructSize(size, firstSize<T>, "the struct");
        storeStruct(out, size, defaults);
    });
}

void requireArray(const void* first, std::size_t count, const char* name);
void requireStride(std::size_t stride, std::size_t least, const char* name);

// The caller's array. A stride of 0 means packed. Elements need no alignment.
template <class T> class Strided {
    static_assert(
        !requires(T value) { value.size = 0; }, "T may grow, so use GivenStructs");

public:
    Strided(const void* first, std::size_t count, std::size_t stride, const char* name)
        : first_(static_cast<const std::byte*>(first)), stride_(stride == 0 ? sizeof(T) : stride) {
        requireArray(first, count, name);
        requireStride(stride_, sizeof(T), name);
    }

    T operator[](std::size_t index) const {
        T value;
        std::memcpy(&value, first_ + index * stride_, sizeof(T));
        return value;
    }

private:
    const std::byte* first_;
    std::size_t stride_;
};

// The `size` at the start of a caller's struct, or `least` if that is not a valid size.
std::size_t sizeOfGiven(const std::byte* given, std::size_t least);

// The caller's array of structs, which may be from an older or a newer header. Each element's
// `size` gives its length, and a stride of 0 means that all are as long as the first. An element
// with no valid size is read as in its first release, since release 1.0 did not require one of a
// result.
template <class T> class GivenStructs {
public:
    GivenStructs(const T* first, std::size_t count, std::size_t stride, const char* name)
        : first_(reinterpret_cast<const std::byte*>(first)), stride_(stride) {
        requireArray(first, count, name);
        if (stride_ == 0) {
            stride_ = count > 0 ? sizeOfGiven(first_, firstSize<T>) : firstSize<T>;
        }
        requireStride(stride_, firstSize<T>, name);
    }

    // Fields that the caller's header does not have keep the values that they have in `value`.
    void read(std::size_t index, T& value) const {
        const std::byte* given = first_ + index * stride_;
        std::memcpy(&value, given,
                    std::min({sizeOfGiven(given, firstSize<T>), stride_, sizeof(T)}));
    }
    // Those fields are 0.
    T operator[](std::size_t index) const {
        T value{};
        read(index, value);
        return value;
    }

private:
    const std::byte* first_;
    std::size_t stride_;
};

} // namespace earshot::detail
