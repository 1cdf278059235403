#pragma once

#include <cstddef>

namespace larmor {

// What this process could still take: the machine's free memory, or its control group's if less.
std::size_t available_host_bytes();

std::size_t peak_host_bytes();

// Asks for them for an array that is not yet touched. They make its first touch and its strides
// cheaper.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace larmor
