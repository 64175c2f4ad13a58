#!/usr/bin/env bash
# Compiles every C file of the POSIX build for macOS on Arm, against the system headers that come with
# zig. Nothing is linked or run, since that needs macOS builds of the libraries.
set -euo pipefail
# shellcheck source=scripts/tools/packages.sh
source "$(dirname "$0")/packages.sh"
zig=$(conda_environment zig zig)/bin/zig
libraries=$(conda_environment environment "${conda_packages[@]}")
folder=$moonlab_root/build-macos
cd "$moonlab_root"

# These headers are the same on every system. The optional libraries are left out.
mkdir -p "$folder/include"
cp -r "$libraries"/include/{lua.h,luaconf.h,lualib.h,lauxlib.h,jansson*.h,xxhash.h,readline} "$folder/include"
: >"$folder/include/libraries.inc"

sources() {
  local source
  while read -r source; do
    [[ -f ${source%/*}/absent/${source##*/} ]] || echo "$source"
  done < <(find src bindings -name '*.c' -not -path 'src/web/*' -not -path 'src/platform/web/*' \
    -not -path 'src/platform/linux/*')
}

compile() {
  "$zig" cc -target aarch64-macos -std=gnu11 -O0 -g0 -fno-sanitize=undefined -fopenmp-simd \
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers -Werror \
    -D_REENTRANT -DMOONLAB_VERSION='"0"' -I src -I bindings -isystem "$folder/include" \
    -c "$1" -o "$folder/${1//\//_}.o"
}

export -f compile
export zig folder ZIG_GLOBAL_CACHE_DIR=$folder/cache ZIG_LOCAL_CACHE_DIR=$folder/cache
# shellcheck disable=SC2016 # the inner shell expands it
sources | xargs -P "$(nproc)" -n 1 bash -c 'compile "$0"'
echo "$(sources | wc -l) files compiled for macOS"
