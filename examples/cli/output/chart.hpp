#pragma once

#include <string>
#include <utility>
#include <vector>

namespace discern::cli {

enum class Look {
  usual,      ///< A line, with its points marked if they are few.
  curve,      ///< A line alone.
  reference,  ///< A dashed grey line, for what the others are held against.
};

struct Series {
  std::string name;  ///< Shown beside the last point.
  std::size_t colour = 0;
  std::vector<std::pair<double, double>> points;  ///< Joined by a line.
  Look look = Look::usual;
};

struct Axis {
  std::string title;
  bool logarithmic = false;
  bool whole = false;                        ///< Ticks only at whole numbers.
  std::vector<std::string> categories = {};  ///< If any, they stand at 0, 1, ...
  double most = 0;  ///< If above 0, the axis runs from 0 to this, whatever the points.
};

/// An inline SVG element. Points that are not finite are left out.
std::string svg_chart(const Axis& x, const Axis& y, std::vector<Series> series, double width,
                      double height);

/// A line of HTML that gives each name the colour of the series at its place.
std::string html_legend(const std::vector<std::string>& names);

/// Percentages on the categories of two axes, with a row of `cells` for each category of `y`. A
/// darker cell is higher, and the highest is outlined.
std::string svg_heat_map(const Axis& x, const Axis& y,
                         const std::vector<std::vector<double>>& cells);

/// A bar for each name and its percentage.
std::string svg_bars(const std::string& title,
                     const std::vector<std::pair<std::string, double>>& bars);

}  // namespace discern::cli
