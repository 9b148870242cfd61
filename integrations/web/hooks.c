/* A JavaScript function has no address that C can call, so this passes the world's log on. */
#include <earshot/world.h>

#ifdef __wasm__
__attribute__((import_module("earshot"), import_name("log")))
#endif
void log_in_javascript(int32_t level, const char* message);

static void pass_on(void* user, int32_t level, const char* message) {
    (void)user;
    log_in_javascript(level, message);
}

EarshotLogFn earshot_web_log_hook(void) { return pass_on; }
