// Expressions and the double-precision functions, against the C library.

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {
namespace {

double value_of(const std::string& text, const std::vector<double>& point,
                const std::vector<std::string>& names = {}) {
  return log_densities({.density = Expression{text}, .names = names}, point).at(0);
}

TEST(Expression, FunctionsKeepTheirStatedErrors) {
  struct Function {
    std::string name;
    double (*exact)(double);
    double absolute_error;
  };
  Dice dice(1);
  std::vector<double> points{0,      1,      2,     -1,       709.7,     -745,
                             5e-324, 1e-310, 1e308, HUGE_VAL, -HUGE_VAL, std::nan("")};
  for (int i = 0; i < 100000; ++i) {
    points.push_back(std::ldexp(dice.normal() + 1e-7 * dice.normal(),
                                dice.below(i % 2 == 0 ? 12 : 90) - (i % 2 == 0 ? 4 : 45)));
  }
  for (const Function& function : std::vector<Function>{{"exp", std::exp, 1e-323},
                                                        {"log", std::log, 0},
                                                        {"log1p", std::log1p, 0},
                                                        {"sqrt", std::sqrt, 0},
                                                        {"sin", std::sin, 1e-15},
                                                        {"cos", std::cos, 1e-15},
                                                        {"tanh", std::tanh, 1e-15},
                                                        {"lgamma", std::lgamma, 1e-14}}) {
    const auto values = log_densities({.density = Expression{function.name + "(x)"}}, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double x = points[i];
      const bool is_periodic = function.name == "sin" || function.name == "cos";
      if ((is_periodic && x == 1e308) || (function.name == "lgamma" && x < 0)) continue;
      const double exact = function.exact(x);
      if (std::isfinite(exact)) {
        ASSERT_NEAR(values[i], exact, 1e-15 * std::abs(exact) + function.absolute_error)
            << function.name << x;
      } else {
        ASSERT_THAT(values[i], testing::NanSensitiveDoubleEq(exact)) << function.name << x;
      }
    }
  }
}

TEST(Expression, ReadsAsMathematicsDoes) {
  const std::vector<std::pair<std::string, double>> at_minus_three{
      {"-x^2", -9},
      {"2^-x^2", 1.0 / 512},
      {"x**3", -27},
      {"(x + 1)^5", -32},
      {"(x - 1)^-3", -1.0 / 64},
      {"x - 1 - 2", -6},
      {"12 / x / 2", -2},
      {"x * -+2", 6},
      {"\t1e1+ .5*x\n", 8.5},
      {"x^0", 1},
      {"e^x * exp(3) + cos(pi)", 0},
      {"-4 < x <= -3", 1},
      {"0 > x > -3", 0},
      {"max(x, -7, -1) + min(x, 0)", -4},
      {"if(x > 0, log(x), 5)", 5},
      {"if(x < 0, 2, -inf)", 2},
      {"pow(-x, -x - 1)", 9},
      {"logaddexp(1000*x, 1000*x) + 3000", std::numbers::ln2}};
  for (const auto& [text, value] : at_minus_three)
    EXPECT_NEAR(value_of(text, {-3}), value, 1e-12) << text;
  EXPECT_EQ(value_of("x10 + 10*b + 100*x2 + 1000*a", {1, 2, 3, 4}), 1324);
  EXPECT_EQ(value_of("a - e", {1, 3}, {"e", "a"}), 2);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::pair<std::string, double> random_formula(Dice& dice, int depth) {
  if (depth == 0 || dice.below(6) == 0) {
    return std::vector<std::pair<std::string, double>>{
        {"x", 0.7}, {"y", -1.3}, {"2.5", 2.5}}[dice.below(3)];
  }
  const auto [a, u] = random_formula(dice, depth - 1);
  const auto [b, v] = random_formula(dice, depth - 1);
  return std::vector<std::pair<std::string, double>>{
      {"(" + a + "-" + b + ")", u - v},
      {"(" + a + "*" + b + ")", u * v},
      {"(" + a + "/(1+" + b + "^2))", u / (1 + v * v)},
      {"((2+sin(" + a + "))^cos(" + b + "))", std::pow(2 + std::sin(u), std::cos(v))},
      {"(tanh(" + a + ")^3+" + b + ")", std::pow(std::tanh(u), 3) + v},
      {"if(" + a + "<0.123," + b + ",y)", u < 0.123 ? v : -1.3}}[dice.below(6)];
}

TEST(Expression, RandomFormulasGiveTheirValues) {
  Dice dice(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const auto [text, value] = random_formula(dice, 5);
    ASSERT_NEAR(value_of(text, {0.7, -1.3}, {"x", "y"}), value, 1e-10 * (1 + std::abs(value)))
        << text;
  }
}

TEST(Expression, PointsAtAMistake) {
  const auto of = [](const std::string& text, const std::vector<std::string>& names = {}) {
    return [=] { value_of(text, {1}, names); };
  };
  EXPECT_THAT(of("-lgo(x)"), refuses("- >>>lgo(x)"));
  EXPECT_THAT(of("2x"), refuses("operator, such as *, at character 2"));
  EXPECT_THAT(of("(x + 1"), refuses("expected ')' at character 7"));
  EXPECT_THAT(of("x + * 2"), refuses("character 5"));
  EXPECT_THAT(of("x - mu", {"x"}), refuses("'mu' is none of the variables x"));
  EXPECT_THAT(of(""), refuses("character 1"));
  EXPECT_THAT(of("3"), refuses("no variable"));
  EXPECT_THAT(of(std::string(100000, '(')), refuses("nesting"));
  std::string many = "x";
  std::string doubling = "x";
  for (int i = 0; i < 32; ++i) {
    many.append("+x").append(std::to_string(i));
    doubling.insert(0, "if(").append(",1,2)");
  }
  EXPECT_THAT(of(many), refuses("32 variables"));
  EXPECT_THAT(of(doubling), refuses("operations"));
}

}  // namespace
}  // namespace heatbath::test
