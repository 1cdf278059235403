# CMake's settings for a solver that other machines will run: cmake -C packaging/portable.cmake
set(LARMOR_ARCH "" CACHE STRING "" FORCE)
set(LARMOR_TESTS OFF CACHE BOOL "" FORCE)
# Each distribution has another libfmt, so its headers alone are used.
set(FMT_LIBRARY "" CACHE FILEPATH "" FORCE)
# Where packaging/build puts CUDA's libraries. No path of the building machine is kept.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON CACHE BOOL "" FORCE)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/larmor" CACHE STRING "" FORCE)
