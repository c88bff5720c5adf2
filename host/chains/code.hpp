#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/jobs/targets.hpp"

namespace heatbath {

/// Instructions that leave the value of a part of an expression in the accumulator. `place` is
/// where in the expression's text an operation stands.
class Code {
 public:
  using Operation = Program::Operation;

  static Code constant(double value);
  static Code variable(int index);

  /// Constants are worked out here, by the kernels' own rules.
  static Code of(Operation operation, Code a, int place);
  static Code of(Operation operation, Code a, Code b, int place);

  /// Whole powers are products, and so take any base.
  static Code power(Code base, Code exponent, int place);

  [[nodiscard]] const std::vector<Program::Instruction>& instructions() const { return steps_; }
  [[nodiscard]] int temporaries() const { return temporaries_; }

  /// Variable i becomes variable `indices[i]`.
  void renumber(std::span<const int> indices);

  /// The place of the first operation whose result at this point is NaN or infinite.
  [[nodiscard]] std::optional<int> first_undefined(std::span<const double> point) const;

 private:
  [[nodiscard]] bool is_leaf() const { return steps_.size() == 1; }
  [[nodiscard]] std::optional<double> value() const;
  void append(Operation operation, Program::Instruction operand, int place);
  void append(const Code& other);
  Program::Instruction store(int temporary, int place);

  std::vector<Program::Instruction> steps_;
  std::vector<int> places_;
  int temporaries_ = 0;
};

}  // namespace heatbath
