using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Earshot;

// Prints a C file that compiles only if every struct is laid out here as it is there.
internal static class Layout {
    public static void Print() {
        Console.WriteLine("#include <earshot/earshot.h>");
        foreach (Type type in typeof(World).Assembly.GetExportedTypes().Where(
                     type => type.IsValueType && type.GetFields().Length > 0)) {
            Assert($"sizeof({type.Name})", Marshal.SizeOf(type));
            foreach (FieldInfo field in type.GetFields()) {
                string name = Regex.Replace(field.Name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
                Assert($"offsetof({type.Name}, {name})", (int)Marshal.OffsetOf(type, field.Name));
            }
        }
        // A function that the library lacks would otherwise fail only when it is first called.
        Marshal.PrelinkAll(typeof(Native));
    }

    private static void Assert(string expression, int value) =>
        Console.WriteLine($"_Static_assert({expression} == {value}, \"C# has {value}\");");
}
