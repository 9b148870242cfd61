// The functions of Godot's C interface that the add-on calls.
#pragma once

#include <array>
#include <string>

#include <gdextension_interface.h>

namespace earshot::godot {

struct Interface {
    GDExtensionInterfaceGetProcAddress find;
    GDExtensionClassLibraryPtr library;

    GDExtensionInterfacePrintError printError;
    GDExtensionInterfacePrintWarning printWarning;

    GDExtensionInterfaceVariantNewCopy copyVariant;
    GDExtensionInterfaceVariantDestroy destroyVariant;
    GDExtensionInterfaceVariantConstruct constructVariant;
    GDExtensionInterfaceVariantGetType variantType;
    GDExtensionInterfaceVariantCall callVariant;
    GDExtensionInterfaceVariantGet getKey;
    GDExtensionInterfaceVariantSet setKey;
    GDExtensionInterfaceGetVariantFromTypeConstructor variantFrom;
    GDExtensionInterfaceGetVariantGetInternalPtrFunc variantContents;
    GDExtensionInterfaceVariantGetPtrDestructor destructorOf;
    GDExtensionInterfaceVariantGetPtrBuiltinMethod builtinMethod;
    GDExtensionInterfaceVariantGetObjectInstanceId objectId;

    GDExtensionInterfaceStringNewWithUtf8Chars newString;
    GDExtensionInterfaceStringToUtf8Chars readString;
    GDExtensionInterfaceStringNameNewWithUtf8Chars newName;

    GDExtensionInterfaceObjectGetInstanceFromId objectFromId;
    GDExtensionInterfaceObjectMethodBindPtrcall callMethod;
    GDExtensionInterfaceObjectSetInstance setInstance;
    GDExtensionInterfaceObjectSetInstanceBinding setBinding;
    GDExtensionInterfaceObjectGetInstanceBinding getBinding;
    GDExtensionInterfaceClassdbGetMethodBind findMethod;
    GDExtensionInterfaceClassdbConstructObject2 constructObject;
    GDExtensionInterfaceClassdbRegisterExtensionClass5 registerClass;
    GDExtensionInterfaceClassdbRegisterExtensionClassMethod registerMethod;
};

// Filled once by loadInterface, before any other code of the add-on runs.
inline Interface api;

// Throws if this Godot lacks one of the functions.
void loadInterface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

// These two write to Godot's log, from any thread.
void printWarning(const std::string& message);
void printError(const std::string& message);

// Godot's StringName, an interned string.
class Name {
public:
    explicit Name(const char* text) { api.newName(&interned_, text); }
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;
    ~Name() { api.destructorOf(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&interned_); }

    void* get() const { return &interned_; }
    bool equals(GDExtensionConstStringNamePtr other) const {
        return interned_ == *static_cast<void* const*>(other);
    }

private:
    mutable void* interned_ = nullptr; // Godot's calls are not all const-correct
};

// A method of one of Godot's classes, called with no Variants. `hash` stands for its signature,
// and comes from `godot --dump-extension-api`.
class EngineMethod {
public:
    EngineMethod(const char* className, const char* name, GDExtensionInt hash);

    // Integers are passed as int64_t and floats as double.
    template <class... Arguments>
    void operator()(GDExtensionObjectPtr object, void* result, const Arguments&... values) const {
        const std::array<const void*, sizeof...(values)> arguments{&values...};
        api.callMethod(method_, object, arguments.data(), result);
    }

private:
    GDExtensionMethodBindPtr method_;
};

} // namespace earshot::godot
