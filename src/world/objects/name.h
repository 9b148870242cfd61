// An optional name for debugging. Unlike a String's, its text keeps its address when the owner
// moves.
#pragma once

#include <cstring>

#include "base/memory.h"

namespace earshot::detail {

class Name {
public:
    Name() = default;
    explicit Name(const char* text) {
        if (text != nullptr) {
            text_.assign(text, text + std::strlen(text) + 1);
        }
    }

    const char* text() const { return text_.empty() ? nullptr : text_.data(); }

private:
    Vector<char> text_;
};

} // namespace earshot::detail
