#include "host/model/label_field.hpp"

#include <algorithm>
#include <cmath>

#include "host/model/on_host.hpp"

namespace heatbath {
namespace {

bool takes_weights(const LabelModel& model, double greatest_beta, LabelField::Use use) {
  return use == LabelField::Use::sampling && model.form() == PairCost::Form::potts &&
         model.labels() < kMaxLabels &&
         greatest_beta * model.shape().degree() <= DrawPotts::kStrongest;
}

std::vector<LabelBath> heat_baths(const Ensemble& ensemble) {
  std::vector<LabelBath> baths;
  const auto add = [&](double beta) {
    const auto power = [&](int n) {
      return static_cast<float>(std::exp(std::min(beta * n, DrawPotts::kStrongest)));
    };
    LabelBath& bath = baths.emplace_back();
    bath.beta = static_cast<float>(beta);
    for (int n = 0; n < 8; ++n) {
      bath.ones[n] = power(n);
      bath.eights[n] = power(8 * n);
    }
  };
  add(0);
  for (const double beta : ensemble.betas) add(beta);
  return baths;
}

int row_length(const LabelModel& model) {
  return ceil_div(model.labels(), PairCost::kRowStep) * PairCost::kRowStep;
}

/// Square, and less its least entry.
std::vector<float> padded_table(const LabelModel& model) {
  const int length = row_length(model);
  std::vector<float> table(static_cast<std::size_t>(length) * length);
  for (int a = 0; a < model.labels(); ++a) {
    for (int b = 0; b < model.labels(); ++b) {
      table[a * length + b] = static_cast<float>(model.pair(a, b) - model.least_pair());
    }
  }
  return table;
}

}  // namespace

EnergyScale energy_scale(const LabelModel& model) {
  const LatticeShape& shape = model.shape();
  const double most_a_word =
      std::max(model.pair_range(), 1e-20) * kLabelsAWord * shape.degree() / 2;
  const double unit = std::ldexp(double{LatticeCounts::kFineUnit}, std::ilogb(most_a_word) + 1);
  return {.sites = static_cast<double>(shape.sites()),
          .labels = model.labels(),
          .constant = model.least_pair() * static_cast<double>(shape.bonds()),
          .a_bond_unit = model.form() == PairCost::Form::potts ? 1 : unit,
          .a_label_one = 0};
}

double LabelField::bytes(const Ensemble& ensemble, const LabelModel& model) {
  // For a GPU the costs are laid out on the host, and then copied.
  return model.has_unary() ? 2 * ensemble.row_bytes() * model.labels() * kLabelsAWord : 0;
}

double LabelField::core_seconds(const LabelModel& model, double greatest_beta, Use use) {
  const double a_label = takes_weights(model, greatest_beta, use) ? 1e-11 : 4e-11;
  return a_label * row_length(model) * (6 + model.shape().degree());
}

LabelField::LabelField(Backend& backend, const Ensemble& ensemble, const LabelModel& model, Use use,
                       Start start, std::uint64_t seed)
    : LatticeField(backend, ensemble),
      has_weights_(takes_weights(model, ensemble.betas.back(), use)),
      baths_(backend, heat_baths(ensemble)),
      table_(backend, padded_table(model)),
      pair_{model.form(), static_cast<float>(model.pair_range()), table_.data(), row_length(model)},
      scale_(energy_scale(model)) {
  const std::int64_t costs = layout().blocks_size(model.labels() * kLabelsAWord);
  if (model.has_unary()) {
    unary_ = filled_buffer<float>(
        backend, costs, [&](std::span<float> blocks) { model.lay_out(layout(), blocks); });
  }
  if (start == Start::random || unary_)
    start_from_unary(start == Start::random ? 1 : kFrozen, seed);
  if (unary_ && has_weights_) backend.launch(WeighCosts{unary_->data(), costs}, {});
}

void LabelField::sweep(const Clock& clock) {
  if (!has_weights_) return sweep(clock, 1);
  for_each_colour(
      [&](const OnStrips& strips) { backend().launch(DrawPotts{job_on(strips, clock)}, {}); });
}

void LabelField::sweep(const Clock& clock, float coldness) {
  for_each_colour([&](const OnStrips& strips) {
    backend().launch(DrawByCost{job_on(strips, clock), pair_, coldness}, {});
  });
}

void LabelField::count(const LatticeCounts& counts) {
  backend().launch(
      CountPotts{
          {whole()}, scale_.labels, pair_, static_cast<float>(1 / scale_.a_bond_unit), counts},
      {});
}

LabelJob LabelField::job_on(const OnStrips& strips, const Clock& clock) const {
  return {{strips},          scale_.labels,   unary_ ? unary_->data() : nullptr,
          baths_.data() + 1, Stream::lattice, clock};
}

void LabelField::start_from_unary(float coldness, std::uint64_t seed) {
  for_each_colour([&](const OnStrips& strips) {
    LabelJob job = job_on(strips, {seed, 0});
    job.lattices.groups_a_beta = ensemble().groups();
    job.baths = baths_.data();
    job.stream = Stream::lattice_start;
    backend().launch(DrawByCost{job, pair_, coldness}, {});
  });
}

}  // namespace heatbath
