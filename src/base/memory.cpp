#include "base/memory.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <new>

namespace earshot::detail {
namespace {

// This header is stored just before the bytes that allocateBytes() returns.
struct BlockHeader {
    Heap* heap;
    std::uint64_t bytes : 48; // the size of the whole block
    std::uint64_t lead : 16;  // the offset of the returned bytes within the block
};

constexpr std::size_t headerRoom = 16;
static_assert(sizeof(BlockHeader) <= headerRoom);
constexpr std::uint64_t largestBlock =
    std::min<std::uint64_t>(std::uint64_t{1} << 46U, std::numeric_limits<std::size_t>::max() / 2);

thread_local Heap* currentHeap = nullptr;

bool hasHooks(const Heap* heap) { return heap != nullptr && heap->allocate != nullptr; }

} // namespace

HeapScope::HeapScope(Heap* heap) : outer_(currentHeap) { currentHeap = heap; }

HeapScope::~HeapScope() { currentHeap = outer_; }

void* allocateBytes(std::size_t bytes, std::size_t alignment) {
    if (bytes > largestBlock) {
        throw std::bad_alloc();
    }
    Heap* heap = currentHeap;
    alignment = std::max(alignment, headerRoom);
    // Unlike the host's hook, malloc takes no alignment, so its blocks need room to be aligned by
    // hand.
    const std::size_t slack =
        hasHooks(heap) || alignment <= alignof(std::max_align_t) ? 0 : alignment;
    const std::size_t total = bytes + alignment + slack;
    auto* block = static_cast<std::byte*>(
        hasHooks(heap) ? heap->allocate(heap->user, total, alignment) : std::malloc(total));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    const std::size_t misfit = reinterpret_cast<std::uintptr_t>(block) % alignment;
    const std::size_t lead = alignment + (slack == 0 || misfit == 0 ? 0 : alignment - misfit);
    new (block + lead - headerRoom) BlockHeader{heap, total & 0xFFFFFFFFFFFFU, lead & 0xFFFFU};
    if (heap != nullptr) {
        heap->bytes.fetch_add(static_cast<std::int64_t>(total), std::memory_order_relaxed);
    }
    return block + lead;
}

void freeBytes(void* memory) noexcept {
    if (memory == nullptr) {
        return;
    }
    auto* start = static_cast<std::byte*>(memory);
    const BlockHeader header = *reinterpret_cast<const BlockHeader*>(start - headerRoom);
    if (header.heap != nullptr) {
        header.heap->bytes.fetch_sub(static_cast<std::int64_t>(header.bytes),
                                     std::memory_order_relaxed);
    }
    if (hasHooks(header.heap)) {
        header.heap->free(header.heap->user, start - header.lead);
    } else {
        std::free(start - header.lead);
    }
}

} // namespace earshot::detail
