#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heatbath {

/// A learned prior on the 4 x 4 windows of a photograph. docs/model.md defines the terms.
struct Prior {
  struct Component {
    /// 15 x 15, symmetric and positive definite: one for grey, or luma's and chroma's.
    std::vector<std::vector<double>> matrices;
    /// For each of the 8 scales, or each of the 64 pairs of a luma and a chroma scale.
    std::vector<double> log_weights;

    bool operator==(const Component&) const = default;
  };
  struct Mixture {
    std::vector<Component> components;  ///< 8, each used in its four mirror images
    std::vector<int> links;             ///< 4 axes x 40 x 40 strengths, within +-15

    bool operator==(const Mixture&) const = default;
  };

  Mixture grey;
  Mixture colour;

  /// The prior that is compiled in.
  static const Prior& builtin();

  /// Reads the text of a prior file. Throws InputError if it is not one.
  static Prior parse(std::string_view text);

  /// The text of a prior file.
  [[nodiscard]] std::string serialize() const;
};

}  // namespace heatbath
