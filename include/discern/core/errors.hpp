#pragma once

#include <stdexcept>
#include <string>

#include "discern/core/text.hpp"

namespace discern {

/// Bad data or a bad option. The message gives the name, the value and the rule.
class InvalidInput : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A call that needs a model came before `fit` or `load`.
class NotFitted : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A model file could not be read or written.
class ModelFileError : public std::runtime_error {
 public:
  enum class Cause {
    io,            ///< The file or stream itself failed.
    not_a_model,   ///< Some other kind of file.
    truncated,     ///< The file ends early.
    damaged,       ///< A checksum or a size is wrong.
    newer,         ///< A later version of discern wrote it.
    other_method,  ///< It holds another kind of model than the one asked for.
    other_labels,  ///< Its labels do not fit the `Label` type asked for.
  };

  ModelFileError(Cause cause, const std::string& message)
      : std::runtime_error(message), cause_(cause) {}

  Cause cause() const noexcept { return cause_; }

 private:
  Cause cause_;
};

namespace detail {

[[noreturn]] inline void throw_invalid(std::initializer_list<Piece> message) {
  throw InvalidInput(Piece::join(message));
}

[[noreturn]] inline void throw_damaged(std::initializer_list<Piece> fault) {
  throw ModelFileError(ModelFileError::Cause::damaged,
                       "the model file is damaged: " + Piece::join(fault));
}

template <typename... Parts>
[[noreturn]] void reject(const Parts&... message) {
  throw_invalid({Piece(message)...});
}

/// Callers state what must hold, not what is wrong, so that a NaN fails the check.
template <typename... Parts>
void require(bool holds, const Parts&... message) {
  if (!holds) throw_invalid({Piece(message)...});
}

template <typename... Parts>
[[noreturn]] void reject_file(ModelFileError::Cause cause, const Parts&... message) {
  throw ModelFileError(cause, concat(message...));
}

template <typename... Parts>
void require_intact(bool holds, const Parts&... fault) {
  if (!holds) throw_damaged({Piece(fault)...});
}

}  // namespace detail
}  // namespace discern
