#include "host/stats/series_recorder.hpp"

#include <limits>
#include <numeric>
#include <utility>

#include "host/checkpoint/archive.hpp"

namespace heatbath {
namespace {

/// Many chains tell the error between them, and need fewer batches each.
int batches_for(int chains) { return chains < 128 ? 128 : 32; }

int products_of(int observables) { return observables * (observables + 1) / 2; }

}  // namespace

SeriesRecorder::SeriesRecorder(Backend& backend, int sets, int chains, int observables)
    : sets_(sets),
      chains_(chains),
      observables_(observables),
      batches_(backend, row_length() * observables * batches_for(chains)),
      products_(backend, row_length() * products_of(observables)) {}

double SeriesRecorder::bytes(int sets, int chains, int observables) {
  return 3.0 * sizeof(double) * sets * chains *
         (observables * batches_for(chains) + products_of(observables));
}

SeriesSums SeriesRecorder::next() {
  const bool merges = draws_ == batches_for(chains_) * batch_size_;
  if (merges) batch_size_ *= 2;
  return {batches_.data(), products_.data(), row_length(), static_cast<int>(draws_++ / batch_size_),
          merges};
}

void SeriesRecorder::describe(const Archive& archive) {
  archive.count("batch size", batch_size_, 1, std::numeric_limits<int>::max());
  // Batches merge only when all are full.
  const std::int64_t room = batches_for(chains_) * batch_size_;
  archive.count("draws", draws_, batch_size_ == 1 ? 0 : room / 2, room);
  const auto place = [&](std::int64_t row, std::int64_t chain) {
    return row * row_length() + chain;
  };
  const std::int64_t chains = std::int64_t{sets_} * chains_;
  archive.table("batches", batches_, rows_in_use(), chains, place);
  archive.table("products", products_, products_of(observables_), chains, place);
}

std::vector<Series> SeriesRecorder::read(int chains_used) const {
  const std::int64_t rows = rows_in_use();
  const std::vector<double> batches = batches_.read(0, rows * row_length());
  const std::vector<double> products = products_.read();
  std::vector<Series> all;
  for (std::int64_t first = 0; first < std::int64_t{sets_} * chains_; first += chains_) {
    Series::Sums sums{chains_used, observables_, draws_, batch_size_, {}, {}};
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto own = batches.begin() + row * row_length() + first;
      sums.batches.insert(sums.batches.end(), own, own + chains_used);
    }
    for (int row = 0; row < products_of(observables_); ++row) {
      const auto own = products.begin() + row * row_length() + first;
      sums.products.push_back(std::accumulate(own, own + chains_used, 0.0));
    }
    all.emplace_back(std::move(sums));
  }
  return all;
}

}  // namespace heatbath
