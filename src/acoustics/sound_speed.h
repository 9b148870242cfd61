#pragma once

namespace earshot::detail {

inline constexpr float soundSpeed = 343; // metres a second

} // namespace earshot::detail
