#include "backend/cpu/instruction_set.hpp"

namespace larmor {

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
