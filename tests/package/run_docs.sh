#!/usr/bin/env bash
# run_docs.sh COMPILER WORK builds each C++ block of the reference as a scope of one function, with
# only what pkg-config gives for WORK/prefix, and runs that. It goes through a shared library, as
# only position-independent code can.
set -euo pipefail
compiler=$1
cd "$2"

# shellcheck disable=SC2016 # The backquotes are Markdown's
{
  printf '#include <%s>\n' cassert cmath cstdio heatbath/heatbath.hpp
  echo 'int main() {'
  sed -n '/^```cpp$/,/^```$/{/^#include/d; s/^```cpp$/{/; s/^```$/}/; p}' prefix/share/doc/heatbath/docs/cpp.md
  printf '%s\n' 'std::puts("\nall ran");' '}'
} >docs.cpp
grep -q 'heatbath::' docs.cpp

read -ra flags < <(pkg-config --cflags --libs "$(find prefix -name heatbath.pc)")
"$compiler" -std=c++20 -MD -MF docs.d -shared -fPIC docs.cpp "${flags[@]}" -o libdocs.so
if grep -E 'cuda|opencv|/fmt/|nlohmann|/internal/' docs.d; then
  echo "the public headers need those of another library" && exit 1
fi
"$compiler" "$PWD/libdocs.so" -o docs
./docs
