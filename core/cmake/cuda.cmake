# Adds the CUDA back end to larmor_core.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(for_every_gpu ON)
  set(CMAKE_CUDA_ARCHITECTURES 80)
endif()
enable_language(CUDA)
# Debian 12's CMake does not know this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
find_package(CUDAToolkit 12.8 REQUIRED)

# Machine code runs on the later cards of its major version, and 80's PTX on any other that is newer.
if(for_every_gpu)
  list(APPEND CMAKE_CUDA_ARCHITECTURES 90-real 100-real 120-real)
  if(CUDAToolkit_VERSION_MAJOR LESS 13)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 70-real)
  else()
    list(APPEND CMAKE_CUDA_ARCHITECTURES 75-real)
  endif()
endif()

# NVRTC compiles the bracket for each grid from these headers, which are built into the program.
set(kernel_headers
  runtime/device/complex.hpp runtime/device/state_pointer.hpp runtime/device/lanes.hpp
  equation/state/phase_space_view.hpp equation/state/stage_update.hpp
  equation/nonlinear/bracket_task.hpp equation/nonlinear/butterfly.hpp backend/cuda/bracket_layout.hpp
  backend/cuda/bracket_schedule.hpp backend/cuda/shared_transform.hpp backend/cuda/float_update.hpp
  backend/cuda/bracket_kernel.hpp backend/cuda/gpu_block.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_headers})
foreach(header ${kernel_headers})
  file(READ ${header} text)
  string(APPEND header_names "\"${header}\",\n")
  string(APPEND header_texts "R\"header(${text})header\",\n")
endforeach()
file(CONFIGURE OUTPUT generated/kernel_headers.hpp @ONLY CONTENT "#pragma once
inline const char* const kernel_header_names[] = {@header_names@};
inline const char* const kernel_header_texts[] = {@header_texts@};
")

file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda/*.cpp backend/cuda/*.cu)
list(FILTER cuda_sources EXCLUDE REGEX "(_test|/bracket_(plan|cost))\\.cpp$")
set_target_properties(larmor_core PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
target_sources(larmor_core PRIVATE ${cuda_sources})
target_include_directories(larmor_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_options(larmor_core PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--threads=0>")
set_source_files_properties(backend/devices.cpp PROPERTIES COMPILE_DEFINITIONS LARMOR_WITH_CUDA)
target_link_libraries(larmor_core PRIVATE CUDA::cudart_static CUDA::cublas CUDA::nvrtc)
