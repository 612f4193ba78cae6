#pragma once

#include <string>
#include <vector>

namespace discern::cli {

/// A header row, and then the others. The first column is text, and the rest are set to the right.
using Cells = std::vector<std::vector<std::string>>;

std::string text_table(const Cells& rows);
std::string csv_table(const Cells& rows);
std::string latex_table(const Cells& rows);
std::string html_table(const Cells& rows);

/// Cells are unchanged, but one that a spreadsheet would run gets an apostrophe in front, and a
/// note.
std::string csv_line(const std::vector<std::string>& cells);

/// Text that LaTeX prints as it is.
std::string latex_text(const std::string& text);

/// Text that is safe in an HTML or SVG element, and in a quoted attribute.
std::string html_text(const std::string& text);

}  // namespace discern::cli
