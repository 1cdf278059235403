#include "backend/cpu/instruction_set.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace larmor {

#ifdef __x86_64__
FlushTinyNumbers::FlushTinyNumbers() : earlier_(_mm_getcsr()) {
  _mm_setcsr(earlier_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}
FlushTinyNumbers::~FlushTinyNumbers() { _mm_setcsr(earlier_); }
#else
FlushTinyNumbers::FlushTinyNumbers() = default;
FlushTinyNumbers::~FlushTinyNumbers() = default;
#endif

std::string_view vector_instructions() {
#ifdef LARMOR_CHOOSES_AVX2
  if (instruction_set_detail::has_avx2()) return "AVX2";
#endif
#if defined(__AVX2__)
  return "AVX2";
#elif defined(__AVX__)
  return "AVX";
#elif defined(__SSE2__)
  return "SSE2";
#elif defined(__ARM_NEON)
  return "NEON";
#else
  return "portable code";
#endif
}

}  // namespace larmor
