#include "acoustics/air_absorption.h"
#include "api/arguments.h"

using namespace earshot::detail;

EarshotStatus earshot_attenuation_init(EarshotAttenuation* attenuation, size_t size) {
    return initStruct(__func__, attenuation, size, attenuationDefaults);
}

EarshotStatus earshot_distance_gain(const EarshotAttenuation* attenuation, float distance,
                                    float* gain) {
    return guarded(__func__, [&] {
        const Falloff falloff = readFalloff({}, &required(attenuation, "attenuation"));
        requireRange(distance, 0, anyFloat, "distance");
        required(gain, "gain") = falloff.attenuation.gain(distance);
    });
}

EarshotStatus earshot_cone_gain(const EarshotAttenuation* attenuation, float degrees, float* gain) {
    return guarded(__func__, [&] {
        const Falloff falloff = readFalloff({}, &required(attenuation, "attenuation"));
        requireRange(degrees, 0, 180, "degrees");
        required(gain, "gain") = falloff.cone.gain(degrees);
    });
}

EarshotStatus earshot_air_gains(float metres, float celsius, float humidity,
                                float gains[EARSHOT_BAND_COUNT]) {
    return guarded(__func__, [&] {
        requireRange(metres, 0, anyFloat, "metres");
        requireRange(celsius, -50, 60, "celsius");
        requireRange(humidity, 0, 100, "humidity");
        std::ranges::copy(gainsFromLoss(airLossPerMetre(celsius, humidity) * metres).values,
                          &required(gains, "gains"));
    });
}
