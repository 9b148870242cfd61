// MinGW's thread library does not free its thread-local slot when a DLL is unloaded, so a host that
// reloaded this one a thousand times would run out of them. It stays loaded instead.
#ifdef __MINGW32__
#include <windows.h>

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, LPVOID /*reserved*/) {
    if (reason == DLL_PROCESS_ATTACH) {
        HMODULE pinned = nullptr;
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           reinterpret_cast<LPCWSTR>(self), &pinned);
    }
    return TRUE;
}
#endif
