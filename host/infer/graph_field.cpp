#include "host/infer/graph_field.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/checkpoint/archive.hpp"
#include "host/sampler/swap_rates.hpp"

namespace heatbath {

std::vector<int> Snapshot::states(int chain) const {
  const Seat seat = seat_of(chain);
  std::vector<int> states(shape_.variables);
  for (std::size_t v = 0; v < states.size(); ++v) states[v] = at(seat, v);
  return states;
}

void Snapshot::states_of(int variable, std::span<int> states) const {
  for (int first = 0; first < std::ssize(states); first += kMaxLanes) {
    const auto [word, mask, shift] = seat_of(first);
    for (int lane = 0; lane < kMaxLanes; ++lane)
      states[first + lane] = at({word + lane, mask, shift}, variable);
  }
}

void Snapshot::set_states(int chain, std::span<const int> states) {
  const Seat seat = seat_of(chain);
  for (std::size_t v = 0; v < states.size(); ++v) {
    std::uint32_t& word = words_[seat.word + v * kMaxLanes];
    word = (word & ~seat.mask) | static_cast<std::uint32_t>(states[v]) << seat.shift;
  }
}

void Snapshot::describe(const Archive& archive) { archive.values("words", std::span(words_)); }

Snapshot::Seat Snapshot::seat_of(int chain) const {
  const std::size_t group = chain / kMaxLanes / shape_.depth;
  const std::uint32_t mask = shape_.depth == 1 ? ~0U : shape_.one(chain / kMaxLanes % shape_.depth);
  return {group * shape_.rows() * kMaxLanes + chain % kMaxLanes, mask, std::countr_zero(mask)};
}

GraphField::GraphField(Backend& backend, const SweepDesign& design, int chains,
                       ProcessGroup& processes)
    : backend_(backend),
      design_(design),
      chains_(chains),
      share_(processes, chains, design.depth(chains) * kMaxLanes),
      rule_((design.is_quadratic ? make_quadratic_rule : make_table_rule)(backend, design)),
      scale_(rule_->set_weights(design.problem.logs)),
      penalty_(design.ties.penalty),
      replicas_{.variables = design.problem.variables(),
                .depth = design.depth(chains),
                .groups_a_beta = static_cast<int>(share_.groups().size()),
                .groups_before = static_cast<int>(share_.groups().first),
                .groups_elsewhere = share_.groups_elsewhere()} {
  set_betas({1});
}

void GraphField::set_betas(std::vector<double> betas) {
  std::vector<std::uint32_t> words;
  for (std::size_t rung = 0; ladder_ && rung < betas.size(); ++rung) {
    const auto distance = [&](double old) { return std::abs(std::log(old / betas[rung])); };
    const auto nearest = std::ranges::min_element(betas_, {}, distance) - betas_.begin();
    const auto states = ladder_->words.read(nearest * words_a_beta(), words_a_beta());
    words.insert(words.end(), states.begin(), states.end());
  }
  betas_ = std::move(betas);
  const std::size_t count = betas_.size() * replicas_.groups_a_beta * replicas_.depth * kMaxLanes;
  ladder_.reset();
  ladder_ = std::make_unique<Ladder>(Ladder{{backend_, betas_.size() * words_a_beta()},
                                            {backend_, betas_},
                                            {backend_, count},
                                            {backend_, count},
                                            {backend_, count}});
  ladder_->words.write(words);
  replicas_.words = ladder_->words.data();
  replicas_.groups = static_cast<int>(betas_.size()) * replicas_.groups_a_beta;
}

bool GraphField::stiffen() {
  if (penalty_ == 0 || penalty_ > 100 * design_.ties.penalty) return false;
  const Snapshot now = snapshot();
  int allowed = 0;
  for (int chain = 0; chain < chains_; ++chain) allowed += now.is_allowed(chain) ? 1 : 0;
  if (3 * allowed >= chains_) return false;
  penalty_ *= 1.5;
  return true;
}

void GraphField::sweep(const Clock& clock, double coldness) {
  rule_->sweep(replicas_, {ladder_->betas.data(), coldness * scale_.unit, clock},
               static_cast<float>(penalty_ / scale_.unit));
  updates_ += static_cast<double>(betas_.size()) * chains_ * design_.free_variables;
}

void GraphField::weigh(double weight) {
  backend_.launch(ObserveReplicas{replicas_, rule_->weigh(replicas_), scale_.unit, penalty_,
                                  ladder_->energies.data(), ladder_->sums.data(), weight},
                  {});
}

void GraphField::temper(const Clock& clock, double weight, double coldness) {
  sweep(clock, coldness);
  if (betas_.size() > 1 || design_.ties.has_zeros) weigh(weight);
  if (betas_.size() > 1) swap(clock);
}

void GraphField::swap(const Clock& clock) {
  backend_.launch(SwapReplicas{.words = replicas_.words,
                               .group_words = std::int64_t{replicas_.rows()} * kMaxLanes,
                               .width = kMaxLanes,
                               .depth = replicas_.depth,
                               .groups = replicas_.groups,
                               .groups_a_beta = replicas_.groups_a_beta,
                               .groups_before = replicas_.groups_before,
                               .groups_elsewhere = replicas_.groups_elsewhere,
                               .first_pair = ladder_->offers++ % 2,
                               .betas = ladder_->betas.data(),
                               .energies = ladder_->energies.data(),
                               .swaps = ladder_->swaps.data(),
                               .clock = clock},
                  {});
}

std::vector<double> GraphField::take_sums() {
  std::vector<double> sums = ladder_->sums.read();
  ladder_->sums.write(std::vector<double>(sums.size()));
  return share_.whole(std::move(sums), betas_.size());
}

std::vector<double> GraphField::swap_rates() const {
  return rates_of_swaps(whole(ladder_->swaps), static_cast<int>(betas_.size()), chains_,
                        ladder_->offers);
}

void GraphField::restore(const Snapshot& coldest) {
  const std::span all(coldest.words());
  const auto rest = all.subspan(std::min(replicas_.groups_before * words_a_group(), all.size()));
  ladder_->words.write(rest.first(std::min(words_a_beta(), rest.size())),
                       (betas_.size() - 1) * words_a_beta());
}

void GraphField::describe(const Archive& archive, bool has_ladder) {
  std::vector<double> betas = betas_;
  archive.list("betas", betas);
  archive.expect(betas.size() == 1 || (has_ladder && !betas.empty()), "betas");
  archive.expect_size("words", betas.size() * words_a_group() *
                                   (replicas_.groups_a_beta + replicas_.groups_elsewhere));
  if (archive.is_loading()) set_betas(std::move(betas));
  share_.describe(archive, "words", ladder_->words, betas_.size());
  if (archive.is_loading()) check_words(archive, ladder_->words.read());
  share_.describe(archive, "energies", ladder_->energies, betas_.size());
  share_.describe(archive, "sums", ladder_->sums, betas_.size());
  share_.describe(archive, "swaps", ladder_->swaps, betas_.size());
  archive.count("swap rounds", ladder_->offers);
  archive.value("penalty", penalty_);
  archive.value("updates", updates_);
  rule_->describe(archive, replicas_, share_);
}

void GraphField::check_words(const Archive& archive, std::span<const std::uint32_t> words) const {
  bool are_states = true;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto row = static_cast<int>(i / kMaxLanes % replicas_.rows());
    const std::uint32_t last =
        row < replicas_.variables ? design_.problem.cardinalities[row] - 1 : 1;
    are_states &=
        replicas_.depth == 1 ? words[i] <= last : (words[i] & ~(last * replicas_.ones())) == 0;
  }
  archive.expect(are_states, "words");
}

Snapshot GraphField::snapshot(std::optional<int> groups) const {
  std::vector<std::uint32_t> words =
      share_.whole(ladder_->words.read((betas_.size() - 1) * words_a_beta(), words_a_beta()), 1);
  if (groups) words.resize(*groups * words_a_group());
  return {replicas_, std::move(words)};
}

}  // namespace heatbath
