using System;
using System.Linq;

// Assertions for the frozen C# clients. The first that fails ends the program.
internal static class Check {
    public static void That(bool holds, string what) {
        if (!holds) {
            throw new Exception($"It is no longer true that {what}.");
        }
    }

    public static void Near(double value, double wanted, double within, string what) =>
        That(Math.Abs(value - wanted) <= within, $"{what} is {wanted}: it is {value}");

    public static T Throws<T>(Action call) where T : Exception {
        try {
            call();
        } catch (T error) {
            return error;
        }
        throw new Exception($"The call did not throw {typeof(T).Name}.");
    }

    // A tenth of a second of 1 kHz at a rate of 48 kHz, with a peak of 1.
    public static readonly float[] Tone =
        Enumerable.Range(0, 4800).Select(i => (float)Math.Sin(2 * Math.PI * i / 48)).ToArray();

    public static double PeakOf(float[] tone) => Math.Sqrt(2 * tone.Average(x => x * x));
}
