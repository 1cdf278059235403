# shellcheck shell=bash
# Sourced by the other scripts, from the repository root: finds out which tools are usable.

have() { command -v "$1" >/dev/null; }

# That of environment.yml, rather than any other that happens to be active.
in_our_conda_environment() { [[ -f ${CONDA_PREFIX:-/nonexistent}/include/CLI/CLI.hpp ]]; }

# at_least WANTED FOUND compares dotted versions.
at_least() { printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort; }

# Prints the C++ compiler: $CXX, or else a g++ of version 12 or later.
find_compiler() {
  local name
  [[ -n ${CXX:-} ]] && echo "$CXX" && return
  for name in g++ g++-12; do
    have $name && at_least 12 "$($name -dumpversion)" && echo $name && return
  done
  return 1
}

# Prints a CMake of version 3.24 or later.
find_cmake() {
  local name
  for name in cmake .venv/bin/cmake; do
    have $name && at_least 3.24 "$($name --version | awk 'NR == 1 {print $3}')" &&
      echo $name && return
  done
  return 1
}

# Go 1.21 and later can fetch the version that go.mod names, unless they are told not to.
have_go() { go list -m >/dev/null 2>&1; }

# The versions are those of "engines" in web/package.json.
have_node() {
  local version
  have node && have npm && version=$(node --print process.versions.node) &&
    { at_least 22.13 "$version" || { [[ $version == 20.* ]] && at_least 20.19 "$version"; }; }
}

# Prints the apt package of the library that `larmor export` loads. Its name changes with the release.
netcdf_package() {
  local name
  name=$(apt-cache search --names-only '^libnetcdf[0-9]+(t64)?$' | sort --version-sort | awk 'END {print $1}')
  echo "${name:-libnetcdf-dev}"
}

# Where web/playwright.config.ts looks for them.
have_chromium() {
  have "${CHROMIUM:-chromium-headless-shell}" || have chromium || have chromium-browser || have google-chrome
}

have_firefox() { have "${FIREFOX:-firefox-esr}" || have firefox; }

# What scripts/conda-tool installed. Go and Node.js come first, because the system's may be too old.
PATH=$PWD/.tools/go/bin:$PWD/.tools/node/bin:$PATH:$PWD/.tools/buf/bin:$PWD/.tools/golangci-lint/bin
