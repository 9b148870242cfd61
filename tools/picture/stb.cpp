// The bodies of stb's single-file libraries, which Debian's Dear ImGui links to. It needs a
// stb_truetype that packs glyphs with stb_rect_pack, not with its own stand-in.
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_rect_pack.h>
#include <stb_truetype.h>
