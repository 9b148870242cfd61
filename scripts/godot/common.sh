# shellcheck shell=bash
# What the scripts for Godot start with.
source "$(dirname "${BASH_SOURCE[0]}")/../platforms/common.sh"

godot_folder=$PWD/build-toolchains/godot

# Sets $godot, and has it write the header that the add-on is built on. To use your own Godot 4.6,
# set GODOT to its program.
need_godot() {
  godot=${GODOT:-$godot_folder/godot}
  [[ -n ${GODOT:-} || -x $godot ]] || unpack_godot
  if [[ ! -f $godot_folder/include/gdextension_interface.h ]]; then
    mkdir -p "$godot_folder/include"
    (cd "$godot_folder/include" && "$godot" --headless --dump-gdextension-interface >/dev/null)
  fi
}

# Debian's Godot needs a newer C library than a stable release has, so both programs are pointed at
# the one that is unpacked beside them. The export template and PulseAudio are for the tests.
unpack_godot() {
  need_packages patchelf
  need_unstable godot godot godot-template-release pulseaudio
  local libraries=$godot_folder/usr/lib/x86_64-linux-gnu program
  # shellcheck disable=SC2016 # $ORIGIN is the loader's.
  patchelf --force-rpath --set-rpath '$ORIGIN/pulseaudio' "$libraries"/libpulse{,-simple}.so.0
  for program in godot-template-release godot; do
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath \
      --set-rpath "$libraries" --output "$godot_folder/$program" "$godot_folder/usr/bin/$program"
  done
}

# build_addon PLATFORM... leaves the add-on, with those platforms' binaries, in
# build-godot/addons/earshot.
build_addon() {
  local addon=build-godot/addons/earshot platform
  need_godot
  rm -rf "$addon"
  mkdir -p "$addon/bin"
  cp -r integrations/godot/addons/earshot/. LICENSE NOTICES.md "$addon"
  sed -i "s/@VERSION@/$(project_version)/" "$addon/plugin.cfg"
  cp /usr/share/common-licenses/Apache-2.0 "$addon"
  for platform in "$@"; do
    "build_for_$platform" -DCMAKE_BUILD_TYPE=Release -DEARSHOT_GODOT_INCLUDE="$godot_folder/include"
    cmake --build "build-$platform" --target earshot_godot
    cp "build-$platform"/bin/earshot_godot.* "$addon/bin"
  done
}

project_version() {
  sed -nE 's/^project\(earshot VERSION ([0-9.]+).*/\1/p' CMakeLists.txt
}

# import_project FOLDER has the editor scan a project, as it does when the project is first opened.
import_project() {
  local log
  # Godot 4.6 can crash if it quits just after it has first found an extension.
  mkdir -p "$1/.godot"
  echo res://addons/earshot/earshot.gdextension >"$1/.godot/extension_list.cfg"
  if ! log=$("$godot" --headless --path "$1" --import 2>&1) || [[ $log =~ ERROR|WARNING ]]; then
    echo "$log" >&2
    return 1
  fi
}

# Leaves the demo project, with the add-on for Linux, in build-godot/demo. Edits made there are kept.
install_demo() {
  build_addon linux
  [[ -d build-godot/demo ]] || cp -r integrations/godot/demo build-godot/demo
  cp -r --remove-destination build-godot/addons build-godot/demo
  import_project build-godot/demo
}
