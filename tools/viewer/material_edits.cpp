#include "viewer/material_edits.h"

#include "scene/pattern.h"
#include "scene/text.h"
#include "viewer/edits.h"
#include "viewer/level_edits.h"

namespace earshot::viewer {
namespace {

bool isAlike(const std::string& a, const std::string& b) {
    return scene::folded(a) == scene::folded(b);
}

scene::Material* materialNamed(scene::Scene& edited, const std::string& name) {
    const auto found = std::ranges::find(edited.materials, name, &scene::Material::name);
    return found == edited.materials.end() ? nullptr : &*found;
}

// With the values of one of the choices, and nothing else of it.
scene::Material copyOf(scene::Scene& edited, const std::string& like, const std::string& name) {
    scene::Material copy;
    if (const scene::Material* own = materialNamed(edited, like)) {
        copy = *own;
        copy.match.clear();
        copy.notes.clear();
        copy.recorded = {};
    } else {
        copy.preset = like;
    }
    copy.name = name;
    return copy;
}

void unmatch(scene::Scene& edited, const std::string& entry) {
    for (scene::Material& material : edited.materials) {
        std::erase_if(material.match, [&](const auto& each) { return isAlike(each, entry); });
    }
}

// The name of the scene's material for a choice. A built-in one gets an entry, to hold its `match`.
std::string holderOf(Workbench& bench, const std::string& material,
                     const std::vector<std::string>& faces) {
    scene::Scene& edited = bench.scene();
    if (materialNamed(edited, material) != nullptr) {
        return material;
    }
    // Under the preset's own name, it would also take any other faces that are called that.
    const bool clashes = std::ranges::any_of(faceNamesFitting(bench, material), [&](auto& name) {
        return std::ranges::count(faces, name) == 0;
    });
    std::string name = clashes ? "built-in " + material : material;
    if (materialNamed(edited, name) == nullptr) {
        // The first pattern that fits wins, and the newest should.
        edited.materials.insert(edited.materials.begin(), copyOf(edited, material, name));
    }
    return name;
}

// Gives `holder` the faces that its pattern did not win, because the material `taken` has priority.
void claim(Workbench& bench, const std::string& faces, const std::string& taken,
           const std::string& holder) {
    scene::Scene& edited = bench.scene();
    if (const scene::Material* rival = materialNamed(edited, taken); !isAlike(taken, faces)) {
        unmatch(edited, faces);
        materialNamed(edited, holder)->match.push_back(faces);
    } else if (rival == nullptr) { // a surface type, which only a material of its name overrides
        edited.materials.push_back(copyOf(edited, holder, faces));
    } else { // its values are kept for whatever else uses them
        renameMaterial(bench, static_cast<size_t>(rival - edited.materials.data()),
                       unusedName(edited.materials, "old " + taken));
    }
}

} // namespace

std::vector<std::string> presetNames() {
    std::vector<std::string> all;
    while (const char* name = earshot_material_preset_name(static_cast<uint32_t>(all.size()))) {
        all.emplace_back(name);
    }
    return all;
}

std::vector<std::string> materialChoices(const scene::Scene& edited) {
    std::vector<std::string> choices;
    for (const scene::Material& material : edited.materials) {
        choices.push_back(material.name);
    }
    for (const std::string& preset : presetNames()) {
        if (std::ranges::count(edited.materials, preset, &scene::Material::name) == 0) {
            choices.push_back(preset);
        }
    }
    return choices;
}

std::map<std::string, std::string> faceNames(const Workbench& bench) {
    const scene::Player& player = bench.document.player();
    std::map<std::string, std::string> names;
    for (size_t object = 0; object < player.objects().size(); ++object) {
        const scene::Mesh* mesh = player.meshOf(object);
        const picture::Solid solid(bench.world(), player.objects()[object]);
        for (uint32_t slot = 0; mesh != nullptr && slot < mesh->materials.size(); ++slot) {
            if (const auto [entry, fresh] = names.try_emplace(mesh->materials[slot]); fresh) {
                const Finish finish = finishOf(bench, solid, slot);
                entry->second = finish.own ? finish.material : "";
            }
        }
    }
    names.erase("");
    return names;
}

std::vector<std::string> faceNamesFitting(const Workbench& bench, const std::string& pattern) {
    const std::string lower = scene::folded(pattern);
    std::vector<std::string> fitting;
    for (const auto& [name, material] : faceNames(bench)) {
        if (scene::fitsPattern(scene::folded(name), lower)) {
            fitting.push_back(name);
        }
    }
    return fitting;
}

void assignToFaces(Workbench& bench, const std::string& pattern, const std::string& material) {
    scene::Scene& edited = bench.scene();
    const std::vector<std::string> faces = faceNamesFitting(bench, pattern);
    const std::string holder = holderOf(bench, material, faces);
    unmatch(edited, pattern);
    if (!isAlike(pattern, holder)) {
        materialNamed(edited, holder)->match.push_back(pattern);
    }
    // Apply the edit, to see which names still get another material. That takes two rounds, since a
    // name may be held first by a material of the same name, and then by another's `match`.
    for (int round = 0; round < 2; ++round) {
        bench.document.touch();
        bench.document.takeEdits(false);
        if (materialNamed(edited, holder) == nullptr) {
            return; // the edit was refused
        }
        const std::map<std::string, std::string> taken = faceNames(bench);
        for (const std::string& name : faces) {
            const std::string& rival = taken.at(name);
            if (rival != holder && (round == 0 || !isAlike(rival, name))) {
                claim(bench, name, rival, holder);
            }
        }
    }
    bench.material = static_cast<size_t>(materialNamed(edited, holder) - edited.materials.data());
    bench.say("Gave " + material + " to " + scene::listOf({faces.begin(), faces.end()}));
    bench.document.touch();
}

void assignToObject(Workbench& bench, const std::string& material) {
    bench.scene().objects[bench.object].material = material;
    bench.say("Gave " + material + " to " + objectName(bench.scene(), bench.object));
    bench.document.touch();
}

void addMaterial(Workbench& bench, const std::string& like) {
    scene::Scene& edited = bench.scene();
    edited.materials.push_back(copyOf(edited, like, unusedName(edited.materials, like)));
    bench.material = edited.materials.size() - 1;
    bench.document.touch();
}

void renameMaterial(Workbench& bench, size_t index, const std::string& name) {
    const std::string old = std::exchange(bench.scene().materials[index].name, name);
    for (scene::Object& object : bench.scene().objects) {
        const bool meant = isAlike(object.material, old) &&
                           materialNamed(bench.scene(), object.material) == nullptr;
        object.material = meant ? name : object.material;
    }
    bench.document.touch();
}

void eraseMaterial(Workbench& bench, size_t index) {
    renameMaterial(bench, index, "");
    bench.scene().materials.erase(bench.scene().materials.begin() + static_cast<ptrdiff_t>(index));
}

} // namespace earshot::viewer
