using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

// Lists what an assembly shows its users, with a line for each type and member. A line holds all
// that a user's code can depend on: names, types, default arguments, constants and field offsets.
// A later release may add lines, but must keep these.
internal static class Surface {
    public static IEnumerable<string> Of(Assembly assembly) =>
        assembly.GetExportedTypes().SelectMany(LinesOf).OrderBy(x => x, StringComparer.Ordinal);

    private static IEnumerable<string> LinesOf(Type type) {
        yield return type.FullName;
        for (Type parent = type.BaseType; parent?.BaseType != null; parent = parent.BaseType) {
            yield return $"{type.Name} is a {parent.Name}";
        }
        foreach (MemberInfo member in type.GetMembers()) {
            // The binding's version is the one constant that is meant to change.
            bool isVersion = member is FieldInfo && member.Name.StartsWith("Version");
            if (member.DeclaringType.Assembly == type.Assembly && !isVersion) {
                yield return $"{type.Name}.{member.Name}{Describe(member)}";
            }
        }
    }

    private static string Describe(MemberInfo member) {
        if (member is MethodBase method) {
            string parameters = string.Join(", ", method.GetParameters().Select(Describe));
            return $"({parameters}) {(method as MethodInfo)?.ReturnType.Name ?? "new"}";
        }
        if (member is FieldInfo field) {
            Type owner = field.DeclaringType;
            return $" {field.FieldType.Name}" +
                (field.IsLiteral ? $" = {Text(field.GetRawConstantValue())}" :
                 owner.IsLayoutSequential ? $" at {Marshal.OffsetOf(owner, field.Name)}" : "");
        }
        return ""; // a property's accessors have their own lines
    }

    private static string Describe(ParameterInfo parameter) =>
        $"{parameter.ParameterType.Name} {parameter.Name}" +
        (parameter.IsOptional ? $" = {Text(parameter.DefaultValue)}" : "");

    private static string Text(object value) =>
        Convert.ToString(value ?? "null", CultureInfo.InvariantCulture);

#if SURFACE_PROGRAM
    private static void Main(string[] arguments) =>
        Console.WriteLine(string.Join("\n", Of(Assembly.LoadFrom(arguments[0]))));
#endif
}
