#!/usr/bin/env python3
"""Makes the Unity package's tarball, and prints its path."""

import argparse
import gzip
import io
import json
import re
import tarfile
import uuid
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Scenes refer to a script by its GUID, which is made from this and the file's name. So never change
# this, nor rename a component's file. A file may move to another folder.
GUID_NAMESPACE = uuid.UUID("5d0f7c5e-63b4-4f0b-9a55-0c1e8f2b7a41")
LINUX = "Runtime/Plugins/x86_64/libearshot.so"
WINDOWS = "Runtime/Plugins/x86_64/earshot.dll"
# For each library, the editor's OS and the player's platform.
PLATFORMS = {LINUX: ("Linux", "Linux64"), WINDOWS: ("Windows", "Win64")}
# The licences that NOTICES.md names, where Debian keeps them.
LICENCES = {
    "Apache-2.0": Path("/usr/share/common-licenses/Apache-2.0"),
    "MinGW-w64": Path("/usr/share/doc/mingw-w64-common/copyright"),
}
IMPORTERS = {
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".json": "PackageManifestImporter",
    ".md": "TextScriptImporter",
    ".so": "PluginImporter",
    ".dll": "PluginImporter",
}


def platform_lines(name: str, enabled: bool, settings: dict[str, str]) -> list[str]:
    return [
        "- first:",
        f"    {name}",
        "  second:",
        f"    enabled: {int(enabled)}",
        "    settings:" if settings else "    settings: {}",
        *(f"      {key}: {value}" for key, value in settings.items()),
    ]


def plugin_lines(editor_os: str, player: str) -> list[str]:
    lines = ["serializedVersion: 2", "isPreloaded: 0", "isOverridable: 0", "platformData:"]
    lines += platform_lines("Any: ", False, {})
    editor = {"CPU": "x86_64", "DefaultValueInitialized": "true", "OS": editor_os}
    lines += platform_lines("Editor: Editor", True, editor)
    for name in ("Linux64", "OSXUniversal", "Win", "Win64"):
        cpu = "x86_64" if name == player else "None"
        lines += platform_lines(f"Standalone: {name}", name == player, {"CPU": cpu})
    return lines


def meta(path: PurePosixPath, is_folder: bool) -> bytes:
    """Unity cannot write into an installed package, and ignores whatever has no .meta file."""
    lines = ["fileFormatVersion: 2", f"guid: {uuid.uuid5(GUID_NAMESPACE, path.name).hex}"]
    settings = ["externalObjects: {}"]
    if is_folder:
        lines.append("folderAsset: yes")
    elif path.suffix == ".cs":
        settings += ["serializedVersion: 2", "defaultReferences: []", "executionOrder: 0"]
    elif str(path) in PLATFORMS:
        settings += plugin_lines(*PLATFORMS[str(path)])
    settings += ["userData: ", "assetBundleName: ", "assetBundleVariant: "]
    lines.append(f"{'DefaultImporter' if is_folder else IMPORTERS[path.suffix]}:")
    return "\n".join([*lines, *(f"  {line}" for line in settings), ""]).encode()


def with_metas(files: dict[str, bytes]) -> dict[str, bytes]:
    # Unity does not import a folder whose name ends in a tilde.
    assets = {PurePosixPath(name) for name in files if "~/" not in name}
    folders = {folder for path in assets for folder in path.parents if folder.name}
    names = [path.name for path in assets | folders]
    if twice := {name for name in names if names.count(name) > 1}:
        raise SystemExit(f"Files of one name would share a GUID: {', '.join(sorted(twice))}")
    return files | {f"{path}.meta": meta(path, path in folders) for path in assets | folders}


def read_library(path: Path, magic: bytes, kind: str) -> bytes:
    if not path.is_file() or not (data := path.read_bytes()).startswith(magic):
        raise SystemExit(f"{path} is not {kind}.")
    return data


def gather(linux: Path, windows: Path) -> dict[str, bytes]:
    files = {
        LINUX: read_library(linux, b"\x7fELF", "a Linux shared library"),
        WINDOWS: read_library(windows, b"MZ", "a Windows DLL"),
        "LICENSE.md": (ROOT / "LICENSE").read_bytes(),
        "Third Party Notices.md": (ROOT / "NOTICES.md").read_bytes(),
    }
    # The manual's other pages are not in the package, so links to them become plain words.
    manual = (ROOT / "docs/unity.md").read_text("utf-8")
    files["README.md"] = re.sub(r"\[([^]]+)\]\([\w-]+\.md[^)]*\)", r"\1", manual).encode()
    for name, path in LICENCES.items():
        if path.exists():
            files[f"Licenses~/{name}"] = path.read_bytes()
    binding = ROOT / "integrations/csharp/Earshot"
    for folder, into in ((HERE / "package", ""), (binding, "Runtime/Binding/")):
        for path in folder.rglob("*"):
            if path.is_file() and path.suffix in IMPORTERS:
                files[into + path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def write_tarball(path: Path, files: dict[str, bytes]) -> None:
    """With no dates or owners, so that the same files give the same bytes."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(data)
            entry.mode = 0o755 if name in PLATFORMS else 0o644
            tar.addfile(entry, io.BytesIO(data))
    path.write_bytes(gzip.compress(archive.getvalue(), compresslevel=6, mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linux", type=Path, help="libearshot.so")
    parser.add_argument("windows", type=Path, help="earshot.dll")
    parser.add_argument("folder", type=Path, help="where to put the tarball")
    arguments = parser.parse_args()

    files = with_metas(gather(arguments.linux, arguments.windows))
    manifest = json.loads(files["package.json"])
    if f"project(earshot VERSION {manifest['version']} " not in (
        ROOT / "CMakeLists.txt"
    ).read_text("utf-8"):
        raise SystemExit("The version in package.json is not the one in CMakeLists.txt.")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    tarball = arguments.folder / f"{manifest['name']}-{manifest['version']}.tgz"
    write_tarball(tarball, files)
    print(tarball)


if __name__ == "__main__":
    main()
