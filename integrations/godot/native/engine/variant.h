// Godot's Variant, by which values pass between the add-on's scripts and its native code.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/interface.h"
#include "engine/math.h"

namespace earshot::godot {

// Godot's name for a type that has the same layout here as there.
template <class Value> constexpr GDExtensionVariantType typeOf = GDEXTENSION_VARIANT_TYPE_NIL;
template <> inline constexpr auto typeOf<bool> = GDEXTENSION_VARIANT_TYPE_BOOL;
template <> inline constexpr auto typeOf<int64_t> = GDEXTENSION_VARIANT_TYPE_INT;
template <> inline constexpr auto typeOf<double> = GDEXTENSION_VARIANT_TYPE_FLOAT;
template <> inline constexpr auto typeOf<Vector3> = GDEXTENSION_VARIANT_TYPE_VECTOR3;
template <> inline constexpr auto typeOf<Color> = GDEXTENSION_VARIANT_TYPE_COLOR;
template <> inline constexpr auto typeOf<Transform3D> = GDEXTENSION_VARIANT_TYPE_TRANSFORM3D;

// A packed array's type, and the function of the interface that finds its items.
struct PackedKind {
    GDExtensionVariantType type;
    const char* indexFunction;
};
template <class Item> constexpr PackedKind packedKind{};
template <>
inline constexpr PackedKind packedKind<int32_t>{GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY,
                                                "packed_int32_array_operator_index_const"};
template <>
inline constexpr PackedKind packedKind<int64_t>{GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY,
                                                "packed_int64_array_operator_index_const"};
template <>
inline constexpr PackedKind packedKind<float>{GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY,
                                              "packed_float32_array_operator_index_const"};
template <>
inline constexpr PackedKind packedKind<Vector2>{GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY,
                                                "packed_vector2_array_operator_index_const"};
template <>
inline constexpr PackedKind packedKind<Vector3>{GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY,
                                                "packed_vector3_array_operator_index_const"};
template <>
inline constexpr PackedKind packedKind<Color>{GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY,
                                              "packed_color_array_operator_index_const"};

// Finds the items of a packed array.
template <class Item> class PackedItems {
public:
    // The array must not be empty.
    Item* first(const void* array) const { return static_cast<Item*>(index_(array, 0)); }

    static const PackedItems& shared() {
        static const PackedItems finder;
        return finder;
    }

private:
    using Index = void* (*)(const void*, GDExtensionInt);
    Index index_ = reinterpret_cast<Index>(api.find(packedKind<Item>.indexFunction));
};

// Reading one as a type that it does not hold throws. One that holds a RefCounted keeps it alive.
class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) { api.copyVariant(this, &other); }
    Variant(Variant&& other) noexcept : words_(std::exchange(other.words_, {})) {}
    Variant& operator=(Variant other) noexcept {
        std::swap(words_, other.words_);
        return *this;
    }
    ~Variant() { api.destroyVariant(this); }

    template <class Value>
    requires(typeOf<Value> != GDEXTENSION_VARIANT_TYPE_NIL) Variant(Value value) {
        api.variantFrom(typeOf<Value>)(this, &value);
    }
    Variant(float number) : Variant(double{number}) {}
    Variant(int32_t number) : Variant(int64_t{number}) {}
    Variant(uint32_t number) : Variant(int64_t{number}) {}
    Variant(uint64_t id) : Variant(static_cast<int64_t>(id)) {}
    Variant(const char* text);

    static Variant array();
    static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> entries);
    template <class Item> static Variant packed(std::span<const Item> items) {
        Variant made = empty(packedKind<Item>.type);
        made.call("resize", uint64_t{items.size()});
        if (!items.empty()) {
            // The array is new, so nothing shares its items.
            std::copy(items.begin(), items.end(),
                      PackedItems<Item>::shared().first(made.contents(packedKind<Item>.type)));
        }
        return made;
    }

    bool isNull() const { return api.variantType(this) == GDEXTENSION_VARIANT_TYPE_NIL; }

    template <class Value> Value as() const {
        if constexpr (std::is_same_v<Value, Variant>) {
            return *this;
        } else if constexpr (std::is_same_v<Value, std::string>) {
            return text();
        } else if constexpr (std::is_floating_point_v<Value>) {
            return static_cast<Value>(number());
        } else if constexpr (typeOf<Value> == GDEXTENSION_VARIANT_TYPE_NIL) {
            return static_cast<Value>(integer());
        } else {
            return *static_cast<const Value*>(contents(typeOf<Value>));
        }
    }
    // A packed array's items, until it changes or this Variant goes.
    template <class Item> std::span<const Item> items() const {
        const void* list = contents(packedKind<Item>.type);
        const size_t count = size();
        return {count > 0 ? PackedItems<Item>::shared().first(list) : nullptr, count};
    }
    // Throws unless it holds a living object of that class.
    GDExtensionObjectPtr object(const char* className) const;

    // An array's item, or a dictionary's value.
    Variant operator[](const Variant& key) const;
    template <class Value> void read(const char* key, Value& into) const {
        into = (*this)[key].template as<Value>();
    }
    size_t size() const { return call("size").as<size_t>(); }
    void append(const Variant& item) { call("append", item); }

private:
    static Variant empty(GDExtensionVariantType type);
    Variant call(const char* method) const { return call(method, {}); }
    Variant call(const char* method, const Variant& argument) const; // a null one is left out
    void* contents(GDExtensionVariantType expected) const;
    int64_t integer() const;
    double number() const;
    std::string text() const;

    std::array<uint64_t, 3> words_{}; // all zeros is null
};

// A Node3D, which the game may free at any time.
class NodeRef {
public:
    explicit NodeRef(const Variant& node);

    uint64_t id() const { return id_; }
    // Leaves `transform` alone if the node has gone. Otherwise it must be in the tree.
    void readGlobalTransform(Transform3D& transform) const;

private:
    uint64_t id_;
};

} // namespace earshot::godot
