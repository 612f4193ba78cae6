#pragma once

// Small files of each format, written as their owners' programs write them.

#include <matio.h>
#include <zip.h>
#include <zlib.h>

#include <map>
#include <string>
#include <vector>

#include "readers/readers.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace discern::cli;
using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;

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

  Samples<double> parse(const std::string& bytes, const ReadOptions& options = {}) const {
    return read_dataset<double>(write("data", bytes), options).samples;
  }

  ReadOptions for_model_of(const std::string& training, bool needs_labels) const {
    ReadOptions options;
    options.expected = read_dataset<double>(write("training", training)).summary.plan;
    options.needs_labels = needs_labels;
    return options;
  }

  std::string gzipped(const std::string& bytes) const {
    gzFile file = gzopen((folder / "packed").c_str(), "wb");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    return read("packed");
  }

  std::string npz(const std::map<std::string, std::string>& members) const {
    zipFile zip = zipOpen((folder / "zip").c_str(), APPEND_STATUS_CREATE);
    for (const auto& [name, bytes] : members) {
      zipOpenNewFileInZip(zip, (name + ".npy").c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr,
                          Z_DEFLATED, 6);
      zipWriteInFileInZip(zip, bytes.data(), static_cast<unsigned>(bytes.size()));
      zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    return read("zip");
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
};
