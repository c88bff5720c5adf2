#include "cli/page/axis.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace heatbath::cli {
namespace {

constexpr std::size_t kLongestLabel = 10;
constexpr int kMostTicks = 8;

/// Ticks at each of `counts` times 10^`exponent`. Whole numbers keep the labels exact.
struct Marks {
  std::vector<std::int64_t> counts;
  int exponent = 0;
};

Wide power_of_ten(int exponent) { return std::pow(Wide{10}, exponent); }

Range with_margin(Range data) {
  const Wide size = std::max(std::abs(data.low), std::abs(data.high));
  if (size == 0) return {-1, 1};
  // Values that differ by no more than rounding errors are drawn as a constant.
  const Wide span = data.high - data.low;
  if (span <= 1e-14 * size) return {data.low - size / 10, data.high + size / 10};
  return {data.low - span / 25, data.high + span / 25};
}

Marks round_marks(Range range) {
  const Wide least_step = (range.high - range.low) / kMostTicks;
  Marks marks{.counts = {}, .exponent = static_cast<int>(std::floor(std::log10(least_step)))};
  const Wide needed = least_step / power_of_ten(marks.exponent);
  std::int64_t step = needed < 2 ? 2 : 5;
  if (needed >= 5) {
    step = 1;
    ++marks.exponent;
  }
  const Wide spacing = step * power_of_ten(marks.exponent);
  const auto first = static_cast<std::int64_t>(std::ceil(range.low / spacing));
  const auto last = static_cast<std::int64_t>(std::floor(range.high / spacing));
  for (std::int64_t index = first; index <= last; ++index) marks.counts.push_back(index * step);
  return marks;
}

/// The power of ten of the leading digit of count x 10^exponent.
int magnitude(std::int64_t count, int exponent) {
  return static_cast<int>(std::to_string(std::abs(count)).size()) - 1 + exponent;
}

/// count x 10^exponent with every digit of count, written in the style that suits `largest`.
std::string label(std::int64_t count, int exponent, std::int64_t largest) {
  if (count == 0) return "0";
  const std::string sign = count < 0 ? "-" : "";
  std::string digits = std::to_string(std::abs(count));
  if (const int size = magnitude(largest, exponent); size < -4 || size > 6) {
    if (digits.size() > 1) digits.insert(1, 1, '.');
    return fmt::format("{}{}e{}", sign, digits, magnitude(count, exponent));
  }
  if (exponent >= 0) return sign + digits + std::string(exponent, '0');
  digits = fmt::format("{:0>{}}", digits, 1 - exponent);
  return sign + digits.insert(digits.size() + exponent, 1, '.');
}

int trailing_zeros(std::int64_t count) {
  int zeros = 0;
  for (; count != 0 && count % 10 == 0; count /= 10) ++zeros;
  return zeros;
}

std::string shortest_label(std::int64_t count, int exponent) {
  for (int zeros = trailing_zeros(count); zeros > 0; --zeros, ++exponent) count /= 10;
  return label(count, exponent, count);
}

std::vector<Tick> ticks_from(std::int64_t origin, const Marks& marks, const Axis& axis) {
  const std::int64_t largest =
      std::max(std::abs(marks.counts.front() - origin), std::abs(marks.counts.back() - origin));
  std::vector<Tick> ticks;
  ticks.reserve(marks.counts.size());
  for (const std::int64_t count : marks.counts) {
    ticks.push_back({axis.position(count * power_of_ten(marks.exponent)),
                     label(count - origin, marks.exponent, largest)});
  }
  return ticks;
}

}  // namespace

std::size_t Axis::longest_label() const {
  std::size_t longest = 0;
  for (const Tick& tick : ticks) longest = std::max(longest, tick.label.size());
  return longest;
}

Axis make_axis(Range data) {
  Axis axis;
  axis.range = data.empty() ? Range{0, 1} : with_margin(data);
  if (data.empty()) return axis;

  const Marks marks = round_marks(axis.range);
  axis.ticks = ticks_from(0, marks, axis);
  if (axis.longest_label() > kLongestLabel) {
    const std::int64_t roundest = std::ranges::max(marks.counts, {}, trailing_zeros);
    axis.origin = shortest_label(roundest, marks.exponent);
    axis.ticks = ticks_from(roundest, marks, axis);
  }
  return axis;
}

}  // namespace heatbath::cli
