#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace heatbath {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// A view of equally long chains that lie one after another, as pieces: whole chains, or halves.
class Chains {
 public:
  enum class Pieces { whole = 1, halves = 2 };

  Chains(std::span<const double> values, std::int64_t chains, Pieces pieces)
      : values_(values),
        chains_(chains),
        chain_length_(std::ssize(values) / chains),
        pieces_a_chain_(static_cast<int>(pieces)),
        piece_length_(chain_length_ / pieces_a_chain_) {}

  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] std::int64_t chains() const { return chains_; }
  [[nodiscard]] int pieces_a_chain() const { return pieces_a_chain_; }
  [[nodiscard]] std::int64_t pieces() const { return chains_ * pieces_a_chain_; }
  [[nodiscard]] std::int64_t piece_length() const { return piece_length_; }

  /// How many values the pieces hold. Halves leave out the middle of a chain of odd length.
  [[nodiscard]] std::int64_t size() const { return pieces() * piece_length_; }

  [[nodiscard]] bool leaves_out(std::int64_t place) const {
    return size() < std::ssize(values_) && place % chain_length_ == piece_length_;
  }

  [[nodiscard]] std::span<const double> piece(std::int64_t index) const {
    if (pieces_a_chain_ == 1) return chain(index);
    const std::span<const double> whole = chain(index / 2);
    return index % 2 == 0 ? whole.first(piece_length_) : whole.last(piece_length_);
  }

  [[nodiscard]] std::span<const double> chain(std::int64_t index) const {
    return values_.subspan(index * chain_length_, chain_length_);
  }

 private:
  std::span<const double> values_;
  std::int64_t chains_;
  std::int64_t chain_length_;
  int pieces_a_chain_;
  std::int64_t piece_length_;
};

}  // namespace heatbath
