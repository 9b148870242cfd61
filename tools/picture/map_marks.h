#pragma once

#include "picture/map.h"

namespace earshot::picture {

// What is drawn over a map's colours, kept within its plan.
class MapMarks {
public:
    explicit MapMarks(Map& map)
        : map_(map), frame_{map.corner, map.corner + map.plan.pixels().max} {}

    // Arrows that show the sound's direction, wherever it is louder than `quietest` dB.
    void addArrows(const Survey& survey, const Bitmap& heat, double quietest);
    void addWalls(const std::vector<Wall>& walls);
    void addDrawing(const EarshotDebugDrawing& drawing);
    void addSource(Place place, const std::string& name);
    void addListener(Place place, const std::string& name);

private:
    Point pointOf(Place place) const { return map_.corner + map_.plan.pixelOf(place); }
    Polyline seen(Place from, Place to) const { return frame_.clip(pointOf(from), pointOf(to)); }
    void addEdged(Stroke stroke);
    void addLabel(Point at, const std::string& text, Color color);

    Map& map_;
    Rect frame_;
    std::vector<Rect> labels_;
};

} // namespace earshot::picture
