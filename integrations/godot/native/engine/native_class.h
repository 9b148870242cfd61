// Makes a C++ class, and its methods, known to GDScript.
#pragma once

#include <exception>
#include <functional>
#include <stdexcept>
#include <tuple>

#include "engine/variant.h"

namespace earshot::godot {

// `Class` gives its names in Godot as `name` and `parent`. If it has `findVirtual`, that gives its
// overrides of the parent's virtual methods.
template <class Class> class NativeClass {
public:
    // A class is never unregistered: Godot's audio server keeps its playbacks and effects until
    // after it has told extensions to shut down.
    NativeClass() {
        GDExtensionClassCreationInfo5 info{};
        info.is_exposed = 1;
        info.create_instance_func = create;
        info.free_instance_func = [](void*, void* self) { delete static_cast<Class*>(self); };
        if constexpr (requires { Class::findVirtual(nullptr); }) {
            info.get_virtual_func = [](void*, GDExtensionConstStringNamePtr name, uint32_t) {
                return Class::findVirtual(name);
            };
        }
        api.registerClass(api.library, Name(Class::name).get(), Name(Class::parent).get(), &info);
    }

    // The instance behind a script's object.
    static Class& of(const Variant& object) {
        return *static_cast<Class*>(api.getBinding(object.object(Class::name), &token, nullptr));
    }

    // Adds a method of the part of the instance that `part` gives. What it throws is logged.
    template <auto part, auto function> NativeClass& method(const char* name) {
        return add(name, 0, [](void* self, Arguments arguments) {
            return invoke(function, arguments, &std::invoke(part, *static_cast<Class*>(self)));
        });
    }
    template <auto function> NativeClass& method(const char* name) {
        return add(name, 0, [](void* self, Arguments arguments) {
            return invoke(function, arguments, static_cast<Class*>(self));
        });
    }
    template <auto function> NativeClass& staticMethod(const char* name) {
        return add(name, GDEXTENSION_METHOD_FLAG_STATIC,
                   [](void*, Arguments arguments) { return invokeStatic(function, arguments); });
    }

private:
    using Arguments = std::span<const GDExtensionConstVariantPtr>;
    using Call = Variant (*)(void* self, Arguments);

    template <class... Values> static std::tuple<Values...> read(Arguments arguments) {
        if (arguments.size() != sizeof...(Values)) {
            throw std::invalid_argument("a call has the wrong number of arguments");
        }
        [[maybe_unused]] auto next = arguments.begin();
        // Braces have the arguments read in order.
        return std::tuple<Values...>{static_cast<const Variant*>(*next++)->as<Values>()...};
    }

    template <class Result, class Owner, class... Parameters>
    static Variant invoke(Result (Owner::*function)(Parameters...), Arguments arguments,
                          Owner* self) {
        const auto values =
            std::tuple_cat(std::tuple(self), read<std::decay_t<Parameters>...>(arguments));
        if constexpr (std::is_void_v<Result>) {
            std::apply(function, values);
            return {};
        } else {
            return std::apply(function, values);
        }
    }

    template <class... Parameters>
    static Variant invokeStatic(Variant (*function)(Parameters...), Arguments arguments) {
        return std::apply(function, read<std::decay_t<Parameters>...>(arguments));
    }

    // Every method is declared with variable arguments and a Variant result, so that Godot has
    // only one way to call it.
    NativeClass& add(const char* name, uint32_t flags, Call call) {
        constexpr uint32_t nilIsVariant = 1U << 17; // PROPERTY_USAGE_NIL_IS_VARIANT
        const Name methodName(name);
        const Name none("");
        void* emptyString = nullptr;
        GDExtensionPropertyInfo result{
            GDEXTENSION_VARIANT_TYPE_NIL, none.get(), none.get(), 0, &emptyString, nilIsVariant};
        GDExtensionClassMethodInfo info{};
        info.name = methodName.get();
        info.method_userdata = reinterpret_cast<void*>(call);
        info.call_func = callFromScript;
        info.method_flags = flags | GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG;
        info.has_return_value = 1;
        info.return_value_info = &result;
        api.registerMethod(api.library, Name(Class::name).get(), &info);
        return *this;
    }

    static void callFromScript(void* call, void* self, const GDExtensionConstVariantPtr* arguments,
                               GDExtensionInt count, void* result, GDExtensionCallError*) {
        try {
            *static_cast<Variant*>(result) =
                reinterpret_cast<Call>(call)(self, {arguments, static_cast<size_t>(count)});
        } catch (const std::exception& error) {
            printError(error.what());
        }
    }

    static GDExtensionObjectPtr create(void*, GDExtensionBool notify) {
        static const GDExtensionInstanceBindingCallbacks noCallbacks{};
        static const EngineMethod notification("Object", "notification", 4023243586);
        Class* instance = nullptr;
        try {
            instance = new Class();
        } catch (const std::exception& error) {
            printError(error.what());
            return nullptr;
        }
        GDExtensionObjectPtr object = api.constructObject(Name(Class::parent).get());
        api.setInstance(object, Name(Class::name).get(), instance);
        api.setBinding(object, &token, instance, &noCallbacks);
        if (notify != 0) {
            constexpr int64_t postinitialize = 0;
            notification(object, nullptr, postinitialize, false);
        }
        return object;
    }

    static inline char token = 0; // its address tells this class's binding from others
};

} // namespace earshot::godot
