// The built-in materials. docs/level.md says what each one is.
//
// Transmission losses are from Bies, Hansen and Howard, "Engineering Noise Control", except that
// concrete_floor, concrete_block and the two drywalls are from ASHRAE. Bands that those sources
// lack are estimates. A missing 63 Hz is 6 dB under 125 Hz, by the mass law: this applies to glass,
// metal_door, steel and vinyl_curtain. A missing 8 kHz is 3 dB over 4 kHz: this applies to those
// four and to the ASHRAE materials. All of curtain is the mass law for a limp, airtight sheet of
// 0.2 kg per square metre, so an open weave loses less.
//
// Absorption is that of the nearest surface in the materials table of pyroomacoustics (EPFL LCAV),
// or for concrete_block, in Barron, "Industrial Noise Control and Acoustics". 63 Hz repeats 125 Hz,
// and 8 kHz repeats 4 kHz.
#include "acoustics/presets.h"

namespace earshot::detail {
namespace {

using Octaves = std::array<float, bandCount>;

constexpr Octaves smoothConcrete{0.01F, 0.01F, 0.01F, 0.02F, 0.02F, 0.02F, 0.05F, 0.05F};
constexpr Octaves concreteFloor{0.01F, 0.01F, 0.03F, 0.05F, 0.02F, 0.02F, 0.02F, 0.02F};
constexpr Octaves coarseBlock{0.36F, 0.36F, 0.44F, 0.31F, 0.29F, 0.39F, 0.25F, 0.25F};
constexpr Octaves renderedBrick{0.01F, 0.01F, 0.02F, 0.02F, 0.03F, 0.03F, 0.04F, 0.04F};
constexpr Octaves boardOnBattens{0.20F, 0.20F, 0.15F, 0.10F, 0.08F, 0.04F, 0.02F, 0.02F};
constexpr Octaves boardOnStuds{0.15F, 0.15F, 0.10F, 0.06F, 0.04F, 0.04F, 0.05F, 0.05F};
constexpr Octaves thinPane{0.08F, 0.08F, 0.04F, 0.03F, 0.03F, 0.02F, 0.02F, 0.02F};
constexpr Octaves windowPane{0.10F, 0.10F, 0.05F, 0.04F, 0.03F, 0.03F, 0.03F, 0.03F};
constexpr Octaves doublePane{0.15F, 0.15F, 0.05F, 0.03F, 0.03F, 0.02F, 0.02F, 0.02F};
constexpr Octaves thinPlywood{0.42F, 0.42F, 0.21F, 0.10F, 0.08F, 0.06F, 0.06F, 0.06F};
constexpr Octaves solidDoor{0.14F, 0.14F, 0.10F, 0.06F, 0.08F, 0.10F, 0.10F, 0.10F};
constexpr Octaves hardSurface{0.02F, 0.02F, 0.02F, 0.03F, 0.03F, 0.04F, 0.05F, 0.05F};
constexpr Octaves woodOnStuds{0.18F, 0.18F, 0.12F, 0.10F, 0.09F, 0.08F, 0.07F, 0.07F};
constexpr Octaves lightCurtain{0.05F, 0.05F, 0.06F, 0.39F, 0.63F, 0.70F, 0.73F, 0.73F};

// Scattering values are estimates. Guides to room acoustics programs give 0.02 to 0.05 for smooth
// surfaces, 0.1 to 0.2 for brickwork with open joints and 0.3 for a bookshelf (Zeng, Christensen
// and Rindel, Applied Acoustics 67, 2006, as other programs quote it). These take the top of those
// ranges or more, because a game's flat face stands for a surface with its trim and fittings.
constexpr float polished = 0.05F;
constexpr float flat = 0.1F;
constexpr float jointed = 0.2F;
constexpr float folded = 0.4F;

constexpr std::array<Preset, 21> presetTable{{
    {"thin_concrete", {32, 37, 36, 45, 52, 59, 62, 63}, smoothConcrete, flat, 0.1F, false},
    {"concrete", {36, 42, 41, 50, 57, 60, 65, 70}, smoothConcrete, flat, 0.2F, false},
    {"concrete_floor", {40, 40, 40, 49, 58, 67, 76, 79}, concreteFloor, flat, 0.15F, false},
    {"concrete_block", {35, 35, 41, 44, 50, 57, 64, 67}, coarseBlock, jointed, 0.2F, false},
    {"brick", {30, 36, 37, 40, 46, 54, 57, 59}, renderedBrick, flat, 0.125F, false},
    {"thick_brick", {34, 41, 45, 48, 56, 65, 69, 72}, renderedBrick, flat, 0.255F, false},
    {"plasterboard", {9, 15, 20, 24, 29, 32, 35, 38}, boardOnBattens, flat, 0, false},
    {"drywall", {18, 16, 33, 47, 55, 43, 47, 50}, boardOnStuds, flat, 0, false},
    {"insulated_drywall", {16, 23, 44, 58, 64, 52, 53, 56}, boardOnStuds, flat, 0, false},
    {"glass", {14, 20, 22, 28, 34, 29, 28, 31}, thinPane, polished, 0, false},
    {"thick_glass", {18, 18, 25, 31, 32, 28, 36, 39}, windowPane, polished, 0, false},
    {"double_glazing", {20, 28, 30, 38, 45, 45, 53, 50}, doublePane, polished, 0, false},
    {"hollow_door", {1, 12, 13, 14, 16, 18, 24, 26}, thinPlywood, flat, 0, false},
    {"wood_door", {13, 17, 21, 26, 29, 31, 34, 32}, solidDoor, jointed, 0.043F, false},
    {"metal_door", {20, 26, 26, 28, 32, 32, 40, 43}, hardSurface, flat, 0, false},
    {"sheet_metal", {9, 14, 21, 27, 32, 37, 43, 42}, hardSurface, polished, 0, false},
    {"steel", {21, 27, 35, 41, 39, 39, 46, 49}, hardSurface, polished, 0, false},
    {"plywood", {6, 9, 13, 16, 21, 27, 29, 33}, thinPlywood, flat, 0, false},
    {"wood", {15, 19, 23, 25, 30, 37, 42, 46}, woodOnStuds, jointed, 0.05F, false},
    {"vinyl_curtain", {9, 15, 19, 21, 28, 33, 37, 40}, hardSurface, folded, 0, true},
    {"curtain", {0, 0.2F, 0.6F, 2, 5.2F, 10.1F, 15.8F, 21.7F}, lightCurtain, folded, 0, true},
}};

} // namespace

std::span<const Preset> presets() { return presetTable; }

} // namespace earshot::detail
