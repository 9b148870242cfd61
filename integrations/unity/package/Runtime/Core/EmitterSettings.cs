using System;
using System.Numerics;

namespace Earshot.Unity {
    /// <summary>What the inspector says of a source or an ambience. Lengths are in
    /// metres.</summary>
    internal struct EmitterSettings {
        private const float SpeedOfSound = 343; // m/s
        // The renderer's default and its limit, in seconds.
        private const float ShortestMaxDelay = 1, LongestMaxDelay = 30;
        // Unity allows a minimum distance of 0, and the inverse law does not.
        private const float SmallestMinDistance = 1e-3f;

        public bool Reflections;
        public float ReverbGain;
        public float Radius;
        public bool TravelTime;

        /// <summary>Constants.ModelInverse, ModelLinear or ModelCurve.</summary>
        public int Model;
        public float MinDistance, MaxDistance;
        /// <summary>Replace it to change it.</summary>
        public EarshotCurvePoint[] Curve;

        /// <summary>For an ambience, places the unit cube that it fills.</summary>
        public Matrix4x4? Area;
        public float FadeDistance;
        public bool Outdoors;

        /// <summary>Whether both make the same source. TravelTime belongs to the voice.</summary>
        public readonly bool SameSource(in EmitterSettings other) =>
            (Reflections, ReverbGain, Radius, Model, MinDistance, MaxDistance, Curve) ==
            (other.Reflections, other.ReverbGain, other.Radius, other.Model, other.MinDistance,
             other.MaxDistance, other.Curve) &&
            (Area, FadeDistance, Outdoors) == (other.Area, other.FadeDistance, other.Outdoors);

        public readonly EarshotSourceDef SourceDef(EarshotPose pose, SourceParts parts) {
            var def = EarshotSourceDef.Default();
            def.Pose = pose;
            def.OcclusionMode = Constants.OcclusionMultiRay;
            def.Pathing = 1;
            def.Reflections = Reflections ? 1 : 0;
            def.WetGain = ReverbGain;
            def.Radius = Radius;
            def.Outdoors = Outdoors ? 1 : 0;

            var attenuation = EarshotAttenuation.Default();
            attenuation.Model = Model;
            attenuation.MinDistance = Math.Max(MinDistance, SmallestMinDistance);
            attenuation.MaxDistance = Math.Max(MaxDistance, attenuation.MinDistance);
            parts.Attenuation = attenuation;
            parts.Curve = Curve;
            parts.Polygon = null;
            parts.Area =
                Area.HasValue ? Boxes.Area(Area.Value, FadeDistance, out parts.Polygon) : null;
            return def;
        }

        public readonly EarshotVoiceDef VoiceDef() {
            var def = EarshotVoiceDef.Default();
            if (TravelTime) {
                def.PropagationDelay = 1;
                def.MaxDelay =
                    Math.Clamp(MaxDistance / SpeedOfSound, ShortestMaxDelay, LongestMaxDelay);
            }
            return def;
        }
    }
}
