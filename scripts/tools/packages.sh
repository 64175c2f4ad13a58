# shellcheck shell=bash
# The Debian packages that each job needs, and how they are installed. Sourced by the scripts.
# shellcheck disable=SC2034
build_packages=(gcc libc6-dev cmake ninja-build pkgconf lua5.4 liblua5.4-dev libreadline-dev
  libblis-serial-dev zlib1g-dev libjansson-dev libxxhash-dev libcairo2-dev libpng-dev
  libjpeg-dev libsndfile1-dev libseccomp-dev libglib2.0-dev libzip-dev libexpat1-dev check)
run_packages=(graphviz fonts-dejavu-core)
test_packages=(lua-busted unzip tmux libxml2-utils swi-prolog-nox)
ci_packages=(chromium slurmctld slurmd slurm-client munge iproute2 dataset-fashion-mnist festlex-cmu)
lint_packages=(clang-format clang-tidy lua-check shellcheck)
fuzz_packages=(clang libclang-rt-dev)
bench_packages=(dataset-fashion-mnist festlex-cmu swi-prolog-nox time)

install_missing() {
  # Elsewhere than on Debian and its kin, CMake names what it cannot find.
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f ' ${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)
  for package; do
    [[ $installed == *" installed:$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# build FOLDER [TARGET [CMAKE_OPTION...]] prints nothing unless it is the first time or it fails.
build() {
  local root folder=$1 target=${2:-all} log
  root=$(dirname "${BASH_SOURCE[0]}")/../..
  if [[ ! -f $folder/build.ninja && ! -f $folder/Makefile ]] || (($# > 2)); then
    local generator=()
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    echo "Building in $folder" >&2
    log=$(cmake -S "$root" -B "$folder" "${generator[@]}" "${@:3}" 2>&1) || { echo "$log" >&2 && return 1; }
  fi
  log=$(cmake --build "$folder" --target "$target" --parallel "$(nproc)" 2>&1 </dev/null) ||
    { echo "$log" >&2 && return 1; }
}
