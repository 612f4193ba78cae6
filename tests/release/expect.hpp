#pragma once

// Checks for programs that need no test framework.

#include <cmath>
#include <discern/core/types.hpp>
#include <iostream>

inline int failures = 0;

inline void expect(int line, bool is_true, const char* text) {
  if (is_true) return;
  std::cerr << "line " << line << ": not true that " << text << '\n';
  ++failures;
}

#define EXPECT(...) expect(__LINE__, __VA_ARGS__, #__VA_ARGS__)

inline bool is_near(double found, double wanted, double tolerance = 1e-6) {
  return std::abs(found - wanted) <= tolerance;
}

inline bool is_near(const Eigen::MatrixXd& found, const Eigen::MatrixXd& wanted,
                    double tolerance = 1e-6) {
  return found.rows() == wanted.rows() && found.cols() == wanted.cols() &&
         (found - wanted).norm() <= tolerance;
}
