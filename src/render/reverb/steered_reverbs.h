// The reverbs that reflections ring in, one for each decay class. Each is heard partly from the
// mean direction of what it holds, and partly from all round.
#pragma once

#include "render/bands/crossover.h"
#include "render/control/panner.h"
#include "render/voices/voice.h"

namespace earshot::detail {

class SteeredReverbs {
public:
    SteeredReverbs(const Layout& layout, float rate);

    // Fades the tails out.
    void cut();
    // Takes the classes' joined inputs. The part with a direction goes into the wet channels, and
    // the rest is added to `diffuse`, which has a row for each output. False if all are silent.
    bool render(const Crossover& inputs, const glm::mat3& listenerAxes, const VoiceContext& context,
                FeedbackReverb::Signals& scratch, Row* diffuse);

private:
    struct Steered {
        Steered(const Layout& layout, float rate, float decayTime);

        FeedbackReverb reverb;
        History history; // the delay line for the lag between the ears
        PannedSound panned;
        Voice directed;
        Vec3f lean{0};         // in the world's axes
        Vec3f heardLean{0};    // in the listener's axes, as last panned
        float diffuseGain = 0; // the current gain, which glides to diffuseGoal
        float diffuseGoal = 0;
        bool ringing = false;
    };

    void steer(Steered& each, const Vec3f& lean, const VoiceContext& context);

    const Layout& layout_;
    float rate_;
    Panner panner_;
    Vector<Steered> classes_;
};

} // namespace earshot::detail
