#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heatbath {

/// A learned prior on the 4 x 4 windows of a photograph. docs/model.md defines the terms.
struct Prior {
  struct Component {
    std::vector<double> matrix;       ///< 15 x 15, symmetric and positive definite
    std::vector<double> log_weights;  ///< one for each of the 8 scales
  };
  std::vector<Component> components;  ///< 8, each used in its four mirror images

  /// The prior that is compiled in.
  static const Prior& builtin();

  /// Reads the text of a prior file. Throws InputError if it is not one.
  static Prior parse(std::string_view text);

  /// The text of a prior file.
  [[nodiscard]] std::string serialize() const;
};

}  // namespace heatbath
