// Impulses fall without regard to the picture or to one another. So lone values that gather amid
// detail are the picture's own, and so are those that repeat at a fixed step.

#include "host/denoise/impulses.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/denoise/dot_pattern.hpp"
#include "host/denoise/lone_census.hpp"
#include "host/denoise/lone_values.hpp"
#include "host/denoise/salt_and_pepper.hpp"

namespace heatbath {
namespace {

/// No print has a contrast of over 16, while a sensor's faults may lie on a grid too.
bool are_printed_dots(const std::vector<LoneValue>& values, const PhotoRange& range) {
  std::vector<Dot> all;
  std::vector<Dot> clear;
  for (const LoneValue& lone : values) {
    all.push_back({lone.x, lone.y, lone.channel});
    const bool may_be_ink =
        range.is_for_display || std::abs(lone.value) < 16 * std::abs(lone.ground);
    if (may_be_ink && !lone.is_amid_detail) clear.push_back(all.back());
  }
  return is_dot_pattern(clear, all);
}

class Search {
 public:
  Search(PhotoView& view, PhotoRange& range, bool is_drawing)
      : view_(view),
        range_(range),
        census_(view),
        each_(1.0 / static_cast<double>(view.picture().pixels() * view.channels())) {
    found_.at_ends = each_ * static_cast<double>(mark_salt_and_pepper(view, range, is_drawing));
    has_salt_or_pepper_ = found_.at_ends > 0;
  }

  [[nodiscard]] const Impulses& found() const { return found_; }

  /// Returns whether the usual range was halved by leaving them out, so that fainter ones may show.
  bool mark_lone_values() {
    constexpr int kLeastToTell = 16;
    const LoneValues lone(view_, range_);
    // The more there are, the more of them lie side by side, and the less doubt a value deserves.
    mark(lone, 0, 2.5);
    if (found_.share() > std::max(3e-4, kLeastToTell * each_)) mark(lone, 1, 1.5);
    if (found_.between > std::max(5e-3, kLeastToTell * each_)) {
      mark(lone, 2, found_.between - found_.beyond > 5e-3 ? 0.6 : 1.5);
    }
    if (between_.empty()) return false;
    const double unit = range_.usual.unit();
    range_.fit_usual(view_);
    const auto is_beyond = [&](float value) { return range_.within_reach(value) != value; };
    found_.beyond = each_ * static_cast<double>(std::ranges::count_if(between_, is_beyond));
    return range_.usual.unit() <= unit / 2;
  }

 private:
  void mark(const LoneValues& lone, int trimmed, double times) {
    const std::vector<LoneValue> values = lone.find(trimmed, times);
    census_.add(values, range_.usual);
    if (found_.share() == 0 && census_.are_nearly_all_amid_detail()) return;
    has_dots_ = has_dots_ || are_printed_dots(values, range_);
    // The last pass takes in some texture too, which the chains give back.
    found_.resemble_detail = found_.resemble_detail || has_dots_ || is_too_rare() ||
                             census_.follow_detail(lone, trimmed < 2 ? 1.05 : 1.7);
    for (const LoneValue& value : values) {
      if (may_be_detail(value)) continue;
      view_.suspect(value.x, value.y, value.channel);
      (range_.is_clipped(value.value) ? found_.at_ends : found_.between) += each_;
      if (!range_.is_clipped(value.value)) between_.push_back(value.value);
    }
  }

  [[nodiscard]] bool is_too_rare() const {
    return !has_salt_or_pepper_ && census_.are_too_few_to_tell();
  }

  [[nodiscard]] bool may_be_detail(const LoneValue& lone) const {
    if (lone.is_amid_detail && is_too_rare()) return true;
    if (range_.within_reach(lone.value) != lone.value) return false;
    return lone.is_amid_detail ? found_.resemble_detail
                               : has_dots_ && !range_.is_clipped(lone.value);
  }

  PhotoView& view_;
  PhotoRange& range_;
  LoneCensus census_;
  double each_;  ///< One value's share.
  Impulses found_;
  std::vector<float> between_;
  bool has_salt_or_pepper_;
  bool has_dots_ = false;
};

}  // namespace

Impulses find_impulses(PhotoView& view, PhotoRange& range, bool is_drawing) {
  constexpr int kMostRounds = 4;
  if (std::min(view.width(), view.height()) < 3) return {};
  Search search(view, range, is_drawing);
  if (!is_drawing && !view.is_icon()) {
    for (int round = 0; round < kMostRounds && search.mark_lone_values();) ++round;
  }
  return search.found();
}

}  // namespace heatbath
