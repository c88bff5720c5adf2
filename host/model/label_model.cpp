#include "host/model/label_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "host/sampler/backend_choice.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

LatticeShape lattice_of(const PottsOptions& options, std::span<const std::int64_t> lengths) {
  const bool periodic =
      options.boundary.value_or(options.unary ? Boundary::open : Boundary::periodic) ==
      Boundary::periodic;
  const LatticeShape nearest(lengths, periodic);
  const int few = 2 * nearest.axes();
  const int many = std::array{2, 8, 26}[nearest.axes() - 1];
  const int neighbours = options.neighbours.value_or(few);
  if (neighbours != few && neighbours != many) {
    throw InputError(
        fmt::format("a lattice of shape {} has {} neighbours, not {}", fmt::join(lengths, "x"),
                    few == many ? "2" : fmt::format("{} or {}", few, many), neighbours));
  }
  return {lengths, periodic, neighbours != few};
}

std::vector<double> table_of(const ArrayView& array, int labels) {
  if (array.shape != std::vector<std::int64_t>{labels, labels}) {
    throw InputError(fmt::format("the pairwise table must be {0}x{0} for {0} labels, not '{1}'",
                                 labels, fmt::join(array.shape, "x")));
  }
  const SiteValues values("a pairwise table", array, 1);
  std::vector<double> table;
  for (int a = 0; a < labels; ++a) {
    for (int b = 0; b < labels; ++b) {
      table.push_back(values({a}, b));
      require_between(fmt::format("entry ({}, {}) of the pairwise table", a, b), table.back(),
                      -kLargestStrength, kLargestStrength);
      if (b >= a) continue;
      // Rounding may leave a computed table a little lopsided.
      const double mirror = table[b * labels + a];
      if (std::abs(table.back() - mirror) > 1e-6 * std::max(std::abs(mirror), 1e-6)) {
        throw InputError(
            fmt::format("the pairwise table must be symmetric, but entry ({0}, {1}) is {2} and "
                        "({1}, {0}) is {3}",
                        a, b, table.back(), mirror));
      }
      table.back() = mirror;
    }
  }
  return table;
}

}  // namespace

std::vector<std::int64_t> shape_of(const PottsOptions& options) {
  if (!options.unary) {
    if (options.shape.empty() || !options.states) {
      throw InputError("give a shape and a number of states, or unary costs");
    }
    return options.shape;
  }
  const std::vector<std::int64_t>& axes = options.unary->shape;
  const std::string shape = fmt::format("{}", fmt::join(axes, "x"));
  if (axes.size() < 2 || axes.size() > 4 || axes.back() < 2 || axes.back() > kMaxLabels) {
    throw InputError(fmt::format(
        "unary costs have 1 to 3 axes for the site and a last one for 2 to {} labels; not '{}'",
        kMaxLabels, shape));
  }
  std::vector<std::int64_t> lengths(axes.begin(), axes.end() - 1);
  if ((!options.shape.empty() && options.shape != lengths) ||
      options.states.value_or(axes.back()) != axes.back()) {
    throw InputError(fmt::format(
        "the unary costs are {}, label last, which is not the shape or the states given", shape));
  }
  return lengths;
}

LabelModel::LabelModel(const PottsOptions& options)
    : lengths_(shape_of(options)),
      shape_(lattice_of(options, lengths_)),
      labels_(options.unary ? static_cast<int>(options.unary->shape.back())
                            : in_range("states", *options.states, 2, kMaxLabels)),
      threads_(threads_for(options.run)) {
  if (options.unary) unary_.emplace("unary costs", *options.unary, shape_.axes());
  tabulate(options.pairwise);
  const auto [least, greatest] = std::ranges::minmax(table_);
  least_pair_ = least;
  pair_range_ = greatest - least;
}

void LabelModel::tabulate(const Pairwise& pairwise) {
  if (const auto* array = std::get_if<ArrayView>(&pairwise)) {
    form_ = PairCost::Form::table;
    table_ = table_of(*array, labels_);
    return;
  }
  double cap = 1;
  if (const auto* linear = std::get_if<LinearCost>(&pairwise)) {
    form_ = PairCost::Form::linear;
    cap = linear->cap;
  } else if (const auto* quadratic = std::get_if<QuadraticCost>(&pairwise)) {
    form_ = PairCost::Form::quadratic;
    cap = quadratic->cap;
  }
  require_between("the cap of the pairwise cost", cap, 0, std::numeric_limits<double>::infinity());
  for (int a = 0; a < labels_; ++a) {
    for (int b = 0; b < labels_; ++b) {
      const double apart = std::abs(a - b);
      table_.push_back(std::min(form_ == PairCost::Form::quadratic ? apart * apart : apart, cap));
    }
  }
}

double LabelModel::cost(std::span<const std::uint8_t> labelling, double beta) const {
  double unaries = 0;
  double pairs = 0;
  shape_.for_each_point([&](const Point& at) {
    const int label = labelling[shape_.index(at)];
    unaries += unary(at, label);
    for (const Point& step : std::span(shape_.steps()).first(shape_.degree() / 2)) {
      const auto other = shape_.neighbour(at, step);
      if (other) pairs += pair(label, labelling[shape_.index(*other)]);
    }
  });
  return unaries + beta * pairs;
}

void LabelModel::lay_out(const LatticeLayout& layout, std::span<float> blocks) const {
  layout.share_strips(threads_, [&](const IndexRange& strips) {
    layout.for_each_run(strips, [&](const SiteRun& run) {
      for (int i = 0; i < run.sites; ++i) {
        lay_out_site(run.point(i), &blocks[run.in_blocks(i, labels_ * kLabelsAWord, run.slot)]);
      }
    });
  });
  layout.copy_to_group(blocks);
}

void LabelModel::lay_out_site(const Point& at, float* first) const {
  constexpr double kForbidden = std::numeric_limits<double>::infinity();
  double least = kForbidden;
  unary_->at_site(at, labels_, [&](int label, double cost) {
    if (std::isnan(cost) || cost == -kForbidden) {
      throw InputError(fmt::format("the unary cost of label {} at site {} is {}", label,
                                   name_of(at, shape_.axes()), cost));
    }
    least = std::min(least, cost);
  });
  if (least == kForbidden) {
    throw InputError(fmt::format("every label is forbidden at site {}: all its costs are infinite",
                                 name_of(at, shape_.axes())));
  }
  unary_->at_site(at, labels_, [&](int label, double cost) {
    first[label * kLabelsAWord * kMaxLanes] = static_cast<float>(cost - least);
  });
}

}  // namespace heatbath
