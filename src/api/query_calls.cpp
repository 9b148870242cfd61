#include <earshot/queries.h>

#include "api/arguments.h"
#include "api/world_handle.h"
#include "world/query/hear.h"
#include "world/query/results.h"

using namespace earshot::detail;

namespace {

void writeAnswer(World& world, const PathQuery& query, EarshotPath* path) {
    writeStruct(path, describePath(world, query.status(), query.obstruction(), query.points()),
                "path");
}

Vector<Vec3> readEars(const World& world, const EarshotVec3* ears, std::uint32_t count,
                      std::size_t stride) {
    requireAtMost(count, limits::things, "the count of ears");
    const Strided<EarshotVec3> given(ears, count, stride, "ears");
    Vector<Vec3> places(count);
    for (std::uint32_t ear = 0; ear < count; ++ear) {
        places[ear] = readPoint(world.host, given[ear], "an ear");
    }
    return places;
}

void writeAnswer(const World& world, const HearQuery& query, EarshotResult* results,
                 std::size_t stride) {
    for (std::size_t ear = 0; ear < query.earCount(); ++ear) {
        EarshotResult result{};
        query.describe(world, ear, result);
        storeResult(results, ear, stride, result);
    }
}

} // namespace

EarshotStatus earshot_path_find(EarshotWorld* world, EarshotVec3 from, EarshotVec3 to,
                                EarshotPath* path) {
    return withWorld(__func__, world, [&](World& w) {
        requireOutput(path, "path");
        PathQuery query(readPoint(w.host, from, "from"), readPoint(w.host, to, "to"));
        w.paths.answerNow(query, true);
        writeAnswer(w, query, path);
    });
}

EarshotStatus earshot_path_request(EarshotWorld* world, EarshotVec3 from, EarshotVec3 to,
                                   EarshotPathQuery* query) {
    return withWorld(__func__, world, [&](World& w) {
        required(query, "query");
        query->id = w.pathQueries.add(w.paths.request(
            makeShared<PathQuery>(readPoint(w.host, from, "from"), readPoint(w.host, to, "to"))));
    });
}

EarshotStatus earshot_path_poll(EarshotWorld* world, EarshotPathQuery query, EarshotPath* path) {
    return withWorld(__func__, world, [&](World& w) {
        requireOutput(path, "path");
        if (const Query* answer = w.paths.poll(*w.pathQueries.get(query.id))) {
            writeAnswer(w, static_cast<const PathQuery&>(*answer), path);
        } else {
            writeStruct(path, describePath(w, EARSHOT_PATH_PENDING, 1, {}), "path");
        }
    });
}

EarshotStatus earshot_path_cancel(EarshotWorld* world, EarshotPathQuery query) {
    return withWorld(__func__, world, [&](World& w) { w.pathQueries.remove(query.id); });
}

EarshotStatus earshot_hear(EarshotWorld* world, const EarshotSourceDef* sound,
                           const EarshotVec3* ears, uint32_t count, size_t ear_stride,
                           EarshotResult* results, size_t result_stride) {
    return withWorld(__func__, world, [&](World& w) {
        const Source source = readSource(w, sound, "sound");
        requireAtMost(count, limits::things, "the count of ears");
        requireResults(results, count, result_stride);
        HearQuery query(w, source, readEars(w, ears, count, ear_stride));
        // Once the air is mapped, the host expects an answer wherever the sound is, so wait for any
        // more mapping that the query needs.
        w.paths.answerNow(query, w.paths.stats().airProgress == 1);
        writeAnswer(w, query, results, result_stride);
    });
}

EarshotStatus earshot_hear_request(EarshotWorld* world, const EarshotSourceDef* sound,
                                   const EarshotVec3* ears, uint32_t count, size_t ear_stride,
                                   EarshotHearQuery* query) {
    return withWorld(__func__, world, [&](World& w) {
        required(query, "query");
        const Source source = readSource(w, sound, "sound");
        query->id = w.hearQueries.add(w.paths.request(
            makeShared<HearQuery>(w, source, readEars(w, ears, count, ear_stride))));
    });
}

EarshotStatus earshot_hear_poll(EarshotWorld* world, EarshotHearQuery query, EarshotResult* results,
                                uint32_t count, size_t stride, int32_t* done) {
    return withWorld(__func__, world, [&](World& w) {
        const QueryTicket& ticket = *w.hearQueries.get(query.id);
        const auto& asked = static_cast<const HearQuery&>(ticket.query());
        required(done, "done");
        if (count != asked.earCount()) {
            fail(EARSHOT_INVALID_ARGUMENT, "count is %u, but the query has %u ears", count,
                 static_cast<unsigned>(asked.earCount()));
        }
        requireResults(results, count, stride);
        *done = w.paths.poll(ticket) != nullptr ? 1 : 0;
        if (*done != 0) {
            writeAnswer(w, asked, results, stride);
        }
    });
}

EarshotStatus earshot_hear_cancel(EarshotWorld* world, EarshotHearQuery query) {
    return withWorld(__func__, world, [&](World& w) { w.hearQueries.remove(query.id); });
}
