#include "terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>

namespace discern::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

std::atomic<bool> bar_is_shown = false;
std::atomic<bool> must_wait = false;
std::atomic<int> waiting_signal = 0;

/// Safe in a signal handler.
void write_error(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void erase_bar() {
  if (bar_is_shown.exchange(false)) write_error(erase_line);
}

/// Dying by the signal itself tells a shell to stop its loop too.
void stop(int signal) {
  waiting_signal = signal;
  if (must_wait) return;
  erase_bar();
  write_error("discern: interrupted\n");
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, stop) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

Uninterrupted::Uninterrupted() {
  must_wait = true;
}

Uninterrupted::~Uninterrupted() {
  must_wait = false;
  if (waiting_signal != 0) stop(waiting_signal);
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, '?');
  return shown;
}

std::string fit_for_output(const std::string& text) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  return is_terminal ? printable(text) : text;
}

void note(const std::string& line) {
  erase_bar();
  write_error(printable(line) + "\n");
}

void warn(const std::string& line) {
  note("warning: " + line);
}

int finish_output() {
  if (std::cout.flush()) return 0;
  // A reader such as head closes the pipe when it has had enough.
  if (errno != EPIPE)
    note(std::string("discern: cannot write the output: ") + std::strerror(errno));
  return 1;
}

ProgressBar::~ProgressBar() {
  erase_bar();
}

void ProgressBar::update(double fraction, const std::string& text) {
  if (std::chrono::steady_clock::now() >= next_) show(fraction, text);
}

void ProgressBar::show(double fraction, const std::string& text) {
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr std::size_t width = 24;
  const auto done = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width);
  const std::string bar = "[" + std::string(done, '#') + std::string(width - done, '.') + "] ";
  bar_is_shown = true;
  write_error(std::string(erase_line) + (fraction < 0 ? "" : bar) + printable(text).substr(0, 50));
}

}  // namespace discern::cli
