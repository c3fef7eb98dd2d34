# From the project's root: conda env create -f environment.yml && conda activate lecture-lib
# conda brings Python. The packages come from pyproject.toml, at the versions in the lock.
name: lecture-lib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[test]
