#include "scene/notes.h"

namespace earshot::scene {
namespace {

class NoteCollector {
public:
    NoteCollector(const JsonDocument& document, const NoteOwners& owners)
        : document_(document), owners_(owners) {}

    void collect() {
        visit(document_.root(), {}, false);
        takeComments(document_.text().size(), last_, Note::Kind::CommentAfter);
    }

private:
    struct Spot {
        Notes* notes = nullptr;
        std::string place;
    };

    // A comment on the line where a value ends is that value's, and any other is `next`'s.
    void takeComments(size_t end, const Spot& next, Note::Kind kind) {
        for (const auto& all = document_.comments(); taken_ < all.size() && all[taken_].start < end;
             ++taken_) {
            const Extent comment = all[taken_];
            if (comment.start < lastEnd_) {
                continue; // inside `extras`, whose text is kept whole
            }
            const bool trails = last_.notes != nullptr &&
                                document_.text({lastEnd_, comment.start}).find_first_of("\r\n[{") ==
                                    std::string_view::npos;
            const Spot& spot = trails ? last_ : next;
            spot.notes->push_back({trails ? Note::Kind::CommentAfter : kind, spot.place,
                                   std::string(document_.text(comment))});
        }
    }

    void visit(JsonNode node, Spot spot, bool isExtras) {
        if (const auto owner = owners_.find(node.extent().start); owner != owners_.end()) {
            spot = {owner->second, {}};
        }
        takeComments(node.extent().start, spot, Note::Kind::CommentBefore);
        if (isExtras) {
            spot.notes->push_back(
                {Note::Kind::Extras, spot.place, std::string(document_.text(node.extent()))});
        } else if (node.isObject()) {
            for (const auto& [key, child] : node.members()) {
                const Spot inner{spot.notes, spot.place + "/" + key};
                if (!owners_.contains(child.extent().start)) {
                    spot.notes->push_back({Note::Kind::Given, inner.place, {}});
                }
                visit(child, inner, key == "extras");
            }
        } else if (node.isList()) {
            size_t index = 0;
            for (const JsonNode item : node.items()) {
                visit(item, {spot.notes, spot.place + "/" + std::to_string(index++)}, false);
            }
        }
        if (!isExtras) {
            const bool hasChildren = lastEnd_ > node.extent().start;
            takeComments(node.extent().end, hasChildren ? last_ : spot, Note::Kind::CommentAfter);
        }
        last_ = std::move(spot);
        lastEnd_ = node.extent().end;
    }

    const JsonDocument& document_;
    const NoteOwners& owners_;
    size_t taken_ = 0;
    Spot last_; // of the value that ended last
    size_t lastEnd_ = 0;
};

} // namespace

void collectNotes(const JsonDocument& document, const NoteOwners& owners) {
    NoteCollector(document, owners).collect();
}

} // namespace earshot::scene
