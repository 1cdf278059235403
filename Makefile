# The entry points. docs/building.md describes them.

BUILD ?= build
CMAKE_FLAGS ?=
PYTEST_FLAGS ?=
PLAYWRIGHT_FLAGS ?=
DATA ?= runs/service
LISTEN ?= 127.0.0.1:8080
PREFIX = /usr/local
PACKAGE_BUILD ?= build-package

SOLVER := $(BUILD)/bin/larmor-solve
LARMOR := $(BUILD)/bin/larmor

.PHONY: setup build run serve install uninstall package generate solver-mpich solver-openmpi5 test-mpi
.PHONY: test test-solver test-service test-web test-cluster test-slurm test-install test-nfs
.PHONY: benchmark-service benchmark-web sanitize lint dependencies clean

# What scripts/setup installs where the system has no Go.
export PATH := $(CURDIR)/.tools/go/bin:$(PATH)

# npm mostly waits for the network, so it works beside the compiler.
build:
	@scripts/web build & scripts/build $(BUILD) larmor-solve $(CMAKE_FLAGS) && wait $$!
	@scripts/build-larmor $(BUILD)

setup:
	@scripts/setup build

# $(call relink,DIRECTORY,FLAGS) links the solver of $(BUILD) with other libraries.
relink = scripts/build $(BUILD) larmor-solve $(CMAKE_FLAGS) && \
  scripts/build $1 larmor-solve $(CMAKE_FLAGS) -DLARMOR_CORE_FROM=$(abspath $(BUILD)) -DLARMOR_TESTS=OFF $2

solver-mpich:
	@scripts/setup mpich
	@$(call relink,build-mpich,-DMPI_EXECUTABLE_SUFFIX=.mpich)

# It also has netlib's BLAS and LAPACK, in place of OpenBLAS.
solver-openmpi5: NETLIB = $(wildcard /usr/lib/*/lapack/liblapack.so.3 /usr/lib/*/blas/libblas.so.3)
solver-openmpi5:
	@scripts/setup mpich
	@scripts/conda-tool openmpi5 openmpi=5
	@export OMPI_CXX=g++ && $(call relink,build-openmpi5,-DMPI_CXX_COMPILER=$(CURDIR)/.tools/openmpi5/bin/mpicxx \
	  "-DLAPACK_LIBRARIES=$(word 1,$(NETLIB));$(word 2,$(NETLIB))")

run: setup
	@$(MAKE) --no-print-directory build
	@scripts/run-example $(LARMOR) $(DATA) $(LISTEN)

serve: setup
	@$(MAKE) --no-print-directory build
	$(LARMOR) serve --data $(DATA) --listen $(LISTEN)

# Under sudo it installs what has been built, so that root leaves no files in the tree.
install:
ifeq ($(and $(SUDO_USER),$(wildcard $(SOLVER)),$(wildcard $(LARMOR))),)
	@scripts/setup build
	@$(MAKE) --no-print-directory build
endif
	@packaging/install $(BUILD) "$(PREFIX)" "$(DESTDIR)"

uninstall:
	@packaging/install --remove "$(PREFIX)" "$(DESTDIR)"

package:
	@scripts/setup package
	@$(MAKE) --no-print-directory build BUILD=$(PACKAGE_BUILD) CMAKE_FLAGS='-C packaging/portable.cmake $(CMAKE_FLAGS)'
	@packaging/build $(PACKAGE_BUILD) dist

test: test-solver test-service test-web

test-solver:
	@scripts/setup test
	@scripts/build $(BUILD) all $(CMAKE_FLAGS)
	$(BUILD)/bin/larmor-tests --gtest_brief=1
	LARMOR_AVX512=0 $(BUILD)/bin/larmor-tests --gtest_brief=1 --gtest_filter='*Bracket*:*Linear*:Device.*'
	.venv/bin/python -m pytest --solver=$(SOLVER) --ignore=tests/service $(PYTEST_FLAGS)

# The linter runs go vet, which would analyse every library again here.
test-service:
	@scripts/setup test
	@$(MAKE) --no-print-directory build
	LARMOR_SOLVER=$(abspath $(SOLVER)) CGO_ENABLED=1 CC=$${CC:-gcc} go test -race -vet=off ./...
	.venv/bin/python -m pytest --solver=$(SOLVER) tests/service $(PYTEST_FLAGS)

test-web:
	@scripts/setup browser
	@$(MAKE) --no-print-directory build
	LARMOR_SOLVER=$(abspath $(SOLVER)) scripts/web test
	LARMOR=$(abspath $(LARMOR)) scripts/web test:browser $(PLAYWRIGHT_FLAGS)

test-cluster:
	@scripts/setup test
	@$(MAKE) --no-print-directory build
	tests/cluster/run --solver=$(SOLVER) $(PYTEST_FLAGS)

test-mpi: build solver-mpich solver-openmpi5
	@scripts/setup test
	@scripts/setup slurm-test
	.venv/bin/python -m pytest --solver=$(SOLVER) tests/mpi $(PYTEST_FLAGS)

test-slurm:
	@scripts/setup slurm-test
	@$(MAKE) --no-print-directory build solver-mpich
	tests/slurm/run --solver=$(SOLVER) $(PYTEST_FLAGS)

test-install:
	@scripts/setup install-test
	.venv/bin/python -m pytest tests/install $(PYTEST_FLAGS)

# The emulated processor has no AVX-512, so a machine that has it needs a solver that does not assume it.
ifeq ($(shell grep -sc avx512f /proc/cpuinfo),0)
test-nfs: NFS_BUILD = $(BUILD)
else
test-nfs: NFS_BUILD = build-nfs/portable
test-nfs: NFS_FLAGS = -DLARMOR_ARCH= -DLARMOR_CUDA=OFF
endif
test-nfs:
	@scripts/setup nfs-test
	@scripts/build $(NFS_BUILD) larmor-solve $(NFS_FLAGS) $(CMAKE_FLAGS)
	.venv/bin/python -m pytest --solver=$(NFS_BUILD)/bin/larmor-solve tests/nfs $(PYTEST_FLAGS)

benchmark-web: build
	@scripts/setup browser
	LARMOR=$(abspath $(LARMOR)) scripts/web benchmark

benchmark-service: build
	go run ./services/cmd/service-benchmark --larmor $(BUILD)/bin/larmor

# One test asks for more memory than there is. Open MPI leaks, so its ranks alone go without that check.
sanitize: export ASAN_OPTIONS := allocator_may_return_null=1
sanitize: export UBSAN_OPTIONS := print_stacktrace=1
sanitize: export OMPI_MCA_mca_base_env_list := LSAN_OPTIONS=detect_leaks=0
sanitize:
	@$(MAKE) --no-print-directory test-solver BUILD=build-sanitize \
	  CMAKE_FLAGS='-DLARMOR_SANITIZE=ON -DLARMOR_CUDA=OFF $(CMAKE_FLAGS)' \
	  PYTEST_FLAGS="-m 'not process_memory' $(PYTEST_FLAGS)"

# clang-tidy reads the compile commands and generated headers of a build.
lint:
	@scripts/setup lint
	@scripts/build $(BUILD) larmor-solve $(CMAKE_FLAGS)
	@BUILD=$(BUILD) scripts/lint

generate:
	@scripts/setup lint
	scripts/generate

dependencies: setup
	@scripts/gather-headers deps

clean:
	rm -rf $(BUILD) $(PACKAGE_BUILD) dist build-cuda build-gpu build-mpich build-openmpi5 build-sanitize web/dist/app web/dist/report
