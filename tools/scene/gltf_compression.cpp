#include "scene/format.h"
#include "scene/gltf_file.h"
#include "scene/input_limits.h"

#include <algorithm>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <meshoptimizer.h>

namespace earshot::scene {

std::string decodeMeshopt(std::string_view bytes, JsonNode extension) {
    enum { Attributes, Triangles };
    enum { NoFilter, Octahedral, Quaternion, Exponential };
    constexpr auto modes = format::words("attributes", "triangles", "indices");
    constexpr auto filters = format::words("none", "octahedral", "quaternion", "exponential");
    const int32_t mode = extension.required("mode").choice(modes);
    const int32_t filter = extension["filter"] ? extension["filter"].choice(filters) : NoFilter;
    const size_t stride = extension.required("byteStride").integer(2, 256);
    // No stream packs better than this, so a larger count is damage.
    const size_t mostBytes = std::min(limits::meshBytes, 1024 * bytes.size());
    const size_t count = extension.required("count").integer(0, mostBytes / stride);

    // The decoders assert these, and do not check them.
    const bool fitsMode =
        mode == Attributes ? stride % 4 == 0 : (stride == 2 || stride == 4) && filter == NoFilter;
    const bool fitsFilter =
        (filter != Octahedral || stride <= 8) && (filter != Quaternion || stride == 8);
    if (!fitsMode || !fitsFilter || (mode == Triangles && count % 3 != 0)) {
        extension.fail("the mode, filter, count and byteStride do not go together");
    }
    std::string out(count * stride, '\0');
    const auto decode =
        mode == Attributes ? meshopt_decodeVertexBuffer
        : mode == Triangles
            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    if (decode(out.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()),
               bytes.size()) != 0) {
        // A vertex stream starts with 0xA0 plus the version of its codec.
        const int codec = bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]) - 0xA0;
        const int newestCodec = MESHOPTIMIZER_VERSION >= 230 ? 1 : 0;
        if (mode == Attributes && codec > newestCodec && codec < 16) {
            extension.fail("it is packed with version " + std::to_string(codec) +
                           " of meshopt's vertex codec, as `gltfpack -cz` and `-ce khr` do, and " +
                           "this build's meshoptimizer is too old to read that. Export it with " +
                           "`gltfpack -cc`, or add `-ce ext`");
        }
        extension.fail("the meshopt data is damaged");
    }
    if (filter == Octahedral) {
        meshopt_decodeFilterOct(out.data(), count, stride);
    } else if (filter == Quaternion) {
        meshopt_decodeFilterQuat(out.data(), count, stride);
    } else if (filter == Exponential) {
        meshopt_decodeFilterExp(out.data(), count, stride);
    }
    return out;
}

// Draco's decoder allocates for these counts before it finds out whether they are true.
DracoCounts countDraco(GltfFile& file, JsonNode extension) {
    const std::string_view bytes = file.view(extension.required("bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.version_major != 2 || header.version_minor != 2 ||
        ((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))) {
        return {};
    }
    const auto take = [&](uint32_t& count) { return draco::DecodeVarint(&count, &buffer); };
    DracoCounts counts;
    uint8_t traversal = 0;
    const bool whole =
        header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
            ? buffer.Decode(&traversal) && take(counts.vertices) && take(counts.triangles)
            : take(counts.triangles) && take(counts.vertices);
    return whole ? counts : DracoCounts();
}

DracoPrimitive decodeDraco(GltfFile& file, JsonNode extension) {
    const std::string_view bytes = file.view(extension.required("bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::Mesh mesh;
    if (const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
        !status.ok()) {
        extension.fail("the Draco data cannot be read: " + status.error_msg_string());
    }
    DracoPrimitive primitive;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            primitive.indices.push_back(corner.value());
        }
    }
    for (const auto& [name, id] : extension.required("attributes").members()) {
        if (name != "POSITION" && !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_")) {
            continue;
        }
        const size_t width = name == "POSITION" ? 3 : 4;
        const draco::PointAttribute* attribute =
            mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id.integer(0, UINT32_MAX)));
        std::vector<float>& values = primitive.attributes[name];
        values.resize(width * mesh.num_points());
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            if (attribute == nullptr ||
                !attribute->ConvertValue(attribute->mapped_index(point), static_cast<int8_t>(width),
                                         &values[width * point.value()])) {
                id.fail("the Draco data lacks this attribute");
            }
        }
    }
    return primitive;
}

} // namespace earshot::scene
