#include "engine/variant.h"

#include <stdexcept>

namespace earshot::godot {

Variant::Variant(const char* text) {
    void* string = nullptr;
    api.newString(&string, text);
    api.variantFrom(GDEXTENSION_VARIANT_TYPE_STRING)(this, &string);
    api.destructorOf(GDEXTENSION_VARIANT_TYPE_STRING)(&string);
}

Variant Variant::empty(GDExtensionVariantType type) {
    Variant made;
    GDExtensionCallError error{};
    api.constructVariant(type, &made, nullptr, 0, &error);
    return made;
}

Variant Variant::array() { return empty(GDEXTENSION_VARIANT_TYPE_ARRAY); }

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
    Variant made = empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [name, value] : entries) {
        const Variant key(name);
        GDExtensionBool valid = 0;
        api.setKey(&made, &key, &value, &valid);
    }
    return made;
}

GDExtensionObjectPtr Variant::object(const char* className) const {
    GDExtensionObjectPtr found = api.objectFromId(api.objectId(this));
    if (found == nullptr || !call("is_class", className).as<bool>()) {
        throw std::invalid_argument(std::string("expected an object of class ") + className);
    }
    return found;
}

Variant Variant::operator[](const Variant& key) const {
    Variant value;
    GDExtensionBool valid = 0;
    api.getKey(this, &key, &value, &valid);
    if (valid == 0) {
        throw std::invalid_argument("an array or a dictionary lacks an entry");
    }
    return value;
}

Variant Variant::call(const char* method, const Variant& argument) const {
    const void* arguments = &argument;
    Variant result;
    GDExtensionCallError error{};
    api.callVariant(const_cast<Variant*>(this), Name(method).get(), &arguments,
                    argument.isNull() ? 0 : 1, &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        throw std::invalid_argument(std::string("expected a value that has ") + method + "()");
    }
    return result;
}

void* Variant::contents(GDExtensionVariantType expected) const {
    const GDExtensionVariantType held = api.variantType(this);
    if (held != expected) {
        throw std::invalid_argument("expected Variant.Type " + std::to_string(expected) + ", not " +
                                    std::to_string(held));
    }
    return api.variantContents(held)(const_cast<Variant*>(this));
}

// The library's flags are integers, and the scripts' are bools.
int64_t Variant::integer() const {
    return api.variantType(this) == typeOf<bool> ? int64_t{as<bool>()} : as<int64_t>();
}

double Variant::number() const {
    if (api.variantType(this) == GDEXTENSION_VARIANT_TYPE_INT) {
        return static_cast<double>(as<int64_t>());
    }
    return *static_cast<const double*>(contents(GDEXTENSION_VARIANT_TYPE_FLOAT));
}

std::string Variant::text() const {
    const void* string = contents(GDEXTENSION_VARIANT_TYPE_STRING);
    const GDExtensionInt bytes = api.readString(string, nullptr, 0);
    std::string utf8(static_cast<size_t>(bytes), '\0');
    api.readString(string, utf8.data(), bytes);
    return utf8;
}

NodeRef::NodeRef(const Variant& node) : id_(api.objectId(&node)) { node.object("Node3D"); }

void NodeRef::readGlobalTransform(Transform3D& transform) const {
    static const EngineMethod getGlobalTransform("Node3D", "get_global_transform", 3229777777);
    if (GDExtensionObjectPtr node = api.objectFromId(id_)) {
        getGlobalTransform(node, &transform);
    }
}

} // namespace earshot::godot
