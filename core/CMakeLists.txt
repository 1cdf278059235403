cmake_minimum_required(VERSION 3.24)
file(STRINGS ../VERSION version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../VERSION)
project(Larmor VERSION ${version} LANGUAGES CXX)

option(LARMOR_TESTS "Build the unit tests" ON)
option(LARMOR_SANITIZE "Stop at the first memory error or undefined behaviour in host code" OFF)
set(LARMOR_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO where nvcc is found")
set(LARMOR_ARCH native CACHE STRING "Value of -march for the CPU back end; empty for the default")
set(LARMOR_CORE_FROM "" CACHE PATH "A build with the same settings but another MPI, whose code is reused")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)

# A folder for each part; a part's tests and benchmarks sit beside its code.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(tests ${sources})
list(FILTER tests INCLUDE REGEX "(_test\\.cpp|/core/testing/.*)$")
list(FILTER tests EXCLUDE REGEX "/(reference|ranks)_test\\.cpp$")
list(FILTER sources EXCLUDE REGEX "(_test\\.cpp|_fuzz\\.cpp|/main\\.cpp|/core/(testing|backend/cuda)/.*)$")
list(APPEND sources ${PROJECT_SOURCE_DIR}/backend/cuda/bracket_plan.cpp
  ${PROJECT_SOURCE_DIR}/backend/cuda/bracket_cost.cpp) # for --check

add_library(larmor_core STATIC ${sources})
target_include_directories(larmor_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(larmor_core PUBLIC larmor_dependencies)
target_compile_options(larmor_core PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-psabi;-fno-math-errno;-ffp-contract=fast>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${LARMOR_ARCH}>>:-march=${LARMOR_ARCH}>")

target_compile_definitions(larmor_core PUBLIC LARMOR_VERSION="${PROJECT_VERSION}")

if(LARMOR_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  target_compile_options(larmor_core PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  target_link_options(larmor_core PUBLIC ${sanitizers})
  # The kernels' many small temporaries must stay in registers, or a step takes four times as long.
  file(GLOB kernels backend/cpu/*.cpp)
  set_source_files_properties(${kernels} PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope")
endif()

# A kernel's structs of vectors must be taken apart into registers, however large they are.
file(GLOB cpu_sources backend/cpu/*.cpp)
set_property(SOURCE ${cpu_sources} APPEND PROPERTY COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=2048>")
# Lets the compiler drop the additions of a transform's padding.
set_property(SOURCE backend/cpu/padded_transform.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-signed-zeros)

if(LARMOR_CUDA STREQUAL AUTO)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(LARMOR_CUDA AND (CMAKE_CUDA_COMPILER OR NOT LARMOR_CUDA STREQUAL AUTO))
  include(cmake/cuda.cmake)
else()
  list(FILTER tests EXCLUDE REGEX "_cuda_test\\.cpp$")
endif()

add_executable(larmor-solve run/main.cpp)
target_link_libraries(larmor-solve PRIVATE larmor_core)
include(cmake/build_time.cmake)

if(LARMOR_TESTS)
  include(cmake/googletest.cmake)
  add_executable(larmor-tests ${tests})
  target_compile_definitions(larmor-tests PRIVATE LARMOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(larmor-tests PRIVATE larmor_core GTest::gtest_main)
  add_executable(larmor-reference-tests files/analysis/reference_test.cpp)
  target_link_libraries(larmor-reference-tests PRIVATE larmor_core GTest::gtest_main)
  add_executable(larmor-ranks-tests equation/ranks_test.cpp testing/rig.cpp)
  target_link_libraries(larmor-ranks-tests PRIVATE larmor_core GTest::gtest_main)
endif()
