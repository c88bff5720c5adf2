#!/usr/bin/env bash
# Usage: same_digests.sh INSTRUCTION_SET NATIVE_PROGRAM COMMAND...
# COMMAND runs print-digests on another processor. It must choose INSTRUCTION_SET there, and print
# the digests that NATIVE_PROGRAM prints.
set -euo pipefail

here=$("$2")
there=$("${@:3}")
diff <(echo "$1, 1 thread" && tail -n +2 <<<"$here") <(echo "$there")
