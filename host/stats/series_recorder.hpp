#pragma once

#include <cstdint>
#include <vector>

#include "host/stats/series.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

class Archive;

/// Sums draws on a back end, in memory that does not grow with them: each chain has a fixed number
/// of batches, which merge in pairs when they are full.
class SeriesRecorder {
 public:
  /// There are `sets` separate series, of which each has room for `chains`.
  SeriesRecorder(Backend& backend, int sets, int chains, int observables);

  /// What it and the series that it returns take.
  static double bytes(int sets, int chains, int observables);

  /// Where a kernel must add the next draw of every chain.
  SeriesSums next();

  [[nodiscard]] std::int64_t draws() const { return draws_; }

  /// Each set's series, of its first `chains_used`.
  [[nodiscard]] std::vector<Series> read(int chains_used) const;

  void describe(const Archive& archive);

 private:
  /// A line longer than it need be, or rows of 2^n chains would all want one set of the cache.
  [[nodiscard]] std::int64_t row_length() const { return std::int64_t{sets_} * chains_ + 8; }
  [[nodiscard]] std::int64_t rows_in_use() const {
    return (draws_ + batch_size_ - 1) / batch_size_ * observables_;
  }

  int sets_;
  int chains_;
  int observables_;
  std::int64_t draws_ = 0;
  std::int64_t batch_size_ = 1;
  Buffer<double> batches_;
  Buffer<double> products_;
};

}  // namespace heatbath
