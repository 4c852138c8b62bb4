#!/usr/bin/env bash
# Runs clang-format and clang-tidy on all code, tests too. An argument narrows clang-tidy to the folders that match it.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.cc' '*.h' | xargs -0 clang-format --dry-run --Werror

# clang-tidy spends its time in library headers, so it reads each target as one unity file.
cmake -S . -B build/lint -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
cmake --build build/lint --target generated_sources >/dev/null
run-clang-tidy -quiet -p build/lint -j "$(nproc)" "${1:-.}" 2>&1 |
  sed -E '/^(\S*clang-tidy\S* |[0-9]+ warnings? generated)/d'
