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

  void forward(std::span<Complex> points) const;

  /// Undoes forward(), but for a factor of the size.
  void backward(std::span<Complex> points) const;

 private:
  std::vector<Complex> roots_;  ///< exp(i pi x), where x is the index's bits after a binary point.
};

}  // namespace heatbath
