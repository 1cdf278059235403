#pragma once

#include <memory>
#include <vector>

#include "runtime/device/device.hpp"

namespace larmor {

// An array in a device's memory, zero at first.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Device& device, std::size_t size)
      : memory_(size == 0 ? nullptr : static_cast<T*>(device.allocate(size * sizeof(T))),
                Release{&device}),
        size_(size) {}
  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size()) {
    upload(values);
  }

  T* data() const { return memory_.get(); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  void zero() {
    if (!empty()) device().zero(data(), size_ * sizeof(T));
  }

  void upload(const std::vector<T>& values, std::size_t first = 0) {
    if (!values.empty()) device().upload(data() + first, values.data(), values.size() * sizeof(T));
  }

  std::vector<T> download(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    if (count > 0) device().download(values.data(), data() + first, count * sizeof(T));
    return values;
  }
  std::vector<T> download() const { return download(0, size_); }

 private:
  struct Release {
    Device* device;
    void operator()(T* memory) const { device->release(memory); }
  };

  Device& device() const { return *memory_.get_deleter().device; }

  std::unique_ptr<T, Release> memory_{nullptr, Release{nullptr}};
  std::size_t size_ = 0;
};

}  // namespace larmor
