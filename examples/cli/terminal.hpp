#pragma once

// Notes, the progress bar and signals. Only results go to the standard output.

#include <chrono>
#include <string>
#include <string_view>

namespace discern::cli {

/// Ctrl-C ends the program at once, unless a file is being replaced. A closed pipe and a full disk
/// become errors of the write that meets them.
void handle_signals();

/// While one of these lives, Ctrl-C waits.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

/// `text` with a question mark for each control character, which a terminal might obey.
std::string printable(std::string_view text);

/// The same if the standard output is a terminal. A file or a pipe gets the text as it is.
std::string fit_for_output(const std::string& text);

/// One line on the standard error.
void note(const std::string& line);

/// The same, for something that may make the result wrong.
void warn(const std::string& line);

/// Flushes the standard output, and returns the exit status.
int finish_output();

/// Shows on a terminal, and is erased when the work ends.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// A negative `fraction` shows the text alone.
  void show(double fraction, const std::string& text);

  /// The same, unless the bar was drawn a moment ago.
  void update(double fraction, const std::string& text);

 private:
  std::chrono::steady_clock::time_point next_;
};

}  // namespace discern::cli
