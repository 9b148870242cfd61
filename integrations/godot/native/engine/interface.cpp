#include "engine/interface.h"

#include <stdexcept>

namespace earshot::godot {
namespace {

template <class Function> void loadFunction(Function& function, const char* name) {
    function = reinterpret_cast<Function>(api.find(name));
    if (function == nullptr) {
        throw std::runtime_error(std::string("this Godot has no function ") + name);
    }
}

} // namespace

void loadInterface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    api.find = find;
    api.library = library;
    loadFunction(api.printError, "print_error");
    loadFunction(api.printWarning, "print_warning");
    loadFunction(api.copyVariant, "variant_new_copy");
    loadFunction(api.destroyVariant, "variant_destroy");
    loadFunction(api.constructVariant, "variant_construct");
    loadFunction(api.variantType, "variant_get_type");
    loadFunction(api.callVariant, "variant_call");
    loadFunction(api.getKey, "variant_get");
    loadFunction(api.setKey, "variant_set");
    loadFunction(api.variantFrom, "get_variant_from_type_constructor");
    loadFunction(api.variantContents, "variant_get_ptr_internal_getter");
    loadFunction(api.destructorOf, "variant_get_ptr_destructor");
    loadFunction(api.builtinMethod, "variant_get_ptr_builtin_method");
    loadFunction(api.objectId, "variant_get_object_instance_id");
    loadFunction(api.newString, "string_new_with_utf8_chars");
    loadFunction(api.readString, "string_to_utf8_chars");
    loadFunction(api.newName, "string_name_new_with_utf8_chars");
    loadFunction(api.objectFromId, "object_get_instance_from_id");
    loadFunction(api.callMethod, "object_method_bind_ptrcall");
    loadFunction(api.setInstance, "object_set_instance");
    loadFunction(api.setBinding, "object_set_instance_binding");
    loadFunction(api.getBinding, "object_get_instance_binding");
    loadFunction(api.findMethod, "classdb_get_method_bind");
    loadFunction(api.constructObject, "classdb_construct_object2");
    loadFunction(api.registerClass, "classdb_register_extension_class5");
    loadFunction(api.registerMethod, "classdb_register_extension_class_method");
}

void printWarning(const std::string& message) {
    api.printWarning(("Earshot: " + message).c_str(), "", "addons/earshot", 0, 0);
}

void printError(const std::string& message) {
    api.printError(("Earshot: " + message).c_str(), "", "addons/earshot", 0, 0);
}

EngineMethod::EngineMethod(const char* className, const char* name, GDExtensionInt hash)
    : method_(api.findMethod(Name(className).get(), Name(name).get(), hash)) {
    if (method_ == nullptr) {
        throw std::runtime_error(std::string("this Godot has no method ") + className + "." + name);
    }
}

} // namespace earshot::godot
