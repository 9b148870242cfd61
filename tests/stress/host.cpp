#include "stress/host.h"

#include <algorithm>

#include "aligned_memory.h"

namespace {

// Sits just before the bytes that are handed out.
struct Block {
    std::size_t bytes, offset;
};

} // namespace

void Host::failAllocations(long spared, long count) {
    failFrom_ = allocations_ + spared;
    failUntil_ = failFrom_ + count;
}

void* Host::allocate(void* user, std::size_t bytes, std::size_t alignment) {
    Host& host = of(user);
    if (const long number = host.allocations_++;
        number >= host.failFrom_ && number < host.failUntil_) {
        ++host.failed_;
        return nullptr;
    }
    const std::size_t offset = std::max(alignment, sizeof(Block));
    auto* memory = static_cast<char*>(allocateAligned(bytes + offset, offset)) + offset;
    reinterpret_cast<Block*>(memory)[-1] = {bytes, offset};
    host.liveBytes_ += bytes;
    ++host.liveBlocks_;
    return memory;
}

void Host::release(void* user, void* memory) {
    Host& host = of(user);
    const Block block = static_cast<Block*>(memory)[-1];
    host.liveBytes_ -= block.bytes;
    --host.liveBlocks_;
    freeAligned(static_cast<char*>(memory) - block.offset);
}
