# The toolchain comes from conda-forge; `make env` then installs the package with pip.
name: gazefit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python 3.14.*
  - cmdstan 2.39.*
  - cxx-compiler
  - make
  - pip
