#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It needs Ubuntu 22.04 or later.
set -euo pipefail
source=$(dirname "$(realpath "$0")")
[[ -d $source/moonlab ]] || source=/autograder/source
# shellcheck source=scripts/tools/packages.sh
source "$source/moonlab/scripts/tools/packages.sh"
install_missing "${build_packages[@]}"
build "$source/moonlab/build" moonlab -DBUILD_TESTING=OFF
