#pragma once

#include "runtime/device/complex.hpp"

namespace larmor {

// How the arrays of a distribution's size are stored. All others are double.
enum class Precision { float64, float32 };

LARMOR_INLINE constexpr Offset bytes_per_value(Precision precision) {
  return precision == Precision::float32 ? sizeof(ComplexOf<float>) : sizeof(Complex);
}

// action(float{}) or action(double{}): from a precision to code that is compiled for it.
template <class Action>
auto with_stored_type(Precision precision, Action action) {
  return precision == Precision::float32 ? action(float{}) : action(double{});
}

// Points into an array of either precision. It counts in values, so a kernel's arithmetic on it
// does not look at the precision; the kernel's Lanes, which load and store through it, know that.
class StatePointer {
 public:
  StatePointer() = default;
  LARMOR_INLINE StatePointer(void* base, Precision precision)
      : base_(base), precision_(precision) {}

  // An array of doubles is one of the two kinds.
  LARMOR_INLINE StatePointer(const Complex* values) : base_(const_cast<Complex*>(values)) {}

  LARMOR_INLINE Precision precision() const { return precision_; }
  LARMOR_INLINE bool is_null() const { return base_ == nullptr; }

  // Stored must be the type of precision().
  template <class Stored>
  LARMOR_INLINE ComplexOf<Stored>* as() const {
    return static_cast<ComplexOf<Stored>*>(base_) + offset_;
  }
  LARMOR_INLINE char* bytes() const {
    return static_cast<char*>(base_) + offset_ * bytes_per_value(precision_);
  }

  LARMOR_INLINE StatePointer& operator+=(Offset count) {
    offset_ += count;
    return *this;
  }
  friend LARMOR_INLINE StatePointer operator+(StatePointer pointer, Offset count) {
    return pointer += count;
  }

 private:
  void* base_ = nullptr;
  Offset offset_ = 0;
  Precision precision_ = Precision::float64;
  [[maybe_unused]] int filler_ = 0;  // so that equal pointers have equal bytes
};

}  // namespace larmor
