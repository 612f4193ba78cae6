#pragma once

#include <string>

#include "arguments.hpp"

namespace discern::cli {

/// Refuses, before any long work, an output that cannot be written or that is one of the inputs.
void check_output(const std::string& path, const Arguments& arguments);

/// A file is whole or untouched, whatever goes wrong. A name for a stream that the shell has
/// opened, such as /dev/stdout, is written where that stream stands.
void write_output(const std::string& path, const std::string& bytes);

}  // namespace discern::cli
