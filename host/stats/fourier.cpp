#include "host/stats/fourier.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace heatbath {
namespace {

Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }

Complex operator*(Complex a, Complex b) {
  return {a.re * b.re + a.im * -b.im, a.im * b.re + a.re * b.im};
}

/// Applies a butterfly to the points `half` apart in each block of twice that, with its root.
template <class Butterfly>
void pass(std::span<Complex> points, std::size_t half, const Complex* roots, Butterfly butterfly) {
  for (std::size_t block = 0; block < points.size(); block += 2 * half) {
    const Complex root = *roots++;
    for (std::size_t i = block; i < block + half; ++i) butterfly(points[i], points[i + half], root);
  }
}

void transpose(std::span<Complex> points, std::size_t side) {
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t i = 0; i < row; ++i) std::swap(points[row * side + i], points[i * side + row]);
  }
}

}  // namespace

Fourier::Fourier(std::size_t size) : roots_(size / 2, {1, 0}) {
  for (std::size_t known = 1; known < roots_.size(); known *= 2) {
    const double angle = std::numbers::pi / static_cast<double>(2 * known);
    const Complex turn{std::cos(angle), std::sin(angle)};
    for (std::size_t i = 0; i < known; ++i) roots_[known + i] = roots_[i] * turn;
  }
}

void Fourier::forward(std::span<Complex> points, std::size_t columns) const {
  for (std::size_t half = points.size() / 2; half >= columns; half /= 2) {
    pass(points, half, roots_.data(), [](Complex& low, Complex& high, Complex root) {
      const Complex turned = high * root;
      high = low - turned;
      low = low + turned;
    });
  }
}

void Fourier::backward(std::span<Complex> points, std::size_t columns) const {
  for (std::size_t half = columns; half < points.size(); half *= 2) {
    pass(points, half, roots_.data(), [](Complex& low, Complex& high, Complex root) {
      const Complex difference = low - high;
      low = low + high;
      high = difference * Complex{root.re, -root.im};
    });
  }
}

void Fourier::forward_square(std::span<Complex> points) const {
  const std::size_t side = 2 * roots_.size();
  forward(points, side);
  transpose(points, side);
  forward(points, side);
}

void Fourier::backward_square(std::span<Complex> points) const {
  const std::size_t side = 2 * roots_.size();
  backward(points, side);
  transpose(points, side);
  backward(points, side);
}

}  // namespace heatbath
