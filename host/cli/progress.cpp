#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <utility>

#include "cli/command.hpp"

namespace heatbath::cli {
namespace {

constexpr int kBarWidth = 30;
constexpr auto kRedrawEvery = std::chrono::milliseconds(100);
constexpr const char* kWipeLine = "\r\033[K";

std::atomic<bool> interrupted = false;

}  // namespace

void exit_on_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int) { _exit(static_cast<int>(Status::interrupted)); });
  }
}

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  // Passing the limit on file sizes is then a failed write, which is cleaned up like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool was_interrupted() { return interrupted; }

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), visible_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs(kWipeLine, stderr);
}

std::function<bool(double)> ProgressBar::callback() {
  return [this](double share) {
    if (visible_ && Clock::now() >= next_draw_) draw(share);
    return !interrupted;
  };
}

void ProgressBar::draw(double share) {
  const Clock::time_point now = Clock::now();
  next_draw_ = now + kRedrawEvery;
  const std::string filled(static_cast<std::size_t>(share * kBarWidth), '#');
  std::string line =
      fmt::format("{}{} [{:<{}}] {:3.0f}%", kWipeLine, label_, filled, kBarWidth, 100 * share);
  const double seconds = std::chrono::duration<double>(now - start_).count();
  if (!first_share_) first_share_ = share;
  if (seconds > 1 && share > *first_share_) {
    line += fmt::format(", {:.0f} s left", seconds * (1 - share) / (share - *first_share_));
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace heatbath::cli
