# shellcheck shell=bash disable=SC2154
# The tools that build the browser version, kept in the user's cache folder. Sourced after packages.sh.
web_cache=$moonlab_cache/web
web_folder=$(realpath "$moonlab_root/src/web")
web_packages=(cmake ninja-build lua5.4 dpkg-dev fonts-dejavu-core)
web_sources=(lua5.4 jansson zlib xxhash libzip expat)
! has_cadical || web_sources+=(cadical)

# Puts Emscripten, and the Node.js and npm that come with it, at the end of the PATH.
install_emscripten() {
  local prefix
  prefix=$(conda_environment web/emscripten emscripten=4.0.9) || return 1
  PATH=$PATH:$prefix/bin
  export EMSDK_PYTHON=$prefix/bin/python3
}

# Unpacks the system's own source packages, so that Lua is the same as in the native program.
# Apt works on lists of its own here, and so needs no root.
install_sources() {
  local folder=$web_cache/sources package apt missing=()
  for package in "${web_sources[@]}"; do
    [[ -d $folder/$package ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Fetching the source of: ${missing[*]}" >&2
  mkdir -p "$folder/apt/lists/partial"
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
    grep -E " $(. /etc/os-release && echo "$VERSION_CODENAME")(-updates|-security)? (main|universe)$" |
    grep -E '/(debian|ubuntu)(-security|-ports)?/ ' | sort -u >"$folder/apt/sources.list"
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2
  (cd "$folder/apt" && "${apt[@]}" source --download-only "${missing[@]}" >/dev/null)
  for package in "${missing[@]}"; do
    rm -rf "$folder/apt/unpacked"
    dpkg-source -q --no-check -x "$folder/apt/$package"_*.dsc "$folder/apt/unpacked" >/dev/null
    mv "$folder/apt/unpacked" "$folder/$package"
  done
  rm -rf "$folder/apt"
}

# Links src/web/node_modules to the packages that the lock file names.
install_node_modules() {
  local folder
  has_command npm || install_emscripten
  folder=$web_cache/npm-$(sha256sum "$web_folder/package-lock.json" | cut -c1-12)
  if [[ ! -f $folder/complete ]]; then
    echo "Installing the page's packages in $folder" >&2
    mkdir -p "$folder"
    cp "$web_folder"/package{,-lock}.json "$folder"
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2 && touch complete)
  fi
  ln -sfn "$folder/node_modules" "$web_folder/node_modules"
}

# build_site OBJECTS_FOLDER SITE_FOLDER prints little unless it is the first time or it fails.
build_site() {
  local log
  install_missing "${web_packages[@]}"
  install_emscripten
  install_sources
  install_node_modules
  if [[ ! -f $1/build.ninja ]]; then
    echo "Building in $1" >&2
    # The links name this library themselves, and then Emscripten does not build it when it is missing.
    log=$(embuilder build libdlmalloc 2>&1) || { echo "$log" >&2 && return 1; }
    log=$(emcmake cmake -S "$web_folder" -B "$1" -G Ninja -DMOONLAB_SOURCES="$web_cache/sources" 2>&1) ||
      { echo "$log" >&2 && return 1; }
  fi
  log=$(cmake --build "$1" --parallel "$(nproc)" 2>&1 </dev/null) || { echo "$log" >&2 && return 1; }
  node "$web_folder/tools/build.js" "$1" "$web_cache/sources" "$2"
}
