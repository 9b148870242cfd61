using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using AOT;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>Tells the console of each problem once.</summary>
    internal static class Warnings {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void LogFn(IntPtr user, int level, IntPtr message);

        // The library keeps a pointer to this, so it must never be collected.
        private static readonly LogFn Hook = Log;
        // By name, so that a prefab warns once however often it is spawned.
        private static readonly HashSet<(string, string)> Given = new();

        public static IntPtr LogHook => Marshal.GetFunctionPointerForDelegate(Hook);

        public static void Forget() => Given.Clear();

        /// <param name="problem">The rest of a sentence that starts with the object's name.</param>
        public static void Warn(this UnityEngine.Object about, string problem) {
            if (Given.Add((about.name, problem))) {
                Debug.LogWarning($"Earshot: \"{about.name}\" {problem}", about);
            }
        }

        // The library calls this from any thread. IL2CPP needs it static, and marked.
        [MonoPInvokeCallback(typeof(LogFn))]
        private static void Log(IntPtr user, int level, IntPtr message) {
            if (level >= Constants.LogWarning) {
                Debug.LogWarning("Earshot: " + Marshal.PtrToStringUTF8(message));
            }
        }
    }
}
