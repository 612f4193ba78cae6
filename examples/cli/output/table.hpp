#pragma once

#include <string>
#include <vector>

namespace discern::cli {

/// A header row, and then the others. The first column is text, and the rest are set to the right.
using TextRows = std::vector<std::vector<std::string>>;

/// A number with so many digits after its point, and a share in per cent without the sign.
std::string decimals(double number, int digits);
std::string percent(double share, int digits = 2);

std::string text_table(const TextRows& rows);
std::string csv_table(const TextRows& rows);
std::string latex_table(const TextRows& rows);
std::string html_table(const TextRows& rows);

/// Cells are unchanged, but one that a spreadsheet would run gets an apostrophe in front, and a
/// note.
std::string csv_line(const std::vector<std::string>& cells);

/// Text that LaTeX prints as it is.
std::string latex_text(const std::string& text);

/// Text that is safe in an HTML or SVG element, and in a quoted attribute.
std::string html_text(const std::string& text);

}  // namespace discern::cli
