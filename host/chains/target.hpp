#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "heatbath/mh.hpp"
#include "host/chains/code.hpp"

namespace heatbath {

/// A user's density in any of its forms, checked.
class Target {
 public:
  /// Throws InputError for a bad density or bad names.
  explicit Target(const MhOptions& options);

  [[nodiscard]] int variables() const { return static_cast<int>(names_.size()); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// An expression has code, and anything else a compiled model.
  [[nodiscard]] const std::optional<Code>& code() const { return code_; }
  [[nodiscard]] const CompiledDensity& model() const { return model_; }

  /// Where to look for the density's mass, and how widely, as far as is known.
  [[nodiscard]] double centre() const { return centre_; }
  [[nodiscard]] double spread() const { return spread_; }

  /// About how long one core takes to find the density of one point.
  [[nodiscard]] double core_seconds() const;

  /// "x = 1, y = 2"
  [[nodiscard]] std::string describe(std::span<const double> point) const;

  /// For an expression, ", because of" the part of it that is undefined at the point.
  [[nodiscard]] std::string blame(std::span<const double> point) const;

 private:
  void set_named(const std::string& text);
  void set_expression(std::string text, const std::vector<std::string>& names);

  std::vector<std::string> names_;
  std::string text_;
  std::optional<Code> code_;
  CompiledDensity model_{};
  double centre_ = 0;
  double spread_ = 1;
};

}  // namespace heatbath
