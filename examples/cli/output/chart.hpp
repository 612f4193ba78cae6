#pragma once

#include <string>
#include <utility>
#include <vector>

namespace discern::cli {

struct Series {
  std::string name;  ///< Shown beside the last point.
  std::size_t colour = 0;
  std::vector<std::pair<double, double>> points;  ///< Joined by a line.
};

struct Axis {
  std::string title;
  bool logarithmic = false;
  bool whole = false;                        ///< Ticks only at whole numbers.
  std::vector<std::string> categories = {};  ///< If any, they stand at 0, 1, ...
};

/// An inline SVG element. Points that are not finite are left out.
std::string svg_chart(const Axis& x, const Axis& y, std::vector<Series> series, double width,
                      double height);

/// Percentages on the categories of two axes, with a row of `cells` for each category of `y`. A
/// darker cell is higher, and the highest is outlined.
std::string svg_heat_map(const Axis& x, const Axis& y,
                         const std::vector<std::vector<double>>& cells);

/// A bar for each name and its percentage.
std::string svg_bars(const std::string& title,
                     const std::vector<std::pair<std::string, double>>& bars);

}  // namespace discern::cli
