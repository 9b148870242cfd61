/* Assertions for the frozen C and C++ clients. The first that fails ends the program. */
#ifndef COMPAT_CHECK_H
#define COMPAT_CHECK_H

#include <earshot/base.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check_at(int holds, const char* what, double value, const char* file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s is %g\nThe last error was: %s\n", file, line, what, value,
                earshot_last_error());
        exit(1);
    }
}

static inline void near_at(double value, double wanted, double within, const char* what,
                           const char* file, int line) {
    check_at(fabs(value - wanted) <= within, what, value, file, line);
}

#define CHECK(holds) check_at((holds), #holds, 0, __FILE__, __LINE__)
#define NEAR(value, wanted, within) near_at(value, wanted, within, #value, __FILE__, __LINE__)
#define OK(call) NEAR(call, EARSHOT_OK, 0)
#define DECIBELS(gain) (20 * log10((double)(gain)))

/* Fills `samples` with a tone of peak 1, which is 1 kHz at a rate of 48 kHz. */
static inline void fill_tone(float* samples, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        samples[frame] = (float)sin(2 * 3.14159265358979 * frame / 48);
    }
}

/* The peak of the tone that has the same power as every `stride`th sample. */
static inline double peak_of(const float* samples, int frames, int stride) {
    double energy = 0;
    for (int frame = 0; frame < frames; ++frame) {
        energy += (double)samples[frame * stride] * samples[frame * stride];
    }
    return sqrt(2 * energy / frames);
}

#endif
