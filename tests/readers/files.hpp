#pragma once

// Small files of each format, written as their owners' programs write them.

#include <archive.h>
#include <archive_entry.h>
#include <matio.h>

#include <algorithm>
#include <cmath>
#include <discern/table/learn_schema.hpp>
#include <map>
#include <string>
#include <vector>

#include "readers/readers.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace discern::cli;
using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;

/// Stands for NaN, which equals nothing, in what `marked` returns.
inline constexpr double gap = -777;

inline Numbers marked(Numbers values) {
  std::replace_if(
      values.begin(), values.end(), [](double value) { return std::isnan(value); }, gap);
  return values;
}

/// The lines that `line(i)` gives for i from 0.
template <class Line>
std::string lines(int count, const Line& line) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line(i) + "\n";
  return text;
}

/// Three classes of eight rows each, and a measurement that differs in every row.
inline std::string tree(int row) {
  return Texts{"ash", "elm", "oak"}[row / 8 % 3];
}
inline double length(int row) {
  return row * 7 % 24 + 0.25;
}

inline Texts levels_of(const Dataset<double>& data, int feature) {
  return data.summary.plan.schema->input(feature).levels();
}

/// A table's cells as text, row after row, without the columns that are given as left out.
inline Texts cells_of(const discern::Table& table) {
  Texts texts;
  for (discern::Index row = 0; row < table.rows(); ++row) {
    for (const discern::Table::Column& column : table.columns()) {
      if (column.role == discern::Role::left_out) continue;
      const int place = column.cells->place(row);
      const double number = column.cells->numbers()[row];
      texts.push_back(place >= 0           ? column.cells->texts()[place]
                      : std::isnan(number) ? ""
                                           : concat(number));
    }
  }
  return texts;
}

inline std::string warnings_of(const FileSummary& summary) {
  std::string text;
  for (const std::string& warning : summary.warnings) text += warning + "\n";
  return text;
}

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& bytes,
                       bool fortran = false) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': (" + shape + "), }\n";
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header +
         bytes;
}

inline matvar_t* mat_array(const char* name, matio_classes kind, matio_types type,
                           std::vector<std::size_t> shape, const void* data) {
  return Mat_VarCreate(name, kind, type, 2, shape.data(), const_cast<void*>(data), 0);
}

class Files : public Scratch {
 public:
  struct Variable {
    const char* name;
    std::size_t rows, cols;
    Numbers values;  // Column by column.
  };

  Dataset<double> as_read(const std::string& bytes, const ReadOptions& options = {}) const {
    return read_dataset<double>(write("data", bytes), options);
  }

  /// The dense matrix that a model would see. A table's schema is in the plan.
  Dataset<double> load(const std::string& bytes, const ReadOptions& options = {}) const {
    Dataset<double> data = as_read(bytes, options);
    data.samples.make_dense();
    if (!data.samples.is_table()) return data;
    if (!options.expected)
      data.summary.plan.adopt(discern::learn_schema(data.samples.table, data.samples.classes));
    data.samples.encode(*options.expected.value_or(data.summary.plan).schema);
    return data;
  }

  Samples<double> parse(const std::string& bytes, const ReadOptions& options = {}) const {
    return load(bytes, options).samples;
  }

  /// The plan goes through its stored form, as it does in a model.
  ReadOptions for_model_of(const std::string& training, bool needs_labels,
                           const ReadOptions& flags = {}) const {
    const Dataset<double> data = load(training, flags);
    ReadOptions options;
    options.expected = plan_from(stored_form(data.summary.plan), data.samples.width,
                                 data.summary.plan.schema.get());
    options.known_labels = data.samples.names;
    options.needs_labels = needs_labels;
    return options;
  }

  std::string packed(const std::string& bytes, int filter) const {
    archive* const out = archive_write_new();
    archive_write_add_filter(out, filter);
    archive_write_set_format_raw(out);
    return archived(out, {{"", bytes}});
  }

  std::string gzipped(const std::string& bytes) const { return packed(bytes, ARCHIVE_FILTER_GZIP); }

  std::string npz(const std::map<std::string, std::string>& members,
                  const char* settings = "compression=deflate") const {
    archive* const out = archive_write_new();
    archive_write_set_format_zip(out);
    archive_write_set_options(out, settings);
    return archived(out, members);
  }

  std::string mat(std::vector<Variable> variables, mat_ft version = MAT_FT_MAT5) const {
    std::vector<matvar_t*> made;
    made.reserve(variables.size());
    for (Variable& one : variables) {
      made.push_back(
          mat_array(one.name, MAT_C_DOUBLE, MAT_T_DOUBLE, {one.rows, one.cols}, one.values.data()));
    }
    return mat_of(made, version);
  }

  /// Frees the variables.
  std::string mat_of(const std::vector<matvar_t*>& variables, mat_ft version) const {
    mat_t* file = Mat_CreateVer((folder / "mat").c_str(), nullptr, version);
    for (matvar_t* variable : variables) {
      Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    return read("mat");
  }

 private:
  /// Frees `out`.
  std::string archived(archive* out, const std::map<std::string, std::string>& members) const {
    archive_write_open_filename(out, (folder / "packed").c_str());
    for (const auto& [name, bytes] : members) {
      archive_entry* const entry = archive_entry_new();
      archive_entry_set_pathname(entry, (name + ".npy").c_str());
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_entry_set_size(entry, static_cast<la_int64_t>(bytes.size()));
      archive_write_header(out, entry);
      archive_write_data(out, bytes.data(), bytes.size());
      archive_entry_free(entry);
    }
    archive_write_free(out);
    return read("packed");
  }
};
