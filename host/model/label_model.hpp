#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "heatbath/potts.hpp"
#include "host/model/lattice_layout.hpp"
#include "host/model/site_values.hpp"
#include "kernels/jobs/potts.hpp"

namespace heatbath {

/// A user's lattice of labels, checked.
class LabelModel {
 public:
  /// Throws InputError for a bad model. It refers to the options' arrays.
  explicit LabelModel(const PottsOptions& options);

  [[nodiscard]] const std::vector<std::int64_t>& lengths() const { return lengths_; }
  [[nodiscard]] const LatticeShape& shape() const { return shape_; }
  [[nodiscard]] int labels() const { return labels_; }
  [[nodiscard]] bool has_unary() const { return unary_.has_value(); }
  [[nodiscard]] PairCost::Form form() const { return form_; }

  [[nodiscard]] double unary(const Point& at, int label) const {
    return unary_ ? (*unary_)(at, label) : 0;
  }
  [[nodiscard]] double pair(int a, int b) const { return table_[a * labels_ + b]; }
  [[nodiscard]] double least_pair() const { return least_pair_; }
  [[nodiscard]] double pair_range() const { return pair_range_; }

  /// Of a labelling in row-major order.
  [[nodiscard]] double cost(std::span<const std::uint8_t> labelling, double beta) const;

  /// Lays the unary costs out as DrawByCost takes them. Throws InputError for a NaN or a site with
  /// no label allowed.
  void lay_out(const LatticeLayout& layout, std::span<float> blocks) const;

 private:
  void tabulate(const Pairwise& pairwise);

  /// A site's costs, less the least, go to its row of each label.
  void lay_out_site(const Point& at, float* first) const;

  std::vector<std::int64_t> lengths_;
  LatticeShape shape_;
  int labels_;
  int threads_;
  std::optional<SiteValues> unary_;
  PairCost::Form form_ = PairCost::Form::potts;
  std::vector<double> table_;
  double least_pair_ = 0;
  double pair_range_ = 0;
};

}  // namespace heatbath
