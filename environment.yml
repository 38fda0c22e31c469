# What ./run installs to build and test foresee. Nothing here is tied to one processor or system.
name: foresee
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.14.1=cpu*
  - cxx-compiler=2.0.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  - re2c=4.4
  - cli11=2.7
  - cpp-httplib=0.43.2
  - curl=8
  - gtest=1.18
  - indicators=2.3
  - libabseil=20260526
  - libedit=3.1
  - libgit2=1.9
  - libhwy=1.4
  - libuv=1.52
  - nlohmann_json=3.12
  - openssl=3
  - simdjson=4.6
  - simdutf=8.2
  - spdlog=1.17
  - zstd=1.5
