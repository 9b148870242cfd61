// The speed of sound in air at 20 degrees Celsius.
#pragma once

namespace earshot::detail {

inline constexpr float soundSpeed = 343; // metres a second

} // namespace earshot::detail
