#!/usr/bin/env bash
# without_mpi.sh SOURCE WORK checks that where CMake looks for MPI and finds none, the command line
# is built from the file that needs none.
set -euo pipefail
cmake -S "$1" -B "$2" -G Ninja -DHEATBATH_CUDA=OFF \
  -DMPI_SKIP_COMPILER_WRAPPER=ON -DMPI_SKIP_GUESSING=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
cmake --build "$2" --target host/cli/CMakeFiles/heatbath_cli.dir/without_mpi.cpp.o
