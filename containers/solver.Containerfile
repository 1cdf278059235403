# The solver, with Open MPI and an sshd that needs no root. docs/containers.md has the details.
#
#   buildah build --layers -f containers/solver.Containerfile --target cpu -t larmor-solver:cpu .
#   buildah build --layers -f containers/solver.Containerfile --target cuda -t larmor-solver:cuda .

# Debian 12. Names are in full, because buildah and podman have no default registry.
ARG BASE_IMAGE=docker.io/library/debian:12-slim
# Lends /bin/micromamba and its trusted certificates to the CUDA stages.
ARG MICROMAMBA_IMAGE=docker.io/mambaorg/micromamba:2
ARG CUDA_LIBRARIES="cuda-version=13.0 cuda-cudart cuda-nvrtc libcublas openmpi=4.1.6 ucx"

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${BASE_IMAGE} AS common
# The package's host keys would be the same in every copy of the image. Each job brings its own.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      libcap2-bin libfmt9 libgomp1 libopenblas0-pthread openssh-client openssh-server procps \
 && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_* \
 && useradd --uid 1000 --user-group --create-home --shell /bin/bash --password '*' larmor \
 && echo 'source /tmp/worker-environment 2>/dev/null' >/home/larmor/.bashrc \
 && install -D /usr/bin/setpriv /usr/local/libexec/setpriv-ipc-lock \
 && setcap cap_ipc_lock=p /usr/local/libexec/setpriv-ipc-lock

FROM common AS toolchain
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ccache cmake g++ libcli11-dev libfmt-dev libopenblas-dev ninja-build nlohmann-json3-dev
# The two builds share their objects. Only one MPI adds -pthread, which -fopenmp implies in both.
ENV CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache \
    CCACHE_DIR=/var/cache/ccache CCACHE_IGNOREOPTIONS=-pthread

FROM toolchain AS cpu-build
RUN DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends libopenmpi-dev
COPY VERSION /source/
COPY core /source/core
ARG LARMOR_ARCH=""
RUN --mount=type=cache,target=/var/cache/ccache \
    cmake -S /source/core -B /build -DLARMOR_ARCH="${LARMOR_ARCH}" -DLARMOR_TESTS=OFF -DLARMOR_CUDA=OFF \
 && cmake --build /build --target larmor-solve --parallel "$(nproc)"

FROM common AS cpu
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends openmpi-bin \
 && rm -rf /var/lib/apt/lists/*
COPY containers/mpijob/ssh/ /etc/ssh/
COPY containers/mpijob/bin/ scripts/bind-rank /usr/local/bin/
COPY --from=cpu-build /build/bin/larmor-solve /usr/local/bin/
USER 1000:1000
CMD ["larmor-solve", "--help"]

# Debian's Open MPI is not CUDA-aware, so conda-forge's is used. The compiler's 2 GB are removed in
# the step that installs them, and so are never written to a layer.
FROM toolchain AS cuda-build
COPY VERSION /source/
COPY core /source/core
ARG CUDA_LIBRARIES
ARG CUDA_ARCHITECTURES=""
ARG LARMOR_ARCH=""
RUN --mount=type=bind,from=micromamba,target=/mnt \
    --mount=type=cache,target=/var/cache/conda \
    --mount=type=cache,target=/var/cache/ccache \
    /mnt/bin/micromamba create --yes --quiet --root-prefix /var/cache/conda --prefix /opt/cuda \
      --ssl-verify /mnt/etc/ssl/certs/ca-certificates.crt --override-channels --channel conda-forge \
      ${CUDA_LIBRARIES} cuda-nvcc-impl cuda-cudart-dev cuda-nvrtc-dev libcublas-dev \
 && OMPI_CXX=g++ cmake -S /source/core -B /build -DLARMOR_ARCH="${LARMOR_ARCH}" -DLARMOR_TESTS=OFF \
      -DLARMOR_CUDA=ON ${CUDA_ARCHITECTURES:+"-DCMAKE_CUDA_ARCHITECTURES=$CUDA_ARCHITECTURES"} \
      -DCMAKE_CUDA_COMPILER=/opt/cuda/bin/nvcc -DCMAKE_CUDA_HOST_COMPILER=g++ \
      -DMPI_CXX_COMPILER=/opt/cuda/bin/mpicxx \
 && cmake --build /build --target larmor-solve --parallel "$(nproc)" \
 && rm -rf /opt/cuda

FROM common AS cuda
ARG CUDA_LIBRARIES
# conda-forge's settings turn CUDA and UCX off, which are the reasons for having it.
RUN --mount=type=bind,from=micromamba,target=/mnt \
    --mount=type=cache,target=/var/cache/conda \
    /mnt/bin/micromamba create --yes --quiet --root-prefix /var/cache/conda --prefix /opt/cuda \
      --ssl-verify /mnt/etc/ssl/certs/ca-certificates.crt --override-channels --channel conda-forge \
      ${CUDA_LIBRARIES} \
 && printf '%s\n' 'opal_cuda_support = 1' 'opal_warn_on_missing_libcuda = 0' \
      >/opt/cuda/etc/openmpi-mca-params.conf
# GKE mounts the driver in /usr/local/nvidia. NVIDIA's container toolkit reads the last variable.
ENV PATH=/opt/cuda/bin:/usr/local/nvidia/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY containers/mpijob/ssh/ /etc/ssh/
COPY containers/mpijob/bin/ scripts/bind-rank /usr/local/bin/
COPY --from=cuda-build /build/bin/larmor-solve /usr/local/bin/
USER 1000:1000
CMD ["larmor-solve", "--help"]
