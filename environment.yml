# Everything that `make run` and `make test` need, for machines without root or apt:
#   conda env create -f environment.yml && conda activate larmor
name: larmor
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=13
  - cmake>=3.24
  - ninja
  - make
  - openblas
  - fmt=11
  - cli11
  - nlohmann_json
  - gtest
  - openmpi
  - libnetcdf
  - go-nocgo=1.26
  - python=3.12
  - nodejs=22
