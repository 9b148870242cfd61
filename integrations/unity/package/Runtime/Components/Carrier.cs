using System.Collections.Generic;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>The colliders that a source or a listener is inside because they carry it, such as
    /// a radio's case or a player's capsule. They are left out of the level, or they would muffle
    /// it.</summary>
    internal sealed class Carrier {
        // How many sources and listeners each carries.
        private static readonly Dictionary<Collider, int> Loads = new();
        private static readonly List<Collider> Near = new();

        private readonly List<Collider> colliders = new();
        private bool isFound;

        /// <summary>Changes whenever Carries does.</summary>
        public static int Version { get; private set; }

        public static bool Carries(Collider collider) => Loads.ContainsKey(collider);

        /// <summary>Looks at the object, its parents and its children, once until Forget.</summary>
        public void Find(Transform carried) {
            if (isFound) {
                return;
            }
            isFound = true;
            carried.GetComponentsInParent(true, Near);
            AddThoseRound(carried.position);
            carried.GetComponentsInChildren(true, Near);
            AddThoseRound(carried.position);
        }

        public void Forget() {
            foreach (Collider collider in colliders) {
                if (--Loads[collider] == 0) {
                    Loads.Remove(collider);
                    ++Version;
                }
            }
            colliders.Clear();
            isFound = false;
        }

        private void AddThoseRound(Vector3 point) {
            foreach (Collider collider in Near) {
                var shape = new ColliderShape(collider);
                if (shape.Update() && shape.CouldCarry(point)) {
                    Loads.TryGetValue(collider, out int load);
                    Loads[collider] = load + 1;
                    Version += load == 0 ? 1 : 0;
                    colliders.Add(collider);
                }
            }
            Near.Clear();
        }
    }
}
