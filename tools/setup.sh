# shellcheck shell=bash disable=SC2034 # ./dev, which sources this file, uses the variables
# What ./dev's tasks need, and how they install and build it.

BUILD=${HEATBATH_BUILD:-build}
JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# The CUDA Toolkit is on no list: it is used where it is found.
LIBRARY_PACKAGES=(g++ cmake ninja-build libfmt-dev nlohmann-json3-dev liblbfgspp-dev libeigen3-dev)
PROGRAM_PACKAGES=(libcli11-dev libopencv-imgcodecs-dev libopencv-imgproc-dev libjpeg-dev libtiff-dev
  libpng-dev libwebp-dev)
TEST_PACKAGES=(libgtest-dev libgmock-dev libboost-context-dev libboost-math-dev libopencv-photo-dev
  libbenchmark-dev pkgconf dpkg-dev file)
MPI_PACKAGES=(libopenmpi-dev openmpi-bin)
PYTHON_PACKAGES=(python3-venv python3-dev)
# clang-tidy 22 skips the system's headers, which makes it four times as fast as those before.
LINT_PACKAGES=(git clang-format clang-tidy-22 shellcheck)
# llvm has the program that puts names in a sanitizer's report.
SANITIZER_PACKAGES=(clang-22 libclang-rt-22-dev llvm-22)
QEMU_PACKAGES=()
if [[ $HOSTTYPE == x86_64 ]]; then QEMU_PACKAGES=(qemu-user g++-aarch64-linux-gnu); fi

RUFF=ruff==0.17.8
MYPY=mypy==2.5.0
PYTHON_TESTS=(nanobind==3.1.0 numpy==2.4.6 pytest==9.2.0 dimod==0.12.24 arviz==0.23.4)
SCIKIT_IMAGE=scikit-image==0.26.0
DISASSEMBLER=(nvidia-cuda-cuobjdump==13.5.76 nvidia-cuda-nvdisasm==13.5.76)

say() { echo "dev: $*" >&2; }
fail() { say "$@" && exit 1; }
misuse() { say "$*; see ./dev help" && exit 2; }

# check NAME COMMAND... goes on after a failure, which conclude then reports.
failed_checks=""
check() {
  say "$1"
  "${@:2}" || failed_checks+="${failed_checks:+; }$1"
}

conclude() {
  [[ -z $failed_checks ]] || fail "failed: $failed_checks"
  say "all passed"
}

need_packages() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package; do
    if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) != ?i* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends --no-remove "${missing[@]}"
}

need_python() {
  local pin installed missing=()
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  installed=$(.venv/bin/pip freeze)
  for pin; do
    grep -qxF "$pin" <<<"$installed" || missing+=("$pin")
  done
  ((${#missing[@]})) || return 0
  say "installing into .venv: ${missing[*]}"
  .venv/bin/pip install --quiet --disable-pip-version-check --no-compile "${missing[@]}"
}

# configure FOLDER OPTION... A folder that CMake has been run in before keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S . -B "$1" --log-level=WARNING \
    ${HEATBATH_WERROR:+"-DHEATBATH_WERROR=$HEATBATH_WERROR"} "${@:2}"
}

configure_tests() {
  need_packages "${LIBRARY_PACKAGES[@]}" "${PROGRAM_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  configure "$BUILD" -DHEATBATH_TESTS=ON
}

# configure_everything OTHER_PACKAGE... adds MPI, and the Python package for the interpreter in .venv.
configure_everything() {
  need_packages "${LIBRARY_PACKAGES[@]}" "${PROGRAM_PACKAGES[@]}" "${TEST_PACKAGES[@]}" \
    "${MPI_PACKAGES[@]}" "${PYTHON_PACKAGES[@]}" "${QEMU_PACKAGES[@]}" "$@"
  need_python "${PYTHON_TESTS[@]}"
  configure "$BUILD" -DHEATBATH_TESTS=ON -DHEATBATH_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python"
}

# configure_sanitized address|thread, in a folder of that name. libFuzzer needs Clang.
configure_sanitized() {
  need_packages "${LIBRARY_PACKAGES[@]}" "${PROGRAM_PACKAGES[@]}" "${TEST_PACKAGES[@]}" \
    "${SANITIZER_PACKAGES[@]}"
  configure "$BUILD/$1" -DHEATBATH_SANITIZE="$1" -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None \
    -DHEATBATH_TESTS=ON -DHEATBATH_{CUDA,MPI,INSTALL,WERROR}=OFF
  export ASAN_OPTIONS=handle_abort=1 UBSAN_OPTIONS=print_stacktrace=1
  export TSAN_OPTIONS="halt_on_error=1 suppressions='$PWD/tests/thread-sanitizer.supp'"
}

# build FOLDER TARGET...
build() { cmake --build "$1" --parallel "$JOBS" --target "${@:2}"; }

has_cuda() { grep -q '\.cu"' "$1/compile_commands.json"; }

# The CUDA code alone and for one architecture, which is quick, with warnings as errors.
build_sm_90() {
  configure "$BUILD/sm_90" -DHEATBATH_CLI=OFF -DHEATBATH_WERROR=ON -DCMAKE_CUDA_ARCHITECTURES=90
  has_cuda "$BUILD/sm_90" || fail "this needs the CUDA Toolkit, 12.1 or later, and none was found"
  build "$BUILD/sm_90" heatbath_cuda heatbath_heatbath__{Classic,Program}_gpu
}
