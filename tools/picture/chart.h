#pragma once

#include "picture/figure.h"

namespace earshot::picture {

struct Axis {
    double least = 0, greatest = 1;
    bool logarithmic = false;

    double shareOf(double value) const;
    double valueAt(double share) const;
    std::vector<double> ticks(double count) const;
};

// One pair of axes in a figure.
class Chart {
public:
    // Draws the grid in `frame`, with the titles and numbers round it.
    Chart(Figure& figure, Rect frame, Axis x, Axis y, const std::string& title,
          const std::string& xTitle);

    const Axis& x() const { return x_; }
    // The pixel for these values, or nothing if they are off the chart.
    std::optional<Point> pointOf(Point values) const;
    // What lies off the chart is left out.
    void addLine(const Polyline& values, Color color);

private:
    Point place(Point values) const;

    Figure& figure_;
    Rect frame_;
    Axis x_, y_;
};

} // namespace earshot::picture
