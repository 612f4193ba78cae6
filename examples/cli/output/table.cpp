#include "output/table.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <utility>

#include "errors.hpp"
#include "readers/cells.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

std::string escaped(const std::string& text, const std::map<char, const char*>& replacements) {
  std::string result;
  for (const char c : printable(text)) {
    const auto found = replacements.find(c);
    found == replacements.end() ? result += c : result += found->second;
  }
  return result;
}

/// A formula starts with =. After +, - or @ it can only do sums, unless it calls a function, as
/// +SUM(A1) does, or another program, as -cmd|x does.
bool would_run(const std::string& cell) {
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  if (first == std::string::npos || cell.find_first_of("=+-@", first) != first) return false;
  const std::size_t letter = lower_case(cell).find_first_of("abcdefghijklmnopqrstuvwxyz");
  return cell[first] == '=' || cell.find_first_of("(|!", letter) != std::string::npos;
}

/// In characters, for UTF-8.
std::size_t length_of(const std::string& text) {
  return static_cast<std::size_t>(std::count_if(
      text.begin(), text.end(), [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
}

}  // namespace

std::string decimals(double number, int digits) {
  return concat(std::fixed, std::setprecision(digits), number);
}

std::string percent(double share, int digits) {
  return decimals(100 * share, digits);
}

std::string text_table(const TextRows& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], length_of(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    text.append(printable(row[0])).append(widths[0] - length_of(row[0]), ' ');
    for (std::size_t j = 1; j < row.size(); ++j)
      text.append(2 + widths[j] - length_of(row[j]), ' ').append(printable(row[j]));
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string csv_line(const std::vector<std::string>& cells) {
  static bool has_marked = false;
  std::vector<std::string> written;
  for (const std::string& cell : cells) {
    std::string& text = written.emplace_back();
    if (would_run(cell)) {
      text = "'";
      if (!std::exchange(has_marked, true))
        note(concat("cells that a spreadsheet would run, such as ", cite(cell), ", start with '"));
    }
    for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
    if (text.find_first_of(",;\"\t\r\n") != std::string::npos) text = concat('"', text, '"');
  }
  return fit_for_output(joined(written, ","));
}

std::string csv_table(const TextRows& rows) {
  std::string text;
  for (const auto& row : rows) text += csv_line(row) + '\n';
  return text;
}

std::string latex_text(const std::string& text) {
  // The braces around [ and * keep them from becoming arguments of the \\ before them.
  static const std::map<char, const char*> replacements = {{'&', "\\&"},
                                                           {'%', "\\%"},
                                                           {'$', "\\$"},
                                                           {'#', "\\#"},
                                                           {'_', "\\_"},
                                                           {'{', "\\{"},
                                                           {'}', "\\}"},
                                                           {'[', "{[}"},
                                                           {'*', "{*}"},
                                                           {'~', "\\textasciitilde{}"},
                                                           {'^', "\\textasciicircum{}"},
                                                           {'\\', "\\textbackslash{}"},
                                                           {'<', "\\textless{}"},
                                                           {'>', "\\textgreater{}"},
                                                           {'|', "\\textbar{}"}};
  return escaped(text, replacements);
}

std::string latex_table(const TextRows& rows) {
  std::string text = "\\begin{tabular}{l" + std::string(rows[0].size() - 1, 'r') + "}\n\\hline\n";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<std::string> cells = rows[i];
    for (std::string& cell : cells) cell = latex_text(cell);
    text += joined(cells, " & ") + (i == 0 ? " \\\\\n\\hline\n" : " \\\\\n");
  }
  return text + "\\hline\n\\end{tabular}\n";
}

std::string html_table(const TextRows& rows) {
  std::string text = "<table>";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    text += "<tr>";
    for (const std::string& cell : rows[i])
      text.append(i == 0 ? "<th>" : "<td>")
          .append(html_text(cell))
          .append(i == 0 ? "</th>" : "</td>");
    text += "</tr>\n";
  }
  return text + "</table>\n";
}

std::string html_text(const std::string& text) {
  static const std::map<char, const char*> replacements = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
  return escaped(text, replacements);
}

}  // namespace discern::cli
