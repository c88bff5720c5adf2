#pragma once

// The densities that the library itself has rules for.

#include <array>
#include <cstdint>

namespace heatbath {

/// A density of one variable, in z = (x - location) x inverse_scale.
struct Classic {
  static constexpr int kVariables = 1;

  enum class Kind { cauchy, rayleigh, normal };

  Kind kind;
  double location;
  double inverse_scale;
};

/// A formula for a machine with one accumulator, a, and the chains' rows for its memory.
struct Program {
  static constexpr int kVariables = 0;  ///< Not known until it runs.

  // clang-format off
  enum class Operation : std::uint8_t {
    // With an operand b.
    load, add, subtract, subtract_from, multiply, divide, divide_into, power, least, greatest,
    below, at_most, logaddexp,
    gate,  ///< b where a is not 0, and 0 where it is.
    // Without one.
    store, negate, square, abs, sqrt, exp, log, log1p, lgamma, sin, cos, tanh,
  };
  // clang-format on

  enum class Source : std::uint8_t { constant, variable, temporary };

  struct Instruction {
    Operation operation;
    Source source;
    int index;  ///< Of the variable or the temporary.
    double constant;
  };

  const Instruction* instructions;
  int length;
};

}  // namespace heatbath
