#!/usr/bin/env python3
"""Writes Earshot/Generated from the C headers: their constants, structs and functions.

usage: integrations/csharp/generate.py [FOLDER]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
SCALARS = {
    "char": "byte",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "EarshotStatus": "int",
}
# Opaque types, whose safe handles are written by hand.
HANDLES = {"EarshotWorld": "WorldHandle", "EarshotRenderer": "RendererHandle"}
KEYWORDS = {"base", "checked", "event", "fixed", "in", "object", "out", "params", "ref", "string"}
DECLARATION = re.compile(r"(?:const )?(\w+)((?:\s*(?:const\b|\*))*)\s*(.+)")


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.removeprefix("EARSHOT_").split("_"))


def value_type(name: str) -> str:
    return "IntPtr" if name.endswith("Fn") else SCALARS.get(name, name)


def split_declaration(text: str) -> tuple[str, int, str]:
    """'const float* a' gives ('float', 1, 'a')."""
    match = DECLARATION.fullmatch(text.strip())
    if not match:
        raise SystemExit(f"generate.py cannot read the declaration: {text}")
    return match[1], match[2].count("*"), match[3]


def constants(code: str) -> dict[str, str]:
    found = dict(re.findall(r"#define (EARSHOT_\w+) \(?(-?\d[\w.]*)\)?\n", code))
    for body in re.findall(r"enum \{(.*?)\}", code, re.DOTALL):
        for entry in filter(str.strip, body.split(",")):
            name, value = entry.split("=")
            found[name.strip()] = " ".join(value.split())
    return found


def constant_lines(code: str) -> Iterator[str]:
    for name, value in constants(code).items():
        is_unsigned = re.search(r"[\dA-F]u\b", value)
        kind = "float" if "." in value else "uint" if is_unsigned else "int"
        value = re.sub(r"EARSHOT_\w+", lambda other: pascal(other[0]), value)
        yield f"public const {kind} {pascal(name)} = {value};"


def array_struct(name: str, element: str, length: int) -> list[str]:
    """An array in place, which safe code can index."""
    checked = f"if (index < 0 || index >= {length}) throw new IndexOutOfRangeException();"
    return [
        "[StructLayout(LayoutKind.Sequential)]",
        f"public unsafe struct {name} {{",
        f"    private {element} {', '.join(f'e{i}' for i in range(length))};",
        f"    public {element} this[int index] {{",
        f"        get {{ {checked}",
        f"              fixed ({element}* first = &e0) return first[index]; }}",
        f"        set {{ {checked}",
        f"              fixed ({element}* first = &e0) first[index] = value; }}",
        "    }",
        "}",
    ]


def struct_lines(name: str, body: str, api: str, arrays: set[str]) -> list[str]:
    before: list[str] = []
    fields: list[tuple[str, str]] = []
    for line in filter(str.strip, body.split(";")):
        kind, stars, names = split_declaration(line)
        for field, size in re.findall(r"(\w+)(?:\[(\w+)\])?", names):
            element = field_type = "IntPtr" if stars else value_type(kind)
            if size:
                length = int(constants(api).get(size, size))
                field_type = f"{element[0].upper()}{element[1:]}Array{length}"
                if field_type not in arrays:
                    arrays.add(field_type)
                    before += array_struct(field_type, element, length)
            fields.append((field_type, field))

    members = [f"public {kind} {pascal(field)};" for kind, field in fields]
    if init := re.search(rf"(earshot_\w+_init)\(\s*{name}\*", api):
        members += [
            f"public static {name} Default() {{",
            f"    {name} value;",
            f"    Native.Check(Native.{init[1]}(&value, (UIntPtr)sizeof({name})));",
            "    return value;",
            "}",
        ]
    elif len(fields) <= 4:
        members.append(f"public {name}({', '.join(f'{k} @{f}' for k, f in fields)}) {{")
        members += [f"    {pascal(field)} = @{field};" for _, field in fields] + ["}"]
    head = ["[StructLayout(LayoutKind.Sequential)]", f"public unsafe partial struct {name} {{"]
    return before + head + [f"    {member}" for member in members] + ["}"]


def parameter(text: str, function: str) -> str:
    kind, stars, name = split_declaration(text)
    name, bracket, _ = name.partition("[")
    name = f"@{name}" if name in KEYWORDS else name
    if kind in HANDLES:
        if function == f"earshot_{kind.removeprefix('Earshot').lower()}_destroy":
            return f"IntPtr {name}"
        return f"{'out ' if stars == 2 else ''}{HANDLES[kind]} {name}"
    return f"{value_type(kind)}{'*' * (stars + len(bracket))} {name}"


def function_lines(code: str) -> Iterator[str]:
    for head, given in re.findall(r"^EARSHOT_API ([^(;]+)\(([^)]*)\);", code, re.MULTILINE):
        kind, stars, name = split_declaration(" ".join(head.split()))
        texts = [" ".join(text.split()) for text in given.split(",") if text != "void"]
        parameters = ", ".join(parameter(text, name) for text in texts)
        yield "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        yield f"public static extern {value_type(kind)}{'*' * stars} {name}({parameters});"


def translate(header: str, code: str, api: str, arrays: set[str]) -> str:
    lines: list[str] = []
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code, re.DOTALL):
        lines += struct_lines(name, body, api, arrays)
    for opening, members in (
        ("public static partial class Constants {", list(constant_lines(code))),
        ("public static unsafe partial class Native {", list(function_lines(code))),
    ):
        if members:
            lines += [opening, *(f"    {member}" for member in members), "}"]
    return "".join(
        [
            f"// <auto-generated> by generate.py, from {header}, which documents it all.\n",
            "#pragma warning disable 169 // the later elements of an array are never named\n",
            "using System;\nusing System.Runtime.InteropServices;\n\nnamespace Earshot {\n",
            *(f"    {line}\n" for line in lines),
            "}\n",
        ]
    )


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "Earshot/Generated"
    folder.mkdir(parents=True, exist_ok=True)
    names = re.findall(r"#include <(earshot/\w+\.h)>", (INCLUDE / "earshot/earshot.h").read_text())
    codes = {
        name: re.sub(r" */\*.*?\*/", "", (INCLUDE / name).read_text("utf-8"), flags=re.DOTALL)
        for name in names
    }
    arrays: set[str] = set()
    for name, code in codes.items():
        text = translate(name, code, "".join(codes.values()), arrays)
        (folder / f"{pascal(Path(name).stem)}.g.cs").write_text(text)


if __name__ == "__main__":
    main()
