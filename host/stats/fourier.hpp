#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace heatbath {

/// Unlike std::complex, it multiplies without a check for infinities.
struct Complex {
  double re;
  double im;
};

/// The discrete Fourier transform of 2^n points, in place. Spectra are in bit-reversed order.
class Fourier {
 public:
  explicit Fourier(std::size_t size);

  /// The points may be rows of so many columns, each of which is then transformed.
  void forward(std::span<Complex> points, std::size_t columns = 1) const;

  /// Undoes forward(), but for a factor of the size.
  void backward(std::span<Complex> points, std::size_t columns = 1) const;

  /// The same along both axes of size x size points. The spectrum's rows are frequencies across.
  void forward_square(std::span<Complex> points) const;
  void backward_square(std::span<Complex> points) const;

 private:
  std::vector<Complex> roots_;  ///< exp(i pi x), where x is the index's bits after a binary point.
};

}  // namespace heatbath
