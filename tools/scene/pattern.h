#pragma once

#include <string_view>

namespace earshot::scene {

// Whether the whole of `name` fits `pattern`, in which * stands for any text or none. Fold both
// first to ignore case.
bool fitsPattern(std::string_view name, std::string_view pattern);

} // namespace earshot::scene
