using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine {
    // As in Unity, one that has been destroyed equals null, and throws when it is used.
    public class Object {
        internal static readonly Queue<Object> Doomed = new();

        private string ownName = "";

        public string name {
            get => Alive(this is Component part ? part.gameObject.name : ownName);
            set => ownName = value;
        }

        internal bool IsDestroyed { get; private set; }

        public static bool operator ==(Object x, Object y) =>
            x is null || y is null ? (x ?? y)?.IsDestroyed ?? true : ReferenceEquals(x, y);

        public static bool operator !=(Object x, Object y) => !(x == y);

        public static void Destroy(Object obj) => Doomed.Enqueue(obj);

        public static void DontDestroyOnLoad(Object target) =>
            ((GameObject)target).OutlivesScene = true;

        public override bool Equals(object other) => ReferenceEquals(this, other);

        public override int GetHashCode() => base.GetHashCode();

        internal virtual void DestroyNow() => IsDestroyed = true;

        internal T Alive<T>(T value) =>
            IsDestroyed ? throw new InvalidOperationException(
                $"The {GetType().Name} is destroyed.") : value;
    }

    public class ScriptableObject : Object {
        public static T CreateInstance<T>() where T : ScriptableObject =>
            Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object {
        internal static readonly List<GameObject> All = new();

        internal readonly List<Component> Components = new();
        internal bool OutlivesScene;
        private bool isActive = true;

        public GameObject(string name) {
            this.name = name;
            transform = AddComponent<Transform>();
            All.Add(this);
        }

        public Transform transform { get; }
        public int layer { get; set; }
        public bool activeInHierarchy =>
            isActive && (transform.parent?.gameObject.activeInHierarchy ?? true);

        internal IEnumerable<GameObject> Family =>
            transform.Children.SelectMany(child => child.gameObject.Family).Prepend(this);

        public T AddComponent<T>() where T : Component => (T)Add(typeof(T));

        public void SetActive(bool value) {
            isActive = value;
            foreach (var script in Family.SelectMany(each => each.Components)
                .OfType<MonoBehaviour>().ToList()) {
                script.Wake(script.isActiveAndEnabled);
            }
        }

        internal override void DestroyNow() {
            SetActive(false);
            transform.parent = null;
            foreach (GameObject each in Family.ToList()) {
                each.Components.ToList().ForEach(part => part.DestroyNow());
                All.Remove(each);
                each.MarkDestroyed();
            }
        }

        private void MarkDestroyed() => base.DestroyNow();

        private Component Add(Type type) {
            foreach (var need in type.GetCustomAttributes<RequireComponent>(true)) {
                if (!Components.Any(need.Required.IsInstanceOfType)) {
                    Add(need.Required);
                }
            }
            var made = (Component)Activator.CreateInstance(type, true);
            made.Owner = this;
            Components.Add(made);
            (made as MonoBehaviour)?.Wake(activeInHierarchy);
            return made;
        }
    }

    public class Component : Object {
        internal GameObject Owner;

        public GameObject gameObject => Alive(Owner);
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => TryGetComponent(out T found) ? found : default;

        public bool TryGetComponent<T>(out T component) {
            foreach (Component part in gameObject.Components) {
                if (part is T found) {
                    component = found;
                    return true;
                }
            }
            component = default;
            return false;
        }

        public void GetComponents<T>(List<T> results) =>
            Collect(new[] { gameObject }, true, results);

        public T GetComponentInParent<T>() =>
            Collect(Ancestry(), false, new List<T>()).FirstOrDefault();

        public void GetComponentsInParent<T>(bool includeInactive, List<T> results) =>
            Collect(Ancestry(), includeInactive, results);

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            Collect(gameObject.Family, includeInactive, new List<T>()).ToArray();

        public void GetComponentsInChildren<T>(bool includeInactive, List<T> result) =>
            Collect(gameObject.Family, includeInactive, result);

        internal override void DestroyNow() {
            (this as MonoBehaviour)?.Wake(false);
            Owner.Components.Remove(this);
            base.DestroyNow();
        }

        private static List<T> Collect<T>(IEnumerable<GameObject> from, bool includeInactive,
                                          List<T> into) {
            into.Clear();
            into.AddRange(from.Where(each => includeInactive || each.activeInHierarchy)
                              .SelectMany(each => each.Components).OfType<T>());
            return into;
        }

        private IEnumerable<GameObject> Ancestry() {
            for (Transform at = transform; at is not null; at = at.parent) {
                yield return at.gameObject;
            }
        }
    }

    public class Behaviour : Component {
        private bool isEnabled = true;

        public bool enabled {
            get => Alive(isEnabled);
            set {
                isEnabled = value;
                (this as MonoBehaviour)?.Wake(isActiveAndEnabled);
            }
        }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public class MonoBehaviour : Behaviour {
        internal bool IsAwake { get; private set; }

        // Unity finds a message by its name, in the class or in any base, however private.
        internal T Message<T>(string message) where T : Delegate {
            for (Type type = GetType(); type != typeof(MonoBehaviour); type = type.BaseType) {
                if (type.GetMethod(
                    message, BindingFlags.Instance | BindingFlags.NonPublic) is MethodInfo method) {
                    return (T)method.CreateDelegate(typeof(T), this);
                }
            }
            return null;
        }

        internal void Send(string message) => Message<Action>(message)?.Invoke();

        internal void Wake(bool awake) {
            if (awake != IsAwake) {
                IsAwake = awake;
                Send(awake ? "OnEnable" : "OnDisable");
            }
        }
    }
}
