#include <earshot/queries.h>

#include "api/arguments.h"
#include "api/world_handle.h"
#include "world/query/hear.h"
#include "world/query/results.h"

using namespace earshot::detail;

namespace {

void writeAnswer(World& world, const PathAnswer& answer, EarshotPath* path) {
    writeStruct(path, describePath(world, answer.status, answer.obstruction, answer.points),
                "path");
}

} // namespace

EarshotStatus earshot_path_find(EarshotWorld* world, EarshotVec3 from, EarshotVec3 to,
                                EarshotPath* path) {
    return withWorld(__func__, world, [&](World& w) {
        requireOutput(path, "path");
        writeAnswer(w,
                    w.paths.findPath(readPoint(w.host, from, "from"), readPoint(w.host, to, "to")),
                    path);
    });
}

EarshotStatus earshot_path_request(EarshotWorld* world, EarshotVec3 from, EarshotVec3 to,
                                   EarshotPathQuery* query) {
    return withWorld(__func__, world, [&](World& w) {
        required(query, "query");
        query->id = w.queries.add(
            w.paths.requestPath(readPoint(w.host, from, "from"), readPoint(w.host, to, "to")));
    });
}

EarshotStatus earshot_path_poll(EarshotWorld* world, EarshotPathQuery query, EarshotPath* path) {
    return withWorld(__func__, world, [&](World& w) {
        requireOutput(path, "path");
        writeAnswer(w, w.paths.poll(*w.queries.get(query.id)), path);
    });
}

EarshotStatus earshot_path_cancel(EarshotWorld* world, EarshotPathQuery query) {
    return withWorld(__func__, world, [&](World& w) { w.queries.remove(query.id); });
}

EarshotStatus earshot_hear(EarshotWorld* world, const EarshotSourceDef* sound,
                           const EarshotVec3* ears, uint32_t count, size_t ear_stride,
                           EarshotResult* results, size_t result_stride) {
    return withWorld(__func__, world, [&](World& w) {
        const Source source = readSource(w, sound, "sound");
        requireAtMost(count, limits::things, "the count of ears");
        requireResults(results, count, result_stride);
        const Strided<EarshotVec3> given(ears, count, ear_stride, "ears");
        Vector<Vec3> places(count);
        for (std::uint32_t ear = 0; ear < count; ++ear) {
            places[ear] = readPoint(w.host, given[ear], "an ear");
        }
        hearSound(w, source, places, [&](std::size_t ear, const EarshotResult& result) {
            storeResult(results, ear, result_stride, result);
        });
    });
}
