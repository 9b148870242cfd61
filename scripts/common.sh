# shellcheck shell=bash
# What every script starts with: strict mode, the project's root as the working folder, and apt.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

is_available() {
  [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]
}

# Prints the first of the names in "a|b|c" that passes the test.
first_that() {
  local test=$1 name
  for name in ${2//|/ }; do
    if "$test" "$name"; then
      echo "$name"
      return 0
    fi
  done
  return 1
}

# announce FROM PACKAGE... says what is about to be installed. .ci/run holds back a step's output
# until the step ends, so it names a file of notices, which it shows at once.
announce() {
  local from=$1
  shift
  echo "Installing from $from: $*" |
    tee -a "${EARSHOT_NOTICES:-/dev/null}" >&2
}

# Prints need_packages' arguments for a person to read.
in_words() {
  local list="$*"
  list=${list//\?/(optional)}
  echo "${list//|/\/}"
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 "$@"
}

# Installs the Debian packages that are missing. "a|b" is a package that releases name differently,
# and "a?" is one that some releases lack and the build can do without.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Install the equivalents of: $(in_words "$@")" >&2
    return 0
  fi
  local missing=() chosen=() package name
  for package in "$@"; do
    first_that is_installed "${package%\?}" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "There is no sudo to install packages with. As root, install: $(in_words "${missing[@]}")" >&2
    return 1
  fi

  echo "Updating apt's lists, to look for: $(in_words "${missing[@]}")" >&2
  # One broken third-party source fails the update, though the lists we need have come.
  apt_get update || echo "apt-get update failed; going on with the lists at hand." >&2
  for package in "${missing[@]}"; do
    if name=$(first_that is_available "${package%\?}"); then
      chosen+=("$name")
    elif [[ $package == *\? ]]; then
      echo "This release has no ${package%\?}; building without it." >&2
    else
      echo "apt has no package $package. On Ubuntu, enable the universe component." >&2
      return 1
    fi
  done
  ((${#chosen[@]})) || return 0
  announce apt "${chosen[@]}"
  apt_get install -y --no-install-recommends "${chosen[@]}" >/dev/null
}

need_build_packages() {
  need_packages g++ cmake ninja-build 'pkgconf|pkg-config' \
    libembree-dev libtbb-dev libglm-dev libhwy-dev libmysofa-dev zlib1g-dev \
    libassimp-dev libdraco-dev libmeshoptimizer-dev libjsoncpp-dev libicu-dev \
    libpugixml-dev 'libsndfile1-dev|libsndfile-dev' 'libsamplerate0-dev|libsamplerate-dev' \
    libtinygltf-dev libtinyobjloader-dev liburiparser-dev \
    libmpg123-dev libcairo2-dev libfontconfig-dev \
    libstb-dev libcli11-dev libfmt-dev libgtest-dev libopenal-dev \
    'fonts-dejavu-core?' 'libsdl2-dev?' 'libgl-dev?' 'libimgui-dev?'
}

# configure FOLDER [CMAKE OPTION...]. A new folder gets a unity build, which takes a third of the
# time; an existing one keeps its settings.
configure() {
  local folder=$1 fresh=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    fresh=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
  fi
  cmake -S . -B "$folder" --log-level=WARNING "${fresh[@]}" "$@"
}

# need_conda FOLDER PACKAGE... installs conda-forge's packages into build-toolchains/FOLDER.
need_conda() {
  local prefix=$PWD/build-toolchains/$1
  shift
  [[ ! -f $prefix/packages || $(<"$prefix/packages") != "$*" ]] || return 0
  command -v micromamba >/dev/null || need_packages 'micromamba?'
  if ! command -v micromamba >/dev/null; then
    echo "Debian has no suitable $*. Install micromamba, which gets it from conda-forge." >&2
    return 1
  fi
  announce "conda-forge into ${prefix#"$PWD"/}" "$@"
  rm -rf "$prefix"
  local create=(micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@")
  "${create[@]}" >/dev/null 2>&1 || "${create[@]}"
  echo "$*" >"$prefix/packages"
}

# need_unstable FOLDER PACKAGE... unpacks packages of the distribution's next release, and all that
# they need, into build-toolchains/FOLDER. The machine's own packages are left alone.
need_unstable() {
  local prefix=$PWD/build-toolchains/$1 origin archive deb
  shift
  [[ ! -f $prefix/packages || $(<"$prefix/packages") != "$*" ]] || return 0
  # shellcheck disable=SC2016 # These are apt's own variables.
  read -r origin archive < <(apt-get indextargets --format '$(LABEL) $(REPO_URI)' |
    grep -E '^(Debian|Ubuntu) ' | grep -v security) || {
    echo "apt lists no Debian or Ubuntu archive to take $* from. Run apt-get update." >&2
    return 1
  }
  local suite='sid main'
  [[ $origin == Debian ]] || suite='devel main universe'
  announce "$origin's ${suite%% *} into ${prefix#"$PWD"/}" "$@"
  rm -rf "$prefix"
  local state=$prefix/apt
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  echo "deb [signed-by=/usr/share/keyrings/${origin,,}-archive-keyring.gpg] $archive $suite" \
    >"$state/sources.list"
  local private_apt=(apt-get -qq -o Acquire::Retries=3 -o Acquire::Languages=none
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 -o Dir::Cache="$state"
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$state/lists" -o Dir::State::Status="$state/status")
  "${private_apt[@]}" update
  "${private_apt[@]}" install -y --download-only --no-install-recommends "$@" >/dev/null
  for deb in "$state"/archives/*.deb; do
    dpkg-deb -x "$deb" "$prefix"
  done
  rm -r "$state"
  echo "$*" >"$prefix/packages"
}

# Sanitizers of this age crash at random on kernels that randomise more address bits.
without_aslr() {
  if setarch -R true 2>/dev/null; then
    setarch -R "$@"
  else
    "$@"
  fi
}
