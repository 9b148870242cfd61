using System;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>A sound at a point, heard through walls, round corners and off surfaces. Its
    /// AudioSource's 3D Sound Settings say how it falls with distance.</summary>
    [AddComponentMenu("Earshot/Earshot Audio Source")]
    public sealed class EarshotAudioSource : EarshotEmitter {
        private const int CurvePoints = 65;

        [Tooltip("The size of what sounds, in metres. A large source is only partly hidden by a " +
                 "corner, and sounds wide from near by.")]
        [Min(0)]
        public float radius;

        [Tooltip("The sound arrives late, at 343 m/s along its route, and has a Doppler shift. A " +
                 "change applies to the next sound.")]
        public bool travelTime;

        private readonly Carrier carrier = new();
        [NonSerialized] private EarshotCurvePoint[] curve;

        private protected override void Describe(AudioSource from, ref EmitterSettings settings) {
            settings.Radius = radius;
            settings.TravelTime = travelTime;
            settings.MinDistance = from.minDistance;
            settings.MaxDistance = from.maxDistance;
            settings.Model = from.rolloffMode switch {
                AudioRolloffMode.Linear => Constants.ModelLinear,
                AudioRolloffMode.Custom => Constants.ModelCurve,
                _ => Constants.ModelInverse,
            };
            // Reading the curve makes garbage, so it is kept until the mode or the range changes.
            if (settings.Model != Constants.ModelCurve) {
                curve = null;
            } else if (curve == null || curve[^1].Distance != settings.MaxDistance) {
                curve = Sample(from.GetCustomCurve(AudioSourceCurveType.CustomRolloff),
                               settings.MaxDistance);
            }
            settings.Curve = curve;
        }

        private protected override void FindCarrier() => carrier.Find(transform);

        private protected override void ForgetCarrier() => carrier.Forget();

        private protected override void DrawExtent() =>
            GizmoDrawing.Ball(transform.position, radius);

        // Unity's curve runs from 0 to 1. The points crowd at the near end, where it is steep.
        private static EarshotCurvePoint[] Sample(AnimationCurve rolloff, float maxDistance) {
            var points = new EarshotCurvePoint[CurvePoints];
            for (int i = 0; i < points.Length; ++i) {
                float share = (float)(i * i) / ((CurvePoints - 1) * (CurvePoints - 1));
                points[i] = new EarshotCurvePoint(share * maxDistance,
                                                  Math.Clamp(rolloff.Evaluate(share), 0, 1));
            }
            return points;
        }
    }
}
