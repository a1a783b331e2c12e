# From the repository's folder:
#   micromamba create -f environment.yml      (or: conda env create -f environment.yml)
#   micromamba run -n gates-and-forests gatewood start my-course
# conda supplies Python, and pip the libraries that pyproject.toml lists.
name: gates-and-forests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - .
