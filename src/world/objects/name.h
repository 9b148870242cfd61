#pragma once

#include <cstring>

#include "base/memory.h"

namespace earshot::detail {

// An optional label. Unlike a String's, its text stays put when its owner moves.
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
