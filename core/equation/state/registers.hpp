#pragma once

#include <utility>
#include <vector>

#include "runtime/device/state_buffer.hpp"

namespace larmor {

// The arrays of a whole distribution's size, which are nearly all of the memory. Between the parts
// of a step, register 0 is the state h and the others, at least two, are free for scratch.
class Registers {
 public:
  Registers(Device& device, int count, std::size_t size, Precision precision = Precision::float64) {
    for (int i = 0; i < count; ++i) buffers_.emplace_back(device, precision, size);
  }

  StateBuffer& operator[](int index) { return buffers_[index]; }
  StatePointer state() const { return buffers_[0].data(); }
  void make_state(int index) { std::swap(buffers_[0], buffers_[index]); }

 private:
  std::vector<StateBuffer> buffers_;
};

}  // namespace larmor
