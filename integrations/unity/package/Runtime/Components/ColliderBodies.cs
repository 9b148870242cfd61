using System.Collections.Generic;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>The bodies of one Earshot Geometry's colliders.</summary>
    internal sealed class ColliderBodies {
        private readonly Engine engine;
        private Dictionary<Collider, (ColliderShape shape, Body body)> parts = new();
        // What the bodies were last placed with.
        private BodySettings settings;
        private (int layers, int carriers)? filter;

        public ColliderBodies(Engine engine) {
            this.engine = engine;
            Surface = new Surface(engine.World);
        }

        public Surface Surface { get; }

        public static bool Counts(Collider collider, int layers) =>
            collider != null && collider.enabled && !collider.isTrigger &&
            collider.gameObject.activeInHierarchy && (layers >> collider.gameObject.layer & 1) != 0;

        /// <summary>Colliders that stay keep their bodies, so the air round them is not mapped
        /// again.</summary>
        public void SetColliders(List<Collider> colliders) {
            var before = parts;
            parts = new(colliders.Count);
            foreach (Collider collider in colliders) {
                parts[collider] = before.Remove(collider, out var part)
                    ? part
                    : (new ColliderShape(collider), new Body(engine));
            }
            foreach (var (_, body) in before.Values) {
                body.Remove();
            }
            filter = null;
        }

        public void Follow(in BodySettings wanted, int layers, bool moves) {
            if (!moves && wanted.SameAs(settings) && filter == (layers, Carrier.Version)) {
                return;
            }
            settings = wanted;
            filter = (layers, Carrier.Version);
            foreach (var (collider, (shape, body)) in parts) {
                // A door or a room is meant to be there, whatever is inside it.
                bool carries = !settings.Door && !settings.InsideOut && Carrier.Carries(collider);
                if (Counts(collider, layers) && !carries && shape.Update()) {
                    Place(collider, shape, body);
                } else {
                    body.Remove();
                }
            }
        }

        public void Remove(bool rereadsMeshes) {
            foreach (var (shape, body) in parts.Values) {
                body.Remove();
                if (rereadsMeshes && shape.Key is Object asset) {
                    engine.Meshes.Forget(asset);
                }
            }
            Surface.Dispose();
        }

        private void Place(Collider collider, ColliderShape shape, Body body) {
            try {
                body.Place(shape, shape.Matrix, settings);
            } catch (EarshotException error) {
                collider.Warn($"is left out: {error.Message}");
            }
        }
    }
}
