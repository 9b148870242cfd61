using System;
using System.Linq;
using System.Reflection;

namespace Earshot.Unity.Tests {
    /// <summary>Runs every public method of the classes named ...Tests, each in a new game. An
    /// argument picks those whose names contain it.</summary>
    internal static class Program {
        private static int checks, failures;

        public static void Expect(bool holds, string what) {
            Console.WriteLine($"  {(holds ? "ok  " : "FAIL")} {what}");
            ++checks;
            failures += holds ? 0 : 1;
        }

        public static void Near(double value, double wanted, double tolerance, string what) =>
            Expect(Math.Abs(value - wanted) <= tolerance,
                   $"{what}: {value:0.###}, of {wanted:0.###}");

        private static int Main(string[] args) {
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => args.Contains(nameof(NoLibrary)) ? type == typeof(
                    NoLibrary) : type.Name.EndsWith("Tests"))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => args.All($"{test.DeclaringType.Name}.{test.Name}".Contains))
                    .ToList();
            foreach (MethodInfo test in tests) {
                Console.WriteLine(test.Name);
                using var game = new Game();
                test.Invoke(null, new object[] { game });
                foreach (string warning in Game.TakeWarnings()) {
                    Expect(false, $"an unexpected warning: {warning}");
                }
            }
            Console.WriteLine($"{tests.Count} tests, {checks} checks, {failures} failures");
            return failures == 0 && checks > 0 ? 0 : 1;
        }
    }
}
