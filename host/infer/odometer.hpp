#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace heatbath {

using Scopes = std::span<const std::span<const int>>;

/// Counts through the states of some variables, the last fastest, and keeps each state's place in
/// some tables. A table's variables that are not among them stay at state 0.
class Odometer {
 public:
  Odometer(std::span<const int> variables, std::span<const int> cardinalities, Scopes scopes);

  [[nodiscard]] std::size_t states() const { return states_; }
  [[nodiscard]] std::size_t place(std::size_t table) const { return places_[table]; }

  void advance() {
    for (std::size_t wheel = wheels_.size(); wheel-- > 0;) {
      auto& [state, count] = wheels_[wheel];
      const bool carries = ++state == count;
      const std::ptrdiff_t steps = carries ? 1 - count : 1;
      for (std::size_t table = 0; table < places_.size(); ++table) {
        places_[table] += steps * strides_[wheel * places_.size() + table];
      }
      if (!carries) return;
      state = 0;
    }
  }

 private:
  struct Wheel {
    int state;
    int count;
  };

  std::vector<Wheel> wheels_;
  std::vector<std::ptrdiff_t> strides_;  ///< By wheel and then by table.
  std::vector<std::ptrdiff_t> places_;
  std::size_t states_ = 1;
};

/// An Odometer that takes the last variables' states, a few hundred of them, at one step.
class Stretches {
 public:
  Stretches(std::span<const int> variables, std::span<const int> cardinalities, Scopes scopes);

  [[nodiscard]] std::size_t length() const { return length_; }

  /// Calls `visit(i, place)` with the place in a table of each state i of this stretch.
  template <class Visit>
  void for_each(std::size_t table, const Visit& visit) const {
    const std::size_t first = slow_.place(table);
    const std::uint32_t* offsets = &offsets_[table * length_];
    for (std::size_t i = 0; i < length_; ++i) visit(i, first + offsets[i]);
  }

  /// Returns whether there was another.
  bool advance() {
    slow_.advance();
    return ++done_ < slow_.states();
  }

 private:
  std::size_t slow_variables_;
  Odometer slow_;
  std::size_t length_;
  std::vector<std::uint32_t> offsets_;
  std::size_t done_ = 0;
};

/// A state's place in a table.
std::size_t place_in(std::span<const int> scope, std::span<const int> cardinalities,
                     std::span<const int> states);

}  // namespace heatbath
