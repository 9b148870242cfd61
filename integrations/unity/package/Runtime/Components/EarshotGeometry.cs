using System;
using System.Collections.Generic;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>Makes the colliders on and below this object block, bend and reflect sound. It
    /// stops at any child that has an Earshot Geometry or Earshot Door, even a disabled
    /// one.</summary>
    [AddComponentMenu("Earshot/Earshot Geometry")]
    [DisallowMultipleComponent]
    public class EarshotGeometry : MonoBehaviour {
        [Tooltip("With none, geometry is furnished brick, and a door is solid wood.")]
        public EarshotAcousticMaterial material;

        [Tooltip("Only colliders on these layers count. Leave out characters and invisible walls.")]
        public LayerMask layers = ~0;

        [Tooltip("Each collider is a room that is heard from inside, and not a solid.")]
        public bool insideOut;

        [Tooltip("Follow the colliders as they move and are switched on and off. Untick it for a " +
                 "large level that stands still, to save looking at each in every frame.")]
        public bool moves = true;

        [NonSerialized] private ColliderBodies bodies;
        [NonSerialized] private bool needsSearch;

        /// <summary>Finds the colliders again, and reads their meshes again, at the end of the
        /// frame. Call it after editing a mesh or a terrain, or adding a collider anywhere but on a
        /// new child of this object.</summary>
        public void Refresh() => Detach(rereadsMeshes: true);

        internal void Follow(Engine engine) {
            bool isNew = bodies == null;
            bodies ??= new ColliderBodies(engine);
            if (isNew || needsSearch) {
                needsSearch = false;
                List<Collider> found = FindColliders();
                bodies.SetColliders(found);
                if (isNew && found.Count == 0 &&
                    GetComponentsInChildren<Collider>(true).Length == 0) {
                    this.Warn("has no colliders, so sound passes through it. Add some, or tick " +
                              "Generate Colliders and Read/Write in its model's import settings.");
                }
            }
            try {
                bodies.Surface.Set(material != null ? material.Definition : DefaultMaterial);
            } catch (EarshotException error) {
                this.Warn($"has a material that cannot be used: {error.Message}");
            }
            var settings = new BodySettings { Material = bodies.Surface.Id, InsideOut = insideOut };
            Describe(ref settings);
            bodies.Follow(settings, layers.value, moves);
        }

        internal void Detach(bool rereadsMeshes = false) {
            bodies?.Remove(rereadsMeshes);
            bodies = null;
        }

        private protected virtual EarshotMaterialDef DefaultMaterial =>
            EarshotAcousticMaterial.Furnished(EarshotMaterialPreset.Brick);

        private protected virtual void Describe(ref BodySettings settings) { }

        private List<Collider> FindColliders() {
            var found = new List<Collider>();
            var own = new List<Collider>();
            var pending = new Stack<Transform>();
            pending.Push(transform);
            while (pending.Count > 0) {
                Transform next = pending.Pop();
                next.GetComponents(own);
                found.AddRange(own);
                for (int i = 0; i < next.childCount; ++i) {
                    if (!next.GetChild(i).TryGetComponent(out EarshotGeometry _)) {
                        pending.Push(next.GetChild(i));
                    }
                }
            }
            return found;
        }

        private void OnEnable() {
            EarshotRunner.Geometries.Add(this);
            EarshotRunner.Need();
            // If this was only just added, the one above still counts these colliders as its own.
            Transform parent = transform.parent;
            EarshotGeometry above =
                parent != null ? parent.GetComponentInParent<EarshotGeometry>() : null;
            if (above != null) {
                above.needsSearch = true;
            }
        }

        private void OnDisable() {
            EarshotRunner.Geometries.Remove(this);
            Detach();
        }

        private void OnTransformChildrenChanged() => needsSearch = true;

        private void OnDrawGizmosSelected() {
            foreach (Collider each in FindColliders()) {
                var shape = new ColliderShape(each);
                if (ColliderBodies.Counts(each, layers.value) && shape.Update()) {
                    GizmoDrawing.Box(shape.Bounds,
                                     shape.IsReadable ? GizmoDrawing.Solid : GizmoDrawing.Fault);
                }
            }
        }
    }
}
