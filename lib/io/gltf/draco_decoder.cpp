/* Runs Draco within limits, and copies its result into plain arrays. No exception leaves this file. */
#include "io/gltf/draco_decoder.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

namespace
{

struct limits {
    uint32_t faces;
    uint64_t bytes;
};

constexpr uint64_t face_bytes = 3 * sizeof(uint32_t);

uint64_t block_size(const draco::Mesh &mesh)
{
    uint64_t size = sizeof(dg__draco_mesh) + face_bytes * mesh.num_faces();
    for (int32_t i = 0; i < mesh.num_attributes(); i++)
        size += sizeof(dg__draco_array) + uint64_t{mesh.num_points()} * mesh.attribute(i)->byte_stride();
    return size;
}

/* These two read the counts that start each method's connectivity data, from a copy of the decoder's buffer. */
bool peek_counts(const draco::MeshSequentialDecoder & /*method*/, draco::DecoderBuffer in, uint32_t *faces,
                 uint32_t *vertices)
{
    return draco::DecodeVarint(faces, &in) && draco::DecodeVarint(vertices, &in);
}

bool peek_counts(const draco::MeshEdgebreakerDecoder & /*method*/, draco::DecoderBuffer in, uint32_t *faces,
                 uint32_t *vertices)
{
    return draco::DecodeVarint(vertices, &in) && draco::DecodeVarint(faces, &in);
}

/* draco::Decoder allocates whatever the data claims. This stops before each of the two steps that do so. */
template <class Method> class limited_decoder : public Method
{
  public:
    explicit limited_decoder(limits most) : most(most)
    {
    }

    dg_status decode(draco::DecoderBuffer *in, draco::Mesh *out)
    {
        const draco::DecoderOptions options;
        return this->Decode(options, in, out).ok() ? DG_OK : failure;
    }

  protected:
    bool DecodeConnectivity() override
    {
        uint32_t faces, vertices;
        if (!peek_counts(*this, *this->buffer(), &faces, &vertices))
            return false;
        if (faces > most.faces)
            return refuse(DG_ERANGE);
        if (face_bytes * faces + sizeof(float[3]) * vertices > most.bytes)
            return refuse(DG_ELIMIT);
        return Method::DecodeConnectivity();
    }

    bool DecodeAllAttributes() override
    {
        return block_size(*this->mesh()) > most.bytes ? refuse(DG_ELIMIT) : Method::DecodeAllAttributes();
    }

  private:
    bool refuse(dg_status status)
    {
        failure = status;
        return false;
    }

    limits most;
    dg_status failure = DG_ESYNTAX;
};

bool skip_bytes(draco::DecoderBuffer *in, uint32_t size)
{
    in->Advance(size);
    return in->remaining_size() >= 0;
}

bool skip_name(draco::DecoderBuffer *in)
{
    uint8_t size;
    return in->Decode(&size) && skip_bytes(in, size);
}

/* Each node of a tree of metadata has named values, and then named children. */
bool skip_tree(draco::DecoderBuffer *in)
{
    for (uint64_t nodes_left = 1;;) {
        uint32_t values, size, children;
        if (!draco::DecodeVarint(&values, in))
            return false;
        for (; values != 0; values--)
            if (!skip_name(in) || !draco::DecodeVarint(&size, in) || !skip_bytes(in, size))
                return false;
        if (!draco::DecodeVarint(&children, in))
            return false;
        nodes_left += children;
        if (--nodes_left == 0)
            return true;
        if (!skip_name(in))
            return false;
    }
}

/* Metadata is a tree for each of some attributes, and one for the mesh. */
bool skip_metadata(draco::DecoderBuffer *in)
{
    uint32_t attributes, id;
    if (!draco::DecodeVarint(&attributes, in))
        return false;
    for (; attributes != 0; attributes--)
        if (!draco::DecodeVarint(&id, in) || !skip_tree(in))
            return false;
    return skip_tree(in);
}

dg_status decode(const char *data, size_t size, limits most, draco::Mesh *mesh)
{
    draco::DecoderBuffer in;
    draco::DracoHeader header;
    in.Init(data, size);
    draco::DecoderBuffer start = in;
    if (!draco::PointCloudDecoder::DecodeHeader(&start, &header).ok())
        return DG_ESYNTAX;
    if (header.version_major != 2 || header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH)
        return DG_EUNSUPPORTED;

    /* glTF has no use for metadata, and Draco's reader of it can take gigabytes for a megabyte. So it is cut out. */
    std::string bare;
    if ((header.flags & METADATA_FLAG_MASK) != 0) {
        bare.assign(data, start.decoded_size());
        bare.back() = 0; /* the byte with that flag */
        if (!skip_metadata(&start))
            return DG_ESYNTAX;
        bare.append(start.data_head(), start.remaining_size());
        in.Init(bare.data(), bare.size());
    }
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return limited_decoder<draco::MeshSequentialDecoder>(most).decode(&in, mesh);
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        return limited_decoder<draco::MeshEdgebreakerDecoder>(most).decode(&in, mesh);
    return DG_ESYNTAX;
}

uint32_t component_type(draco::DataType type)
{
    /* Draco's types from DT_INT8 to DT_UINT32 are in OpenGL's order, and glTF has all of those but DT_INT32. */
    const uint32_t gl_byte = 5120, gl_float = 5126;
    if (type >= draco::DT_INT8 && type <= draco::DT_UINT32 && type != draco::DT_INT32)
        return gl_byte + (type - draco::DT_INT8);
    return type == draco::DT_FLOAT32 ? gl_float : 0;
}

/* Draco shares values between points. False if damage has left a point without one. */
bool copy_values(const draco::PointAttribute &attribute, uint32_t count, char *to)
{
    const size_t stride = attribute.byte_stride();
    if (attribute.buffer() == nullptr || (!attribute.is_mapping_identity() && attribute.indices_map_size() < count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(i));
        if ((uint64_t{value.value()} + 1) * stride > attribute.buffer()->data_size())
            return false;
        std::memcpy(to + i * stride, attribute.GetAddress(value), stride);
    }
    return true;
}

/* `to` has block_size() bytes. */
bool copy_mesh(const draco::Mesh &mesh, dg__draco_mesh *to)
{
    auto *arrays = reinterpret_cast<dg__draco_array *>(to + 1);
    char *next = reinterpret_cast<char *>(arrays + mesh.num_attributes());
    to->attribute_count = mesh.num_attributes();
    to->attributes = arrays;
    to->indices = {0, component_type(draco::DT_UINT32), 3 * mesh.num_faces(), 1, sizeof(uint32_t), next};
    for (uint32_t i = 0; i < mesh.num_faces(); i++, next += face_bytes) {
        const draco::Mesh::Face &face = mesh.face(draco::FaceIndex(i));
        const uint32_t corners[] = {face[0].value(), face[1].value(), face[2].value()};
        std::memcpy(next, corners, face_bytes);
    }
    for (int32_t i = 0; i < mesh.num_attributes(); i++) {
        const draco::PointAttribute &from = *mesh.attribute(i);
        const auto stride = static_cast<uint32_t>(from.byte_stride());
        arrays[i] = {
            from.unique_id(), component_type(from.data_type()), mesh.num_points(), from.num_components(), stride, next};
        if (!copy_values(from, mesh.num_points(), next))
            return false;
        next += size_t{mesh.num_points()} * stride;
    }
    std::sort(arrays, arrays + mesh.num_attributes(),
              [](const dg__draco_array &a, const dg__draco_array &b) { return a.id < b.id; });
    return mesh.num_faces() != 0 && mesh.num_points() != 0;
}

} // namespace

dg_status dg__draco_decode(const char *data, size_t size, uint32_t most_faces, uint64_t most_bytes,
                           dg__draco_mesh **mesh)
{
    try {
        draco::Mesh decoded;
        const dg_status status = decode(data, size, {most_faces, std::min<uint64_t>(most_bytes, SIZE_MAX)}, &decoded);
        if (status != DG_OK)
            return status;
        const size_t bytes = block_size(decoded);
        auto *block = static_cast<dg__draco_mesh *>(std::malloc(bytes));
        if (block == nullptr)
            return DG_ENOMEM;
        block->size = bytes;
        if (!copy_mesh(decoded, block)) {
            std::free(block);
            return DG_ESYNTAX;
        }
        *mesh = block;
        return DG_OK;
    } catch (const std::bad_alloc &) {
        return DG_ENOMEM;
    } catch (...) {
        return DG_ESYNTAX;
    }
}
