# shellcheck shell=bash
# The packages that each job needs, how they are installed, and how moonlab is built with them.
# Sourced by the scripts.
# shellcheck disable=SC2034
build_packages=(gcc libc6-dev cmake ninja-build pkgconf lua5.4 liblua5.4-dev libreadline-dev
  libblis-serial-dev zlib1g-dev libjansson-dev libxxhash-dev libcairo2-dev libpng-dev
  libjpeg-dev libsndfile1-dev libseccomp-dev libglib2.0-dev libzip-dev libexpat1-dev libzmq3-dev check)
# CaDiCaL came too late for Ubuntu 22.04. g++ brings the static C++ runtime that it needs.
has_cadical() { ! grep -qs CODENAME=jammy /etc/os-release; }
! has_cadical || build_packages+=(libcadical-dev g++)
run_packages=(graphviz fonts-dejavu-core)
test_packages=(lua-busted unzip tmux libxml2-utils swi-prolog-nox procps)
ci_packages=(chromium slurmctld slurmd slurm-client munge iproute2 dataset-fashion-mnist festlex-cmu)
portability_packages=(gcc-11 clang dpkg-dev file debootstrap busybox-static poppler-utils)
lint_packages=(git clang-format clang-tidy lua-check shellcheck flake8)
fuzz_packages=(clang libclang-rt-dev)
bench_packages=(dataset-fashion-mnist festlex-cmu g++ libgecode-dev swi-prolog-nox minisat time luajit)

# What builds and runs moonlab, from conda-forge. A program built on this sysroot needs glibc 2.28.
conda_sysroot=sysroot_linux-$(uname -m | sed s/x86_64/64/)
conda_packages=(gcc "$conda_sysroot=2.28" binutils cmake ninja pkg-config lua=5.4 readline zlib jansson xxhash blis
  cairo glib libpng libjpeg-turbo libsndfile libseccomp libzip expat zeromq cadical graphviz font-ttf-dejavu-sans-mono)

moonlab_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
moonlab_cache=${XDG_CACHE_HOME:-$HOME/.cache}/moonlab

has_command() {
  command -v "$1" >/dev/null
}

# quietly COMMAND... prints what the command printed only when it fails, less the lines of progress.
quietly() {
  local log
  log=$("$@" 2>&1 </dev/null) || { grep -v '^\[[0-9]*/[0-9]*\] ' <<<"$log" >&2; return 1; }
}

# Prints those of the Debian packages that are not installed.
missing_packages() {
  local installed package
  installed=$(dpkg-query -W -f ' ${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)
  for package; do
    [[ $installed == *" installed:$package "* ]] || echo "$package"
  done
}

# Someone who may not use sudo is never asked for a password.
can_use_apt() {
  has_command apt-get || return 1
  [[ $(id -u) == 0 ]] && return
  has_command sudo && { [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n true 2>/dev/null; }
}

# install_missing PACKAGE... uses apt. Elsewhere than on Debian and its kin, it does nothing.
install_missing() {
  has_command dpkg-query || return 0
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ! can_use_apt; then
    echo "This needs packages that only an administrator can install: apt install ${missing[*]}" >&2
    return 1
  fi
  echo "Installing: ${missing[*]}" >&2
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
  packages_changed=yes
}

# Prints the program that makes conda environments. Both are often shell functions, which a script
# does not inherit, but their set-up leaves the path in a variable.
conda_program() {
  local program
  for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    command -v "$program" && return
  done
}

# conda_environment NAME PACKAGE... prints the folder of an environment from conda-forge alone.
# It is made when it is absent, or when the packages have changed.
conda_environment() {
  local folder=$moonlab_cache/$1 program
  shift
  if [[ ! -f $folder/packages.txt || $(<"$folder/packages.txt") != "$*" ]]; then
    program=$(conda_program) || { echo "This needs micromamba or conda." >&2 && return 1; }
    echo "Installing from conda-forge into $folder: $*" >&2
    rm -rf "$folder"
    quietly "$program" create --yes --prefix "$folder" --override-channels --channel conda-forge "$@" || return 1
    echo "$*" >"$folder/packages.txt"
  fi
  echo "$folder"
}

# Makes later builds use conda-forge's compiler and libraries, and none of the system's.
use_conda() {
  conda_prefix=$(conda_environment environment "${conda_packages[@]}") || return 1
  export PATH=$conda_prefix/bin:$PATH
  configure=(env CC="$conda_prefix/bin/cc" LDFLAGS="-Wl,-rpath,$conda_prefix/lib"
    PKG_CONFIG_LIBDIR="$conda_prefix/lib/pkgconfig"
    cmake -DCMAKE_PREFIX_PATH="$conda_prefix" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF
    -DCMAKE_FIND_ROOT_PATH="$conda_prefix" -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY)
}

configure=(cmake) packages_changed=

# build FOLDER [TARGET [CMAKE_OPTION...]] prints nothing unless it is the first time or it fails.
# It allows for macOS, which has no nproc, and whose bash cannot expand an empty array.
build() {
  local folder=$1 target=${2:-all} cores
  local options=(-S "$moonlab_root" -B "$folder")
  if [[ ! -f $folder/build.ninja && ! -f $folder/Makefile ]]; then
    rm -f "$folder/CMakeCache.txt" # an attempt that failed may have found other tools
    has_command ninja && options+=(-G Ninja)
  fi
  if [[ ! -f $folder/CMakeCache.txt || $packages_changed ]] || (($# > 2)); then
    echo "Building in $folder" >&2
    quietly "${configure[@]}" "${options[@]}" "${@:3}" || return 1
  fi
  cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  quietly cmake --build "$folder" --target "$target" --parallel "$cores"
}
