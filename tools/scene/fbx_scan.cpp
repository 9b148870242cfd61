#include "scene/fbx_scan.h"

#include "scene/error.h"
#include "scene/input_limits.h"
#include "scene/text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <set>
#include <utility>

namespace earshot::scene {
namespace {

// A tag is as long as "Model": a mark, and four digits in base 36.
constexpr char tagMark = '~';
constexpr size_t tagDigits = 4, tagCount = size_t{36} * 36 * 36 * 36;
constexpr int tagBase = 36;

// An FBX file is a tree of records, each with a key and some values.
struct FbxRecord {
    static constexpr size_t mostValues = 7; // no more are needed of any

    std::string_view key;
    size_t depth = 0;
    std::vector<std::string_view> values; // the file's own bytes
};

class FbxScanner {
public:
    FbxScanner(std::string& bytes, const std::string& path)
        : bytes_(bytes), path_(path), isBinary_(bytes.starts_with("Kaydara FBX Binary")) {}

    std::vector<FbxModel> scan() {
        if (isBinary_) {
            scanBinary();
        } else {
            scanText();
        }
        followConnections();
        return std::move(models_);
    }

private:
    void checkDepth(size_t depth, const char* what) const {
        if (depth > limits::fbxNesting) {
            throw Error(path_ + ": its " + what + " are nested over the limit of " +
                        std::to_string(limits::fbxNesting) + " deep");
        }
    }

    // Assimp allocates as much as an array states, before it looks at what is there.
    void checkArray(double stated, double room) const {
        if (stated > room) {
            throw Error(path_ + ": the file is damaged: an array states " + numberText(stated) +
                        " values, which is more than it can hold");
        }
    }

    // `array` is what follows the type: a count, whether it is deflated, a size, and the data.
    void checkBinaryArray(uint64_t type, std::string_view array) const {
        constexpr double bestDeflation = 1032; // zlib's greatest ratio
        const auto count = static_cast<double>(takeNumber(array, 4));
        const double ratio = takeNumber(array, 4) == 0 ? 1 : bestDeflation;
        takeNumber(array, 4);
        const double valueBytes = type == 'd' || type == 'l' ? 8 : 4;
        checkArray(count, ratio * static_cast<double>(array.size()) / valueBytes);
    }

    void scanText() {
        // Words and lines must end where Assimp's do, or it could see records that this does not.
        const auto endsWord = [](char c) {
            return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\f' || c == '\0' ||
                   c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"';
        };
        const std::string_view text = bytes_;
        FbxRecord record;
        std::string_view word; // held until the next mark shows whether it is a key
        size_t depth = 0;
        const auto keepWord = [&] {
            if (word.data() != nullptr && record.values.size() < FbxRecord::mostValues) {
                record.values.push_back(word);
            }
            word = {};
        };
        const auto startRecord = [&](std::string_view key) {
            take(record);
            record.key = key;
            record.depth = depth;
            record.values.clear();
        };
        for (size_t at = 0; at < text.size(); ++at) {
            const char c = text[at];
            if (c == ';') {
                at = std::min(text.find_first_of("\r\n\f", at), text.size());
            } else if (c == ':') {
                startRecord(std::exchange(word, {}));
            } else if (c == '{' || c == '}') {
                keepWord();
                depth = c == '{' ? depth + 1 : std::max<size_t>(depth, 1) - 1;
                checkDepth(depth, "records");
                startRecord({});
            } else if (c == '"') {
                keepWord();
                const size_t end = std::min(text.find('"', at + 1), text.size());
                word = text.substr(at + 1, end - at - 1);
                at = end;
            } else if (!endsWord(c)) {
                keepWord();
                word = {text.begin() + at, std::find_if(text.begin() + at, text.end(), endsWord)};
                at += word.size() - 1;
                if (c == '*') {
                    uint64_t count = 0;
                    std::from_chars(word.data() + 1, word.data() + word.size(), count);
                    checkArray(static_cast<double>(count), static_cast<double>(text.size() - at));
                }
            }
        }
    }

    // A little-endian number off the front of `bytes`, which has fewer if the file is cut short.
    static uint64_t takeNumber(std::string_view& bytes, size_t size) {
        uint64_t number = 0;
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&number), size));
        return number;
    }

    static std::string_view takeBytes(std::string_view& bytes, uint64_t size) {
        const std::string_view taken = bytes.substr(0, size);
        bytes.remove_prefix(taken.size());
        return taken;
    }

    void scanBinary() {
        std::string_view rest = bytes_;
        takeBytes(rest, 23); // the signature
        const size_t width = takeNumber(rest, 4) >= 7500 ? 8 : 4;
        std::vector<uint64_t> ends; // of the records that are open
        FbxRecord record;
        while (!rest.empty()) {
            while (!ends.empty() && bytes_.size() - rest.size() >= ends.back()) {
                ends.pop_back();
            }
            const uint64_t end = takeNumber(rest, width);
            takeNumber(rest, width); // the count of values
            const uint64_t valueBytes = takeNumber(rest, width), keyBytes = takeNumber(rest, 1);
            // An empty record ends a list, and the outermost list ends the file.
            if (end == 0 && ends.empty()) {
                return;
            }
            // Assimp would read outside the file, or would see records that this scan does not.
            if (valueBytes > rest.size() ||
                (end == 0 && bytes_.size() - rest.size() != ends.back())) {
                throw Error(path_ +
                            ": the file is cut short or damaged: a record has the wrong size");
            }
            record.key = takeBytes(rest, keyBytes);
            record.depth = ends.size();
            record.values.clear();
            std::string_view values = takeBytes(rest, valueBytes);
            while (record.values.size() < FbxRecord::mostValues) {
                const uint64_t type = takeNumber(values, 1);
                if (type == 'd' || type == 'f' || type == 'i' || type == 'l') {
                    checkBinaryArray(type, values);
                }
                if (type != 'S' && type != 'L' && type != 'D') {
                    break;
                }
                record.values.push_back(takeBytes(values, type == 'S' ? takeNumber(values, 4) : 8));
            }
            take(record);
            checkDepth(ends.size(), "records");
            ends.push_back(end);
        }
    }

    double numberIn(std::string_view value) const {
        return isBinary_ ? std::bit_cast<double>(takeNumber(value, 8))
                         : parseNumber(value).value_or(0);
    }

    // Assimp would read "1e15" as 1, and so see links that this scan does not.
    uint64_t idIn(std::string_view value) const {
        if (isBinary_) {
            return takeNumber(value, 8);
        }
        uint64_t id = 0;
        const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), id);
        if (error != std::errc() || end != value.data() + value.size()) {
            throw Error(path_ + ": the file is damaged: " + inQuotes(value) + " is not an id");
        }
        return id;
    }

    // Assimp takes a connection of any other kind, even an unknown one, for a child and its parent.
    static bool linksProperty(const std::vector<std::string_view>& values) {
        return values[0] == "PP" || (values[0] == "OP" && values.size() > 3 && !values[3].empty());
    }

    // A name is "Model::Wall" in text, and "Wall\0\1Model" in binary.
    void tag(std::string_view name, size_t index) {
        using namespace std::literals;
        if (index < tagCount &&
            (isBinary_ ? name.ends_with("\0\1Model"sv) : name.starts_with("Model::"))) {
            char* place = &bytes_[name.data() - bytes_.data() + (isBinary_ ? name.size() - 5 : 0)];
            // Adding tagCount pads it with zeros, behind a 1 that the mark replaces.
            std::to_chars(place, place + 1 + tagDigits, tagCount + index, tagBase);
            *place = tagMark;
        }
    }

    void take(const FbxRecord& record) {
        const auto& values = record.values;
        if (record.key.empty()) {
            return;
        }
        if (record.depth <= 1) {
            inModel_ = false;
        }
        if (record.depth == 1 && values.size() >= 3) {
            // Assimp takes any start of the word for the whole of it.
            if (std::string_view("Model").starts_with(record.key)) {
                inModel_ = true;
                tag(values[1], models_.size());
                modelsById_[idIn(values[0])] = models_.size();
                models_.push_back({values[2] == "LodGroup"});
            } else if (record.key == "NodeAttribute" && values[2] == "LodGroup") {
                lodAttributes_.insert(idIn(values[0]));
            } else if (record.key == "C" && !linksProperty(values)) {
                children_.emplace(idIn(values[2]), idIn(values[1]));
            }
        } else if (inModel_ && values.size() == 7 && values[0] == "Lcl Translation") {
            models_.back().translation = {numberIn(values[4]), numberIn(values[5]),
                                          numberIn(values[6])};
        }
    }

    // Assimp goes down the models by recursion, so a long chain or a loop would end the program.
    // It also copies a model for each parent, so the copies can double at every level.
    void followConnections() {
        std::map<uint64_t, size_t> level{{0, 1}}; // how many copies of each model are at this depth
        size_t nodes = 0;
        for (size_t depth = 0; !level.empty(); ++depth) {
            checkDepth(depth, "nodes");
            std::map<uint64_t, size_t> below;
            for (const auto& [parent, copies] : level) {
                for (auto [link, end] = children_.equal_range(parent); link != end; ++link) {
                    if (modelsById_.contains(link->second)) {
                        below[link->second] += copies;
                        nodes += copies;
                    } else if (depth > 0 && lodAttributes_.contains(link->second)) {
                        models_[modelsById_.at(parent)].isLodGroup = true;
                    }
                }
            }
            if (nodes > models_.size() + limits::fbxCopies) {
                throw Error(path_ + ": its nodes with several parents make over the limit of " +
                            std::to_string(limits::fbxCopies) + " copies");
            }
            level = std::move(below);
        }
    }

    std::string& bytes_;
    const std::string& path_;
    bool isBinary_;
    bool inModel_ = false;
    std::vector<FbxModel> models_;
    std::map<uint64_t, size_t> modelsById_;
    std::set<uint64_t> lodAttributes_;
    std::multimap<uint64_t, uint64_t> children_;
};

} // namespace

std::vector<FbxModel> tagFbxModels(std::string& bytes, const std::string& path) {
    return FbxScanner(bytes, path).scan();
}

const FbxModel* takeFbxTag(std::string_view& name, const std::vector<FbxModel>& models) {
    constexpr size_t colons = 1 + tagDigits;
    size_t index = SIZE_MAX;
    if (name.starts_with(tagMark) && name.find("::") == colons) {
        std::from_chars(&name[1], &name[colons], index, tagBase);
    }
    if (index >= models.size()) {
        return nullptr;
    }
    name.remove_prefix(colons + 2);
    return &models[index];
}

} // namespace earshot::scene
