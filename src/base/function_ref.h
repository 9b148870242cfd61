// A reference to a callable, valid for the length of a call. Unlike std::function, it never
// allocates.
#pragma once

#include <type_traits>
#include <utility>

namespace earshot::detail {

template <class Signature> class FunctionRef;

template <class Result, class... Arguments> class FunctionRef<Result(Arguments...)> {
public:
    template <class Callable>
    FunctionRef(const Callable& callable) // NOLINT(*-explicit-*): lambdas convert
        : callable_(&callable), call_([](const void* self, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(self))(std::forward<Arguments>(arguments)...);
          }) {}

    Result operator()(Arguments... arguments) const {
        return call_(callable_, std::forward<Arguments>(arguments)...);
    }

private:
    const void* callable_;
    Result (*call_)(const void*, Arguments...);
};

} // namespace earshot::detail
