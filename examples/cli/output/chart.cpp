#include "output/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "errors.hpp"
#include "output/table.hpp"

namespace discern::cli {
namespace {

constexpr std::array palette = {"#0b6bcb", "#d1451b", "#555f6b", "#178a4c", "#8a3fc4", "#b07800",
                                "#c22f7c", "#00838f", "#6d4c2f", "#3d4db7", "#5f7d00"};

/// Places an axis's values between two pixels.
class Scale {
 public:
  Scale(const Axis& axis, const std::vector<double>& values, double from, double to)
      : axis_(axis), from_(from), to_(to) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    low_ = flat(*least);
    high_ = flat(*most);
    const bool has_range = high_ - low_ > 1e-5 * std::abs(high_);
    const double margin = has_range    ? 0.07 * (high_ - low_)
                          : high_ == 0 ? 1
                                       : 0.01 * std::abs(high_);
    low_ -= margin;
    high_ += margin;
    if (axis.logarithmic) {
      low_ = std::floor(low_);
      high_ = std::ceil(high_);
    } else if (axis.most > 0) {
      low_ = 0;
      high_ = axis.most;
    }
  }

  double operator()(double value) const {
    return from_ + (to_ - from_) * (flat(value) - low_) / (high_ - low_);
  }

  /// Each tick's pixel and text.
  std::vector<std::pair<double, std::string>> ticks() const {
    const double rough = (high_ - low_) / std::max(5.0, std::abs(to_ - from_) / 50);
    double step = std::pow(10, std::floor(std::log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : 2;
    if (axis_.logarithmic || axis_.whole || !axis_.categories.empty()) step = std::ceil(step);
    std::vector<std::pair<double, std::string>> marks;
    const double first = std::ceil(low_ / step);
    for (int i = 0; i < 50 && (first + i) * step <= high_; ++i) {
      const double value =
          axis_.logarithmic ? std::pow(10, (first + i) * step) : (first + i) * step;
      if (axis_.categories.empty()) {
        marks.emplace_back((*this)(value), concat(value));
      } else if (value >= 0 && value < static_cast<double>(axis_.categories.size())) {
        marks.emplace_back((*this)(value), axis_.categories[static_cast<std::size_t>(value)]);
      }
    }
    return marks;
  }

 private:
  double flat(double value) const {
    return axis_.logarithmic ? std::log10(std::max(value, 1e-9)) : value;
  }

  const Axis& axis_;
  double from_, to_, low_, high_;
};

std::string text_at(double x, double y, const std::string& attributes, const std::string& text) {
  return concat("<text x='", x, "' y='", y, "' ", attributes, ">", html_text(text), "</text>");
}

std::string svg_start(double width, double height, const std::string& description) {
  return concat("<svg viewBox='0 0 ", width, " ", height, "' width='", width,
                "' role='img' aria-label='", html_text(description), "'>");
}

std::string rectangle(double x, double y, double width, double height,
                      const std::string& attributes) {
  return concat("<rect x='", x, "' y='", y, "' width='", width, "' height='", height, "' ",
                attributes, "/>");
}

/// About how many pixels the text takes.
double text_width(const std::string& text) {
  return 7 * static_cast<double>(text.size());
}

double widest(const std::vector<std::string>& texts) {
  double width = 0;
  for (const std::string& text : texts) width = std::max(width, text_width(text));
  return width;
}

/// From pale blue at 0 to dark blue at 1.
std::string shade(double depth) {
  return concat("hsl(210,80%,", std::lround(95 - 68 * depth), "%)");
}

/// Finds each name a place near its point that nothing else has taken.
class Names {
 public:
  void reserve_point(double x, double y) { taken_.push_back({x - 4, x + 4, y}); }

  std::string place(double x, double y, const std::string& name, const char* colour) {
    const double length = text_width(name);
    Box box{};
    for (const double shift : {0, -13, 13, -26, 26, -39, 39, 52, 65, 78}) {
      box = {x + 8, x + 8 + length, std::max(y + shift, 8.0)};
      const auto overlaps = [&](const Box& other) {
        return box.left < other.right && other.left < box.right && std::abs(box.y - other.y) < 12;
      };
      if (std::none_of(taken_.begin(), taken_.end(), overlaps)) break;
    }
    taken_.push_back(box);
    return concat("<path d='M", x, " ", y, "L", x + 7, " ", box.y, "' stroke='", colour, "'/>",
                  text_at(box.left + 1, box.y + 4, concat("fill='", colour, "'"), name));
  }

 private:
  struct Box {
    double left, right, y;
  };
  std::vector<Box> taken_;
};

}  // namespace

std::string svg_chart(const Axis& x, const Axis& y, std::vector<Series> series, double width,
                      double height) {
  std::vector<double> xs, ys;
  bool named = false;
  for (Series& one : series) {
    auto& points = one.points;
    points.erase(
        std::remove_if(points.begin(), points.end(),
                       [](auto point) { return !std::isfinite(point.first + point.second); }),
        points.end());
    for (const auto& [across, up] : points) {
      xs.push_back(across);
      ys.push_back(up);
    }
    named = named || !one.name.empty();
  }
  if (xs.empty()) return "";
  const double left = 70;
  const double right = width - (named ? 80 : 20);
  const double bottom = height - 42;
  const Scale to_x(x, xs, left, right);
  const Scale to_y(y, ys, bottom, 12);

  std::string svg = svg_start(width, height, y.title + " against " + x.title);
  for (const auto& [at, text] : to_x.ticks()) {
    svg += concat("<path class='grid' d='M", at, " 12V", bottom, "'/>",
                  text_at(at, bottom + 16, "text-anchor='middle'", text));
  }
  for (const auto& [at, text] : to_y.ticks()) {
    svg += concat("<path class='grid' d='M", left, " ", at, "H", right, "'/>",
                  text_at(left - 6, at + 4, "text-anchor='end'", text));
  }
  svg += text_at((left + right) / 2, height - 6, "text-anchor='middle'", x.title);
  svg += text_at(-bottom / 2, 12, "text-anchor='middle' transform='rotate(-90)'", y.title);

  Names names;
  for (std::size_t i = 0; named && i < xs.size(); ++i)
    names.reserve_point(to_x(xs[i]), to_y(ys[i]));
  for (const Series& one : series) {
    const char* colour = palette[one.colour % palette.size()];
    std::string line;
    for (const auto& [across, up] : one.points) {
      line += concat(to_x(across), ",", to_y(up), " ");
      if (one.look == Look::usual && one.points.size() <= 20)
        svg += concat("<circle cx='", to_x(across), "' cy='", to_y(up), "' r='4' fill='", colour,
                      "'/>");
    }
    svg += concat("<polyline points='", line, "' fill='none' ",
                  one.look == Look::reference ? "stroke-dasharray='4' stroke='#8c959f'"
                                              : concat("stroke-width='2' stroke='", colour, "'"),
                  "/>");
    if (one.name.empty() || one.points.empty()) continue;
    svg += names.place(to_x(one.points.back().first), to_y(one.points.back().second), one.name,
                       colour);
  }
  return svg + "</svg>\n";
}

std::string html_legend(const std::vector<std::string>& names) {
  std::string html = "<p class='legend'>";
  for (std::size_t i = 0; i < names.size(); ++i) {
    html += concat("<span style='border-color:", palette[i % palette.size()], "'>",
                   html_text(names[i]), "</span> ");
  }
  return html + "</p>\n";
}

std::string svg_heat_map(const Axis& x, const Axis& y,
                         const std::vector<std::vector<double>>& cells) {
  std::vector<double> ranked;
  for (const auto& row : cells) ranked.insert(ranked.end(), row.begin(), row.end());
  std::sort(ranked.begin(), ranked.end());
  // A few failed settings would otherwise give all the good ones the same colour.
  const double low = ranked[ranked.size() / 5], high = ranked.back();
  const double range = std::max(high - low, 1.0);

  const double width = std::max(54.0, widest(x.categories) + 10), height = 32;
  const double left = std::max(70.0, widest(y.categories) + 30);
  const double right = left + width * static_cast<double>(x.categories.size());
  const double bottom = 4 + height * static_cast<double>(y.categories.size());
  const auto left_of = [&](std::size_t j) { return left + width * static_cast<double>(j); };
  const auto top_of = [&](std::size_t i) { return bottom - height * static_cast<double>(i + 1); };

  std::string svg = svg_start(right + 4, bottom + 42, "accuracy by " + x.title + " and " + y.title);
  std::string outlines;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    svg += text_at(left - 6, top_of(i) + 20, "text-anchor='end'", y.categories[i]);
    for (std::size_t j = 0; j < cells[i].size(); ++j) {
      const double depth = std::max(0.0, 1 - (high - cells[i][j]) / range);
      svg += rectangle(left_of(j), top_of(i), width, height,
                       "stroke='#fff' fill='" + shade(depth) + "'");
      svg += text_at(left_of(j) + width / 2, top_of(i) + 20,
                     concat("text-anchor='middle' fill='", depth > 0.65 ? "#fff'" : "#1c2128'"),
                     decimals(cells[i][j], 1));
      if (cells[i][j] < high) continue;
      outlines += rectangle(left_of(j) + 1, top_of(i) + 1, width - 2, height - 2,
                            "fill='none' stroke='#f59e0b' stroke-width='3'");
    }
  }
  for (std::size_t j = 0; j < x.categories.size(); ++j)
    svg += text_at(left_of(j) + width / 2, bottom + 16, "text-anchor='middle'", x.categories[j]);
  svg += text_at((left + right) / 2, bottom + 36, "text-anchor='middle'", x.title);
  svg += text_at(-bottom / 2, 12, "text-anchor='middle' transform='rotate(-90)'", y.title);
  return svg + outlines + "</svg>\n";
}

std::string svg_bars(const std::string& title,
                     const std::vector<std::pair<std::string, double>>& bars) {
  constexpr double longest_bar = 420, height = 22;
  double left = 0, highest = 0;
  for (const auto& [name, value] : bars) {
    left = std::max(left, text_width(name) + 10);
    highest = std::max(highest, value);
  }
  if (highest <= 0) return "";
  std::string svg =
      svg_start(left + longest_bar + 50, height * static_cast<double>(bars.size()), title);
  double top = 0;
  for (const auto& [name, value] : bars) {
    const double length = longest_bar * value / highest;
    svg += text_at(left - 6, top + 15, "text-anchor='end'", name);
    svg += rectangle(left, top + 3, length, height - 6, concat("fill='", palette[0], "'"));
    svg += text_at(left + length + 6, top + 15, "", decimals(value, 1) + "%");
    top += height;
  }
  return svg + "</svg>\n";
}

}  // namespace discern::cli
