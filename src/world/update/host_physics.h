// Lets the host's physics engine cast the occlusion rays. Each update sends the host one batch of
// rays, and the answer may come at once or in a later update.
#pragma once

#include <earshot/physics.h>

#include "world/update/pair_work.h"

namespace earshot::detail {

struct HostHit {
    std::uint32_t ray = 0;
    float distance = 0;
    float value = 0;
    Bands gains;
};

class HostPhysics {
public:
    void set(EarshotCastFn cast, void* user);
    bool enabled() const { return cast_ != nullptr; }
    // Whether set() has changed anything since this was last called.
    bool takeChange() { return std::exchange(changed_, false); }

    // Stores a batch's hits for the next exchange(). Throws, and stores none, if the batch is not
    // waiting for an answer or a hit names an unknown ray.
    void answer(std::uint64_t id, std::span<HostHit> hits);
    // A reusable buffer for answer()'s hits, so that a steady update allocates nothing.
    Vector<HostHit>& hitBuffer() { return hits_; }

    // Applies the answers so far, asks for the rays that are due, and applies any answer that is
    // given at once. Afterwards every pair's rayPlan is `none`.
    void exchange(const UpdateContext& context, Pool<Listener>& listeners,
                  std::span<PairWork* const> works);

private:
    // One pair's part of a batch.
    struct Question {
        std::uint64_t listener = 0;
        std::uint32_t slot = 0;
        std::int32_t mode = 0;
        std::uint32_t firstRay = 0;
        std::uint32_t patternSize = 0;
        std::uint32_t rayCount = 0; // not counting feelers: see planBlindRays()
    };

    struct Batch {
        std::uint64_t id = 0; // the number of the update that asked
        double age = 0;
        bool answered = false;
        Vector<Question> questions;
        Vector<Segment> rays;
        Vector<std::uint32_t> hitLimits;
        Vector<Transmission> found;
    };

    void ask(const UpdateContext& context, const PairWork& work, Batch& batch);
    void takeIn(const UpdateContext& context, Pool<Listener>& listeners);

    EarshotCastFn cast_ = nullptr;
    void* user_ = nullptr;
    bool changed_ = false;
    Vector<Batch> batches_;
    Batch spare_; // a finished batch, kept to reuse its memory
    Vector<EarshotPhysicsRay> hostRays_;
    Vector<HostHit> hits_;
};

} // namespace earshot::detail
