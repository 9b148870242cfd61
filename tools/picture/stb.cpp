// The bodies of stb's single-file libraries. Debian's Dear ImGui links to these too, and needs a
// stb_truetype that packs glyphs with stb_rect_pack, not with its own stand-in.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_image_write.h>
#include <stb_rect_pack.h>
#include <stb_truetype.h>
