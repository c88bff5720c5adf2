#include "host/chains/code.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "kernels/updates/targets.hpp"

namespace heatbath {
namespace {

using Operation = Program::Operation;
using Source = Program::Source;

/// The operation with its two arguments exchanged, if the machine has it.
std::optional<Operation> reversed(Operation operation) {
  using enum Operation;
  if (operation == subtract) return subtract_from;
  if (operation == divide) return divide_into;
  const bool commutes =
      std::ranges::count(std::array{add, multiply, least, greatest, logaddexp}, operation) > 0;
  return commutes ? std::optional(operation) : std::nullopt;
}

}  // namespace

Code Code::constant(double value) {
  Code code;
  code.append(Operation::load, {.source = Source::constant, .constant = value}, 0);
  return code;
}

Code Code::variable(int index) {
  Code code;
  code.append(Operation::load, {.source = Source::variable, .index = index}, 0);
  return code;
}

Code Code::of(Operation operation, Code a, int place) {
  if (a.value()) return constant(scalar::apply(operation, *a.value()).parts[0]);
  a.append(operation, {}, place);
  return a;
}

Code Code::of(Operation operation, Code a, Code b, int place) {
  if (a.value() && b.value())
    return constant(scalar::apply(operation, *a.value(), *b.value()).parts[0]);
  if (operation == Operation::divide && b.value() && std::isnormal(1 / *b.value())) {
    operation = Operation::multiply;
    b = constant(1 / *b.value());
  }
  const std::optional<Operation> reverse = reversed(operation);
  if (b.is_leaf()) {
    a.append(operation, b.steps_[0], place);
    return a;
  }
  if (a.is_leaf() && reverse) {
    b.append(*reverse, a.steps_[0], place);
    return b;
  }
  // The first side waits in a temporary that the second does not use. If the left can be first, a
  // long sum needs only one.
  Code& first = reverse ? a : b;
  const Code& second = reverse ? b : a;
  const Program::Instruction waiting = first.store(second.temporaries_, place);
  first.append(second);
  first.append(reverse.value_or(operation), waiting, place);
  return std::move(first);
}

Code Code::power(Code base, Code exponent, int place) {
  constexpr double kLargestWhole = 1 << 30;
  const double n = exponent.value().value_or(0);
  if (n == 0.5) return of(Operation::sqrt, std::move(base), place);
  if (n == 0 || n != std::round(n) || std::abs(n) > kLargestWhole) {
    if (base.value().value_or(0) <= 0)
      return of(Operation::power, std::move(base), std::move(exponent), place);
    Code rate = of(Operation::log, std::move(base), place);
    return of(Operation::exp, of(Operation::multiply, std::move(exponent), std::move(rate), place),
              place);
  }
  const auto count = static_cast<unsigned>(std::abs(n));
  Code factor = base;
  if (!base.is_leaf() && !std::has_single_bit(count)) {
    factor = variable(0);
    factor.steps_[0] = base.store(0, place);
  }
  for (unsigned bit = std::bit_floor(count) / 2; bit > 0; bit /= 2) {
    base = of(Operation::square, std::move(base), place);
    if ((count & bit) != 0) base = of(Operation::multiply, std::move(base), factor, place);
  }
  return n > 0 ? base : of(Operation::divide, constant(1), std::move(base), place);
}

void Code::renumber(std::span<const int> indices) {
  for (Program::Instruction& step : steps_) {
    if (step.source == Source::variable) step.index = indices[step.index];
  }
}

std::optional<int> Code::first_undefined(std::span<const double> point) const {
  const auto variables = static_cast<int>(point.size());
  std::vector<double> values(std::size_t{ChainRows::kBlockChains} * (variables + temporaries_));
  const ChainRows rows{values.data(), variables, variables + temporaries_};
  for (int i = 0; i < variables; ++i) values[rows.index(0, i)] = point[i];
  scalar::Real accumulator = 0;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    scalar::execute(steps_[i], {rows, 0, 0, variables}, {rows, 0, variables, 0}, accumulator);
    if (!std::isfinite(accumulator.parts[0]) && places_[i] > 0) return places_[i];
  }
  return std::nullopt;
}

std::optional<double> Code::value() const {
  if (!is_leaf() || steps_[0].source != Source::constant) return std::nullopt;
  return steps_[0].constant;
}

void Code::append(Operation operation, Program::Instruction operand, int place) {
  operand.operation = operation;
  steps_.push_back(operand);
  places_.push_back(place);
}

void Code::append(const Code& other) {
  steps_.insert(steps_.end(), other.steps_.begin(), other.steps_.end());
  places_.insert(places_.end(), other.places_.begin(), other.places_.end());
  temporaries_ = std::max(temporaries_, other.temporaries_);
}

/// Returns the operand that reads it.
Program::Instruction Code::store(int temporary, int place) {
  const Program::Instruction operand{.source = Source::temporary, .index = temporary};
  append(Operation::store, operand, place);
  temporaries_ = std::max(temporaries_, temporary + 1);
  return operand;
}

}  // namespace heatbath
