// Changes that keep a text file well formed. Random bytes seldom do, so by themselves they test
// little but the first check of syntax.
#pragma once

#include <cstdint>
#include <random>
#include <string>

namespace earshot::fuzz {

using Random = std::minstd_rand;

// One of libFuzzer's own changes, within `mostBytes`.
void mutateBytes(std::string& bytes, size_t mostBytes);
// Replaces a number, or copies or deletes a line or a JSON member, or else calls mutateBytes.
void mutateText(std::string& text, size_t mostBytes, Random& random);
// Copies a mutated input back to libFuzzer's buffer, and returns its size.
size_t giveBack(const std::string& bytes, uint8_t* data, size_t mostBytes);
// The body of a LLVMFuzzerCustomMutator that only calls mutateText.
size_t mutateAsText(uint8_t* data, size_t size, size_t mostBytes, unsigned seed);

} // namespace earshot::fuzz
