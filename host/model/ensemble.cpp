#include "host/model/ensemble.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "heatbath/error.hpp"
#include "host/sampler/one_process.hpp"
#include "kernels/jobs/lattice.hpp"

namespace heatbath {

Ensemble::Ensemble(LatticeShape lattice, int sites_a_word, std::vector<double> rising_betas,
                   int chains_a_beta)
    : shape(std::move(lattice)),
      slots(sites_a_word),
      betas(std::move(rising_betas)),
      chains(chains_a_beta),
      fold(LatticeFold::best(shape, slots, chains)),
      processes_(&one_process()) {
  // Blocks and tiles are numbered in 31 bits, which is enough for 128 GiB of lattices.
  if (groups() * fold.blocks(shape) >= 0x1p31) {
    throw InputError(
        "these lattices need more than 128 GiB of memory, which is the limit; use a smaller shape, "
        "or fewer chains or betas");
  }
}

void Ensemble::share_among(ProcessGroup& processes, Cuts allowed) {
  // A smaller slab is swept in about the time that its messages take.
  constexpr std::int64_t kWordsWorthASlab = 1 << 14;
  const int ranks = processes.place().size;
  const std::int64_t most_slabs = allowed.into_slabs ? fold.outermost().layers : 1;
  const std::int64_t most_shares = allowed.between_groups ? groups() : 1;
  if (const std::int64_t most = std::max(most_slabs, most_shares); ranks > most) {
    throw InputError("these lattices cannot be shared among " + std::to_string(ranks) +
                     " ranks (the most is " + std::to_string(most) +
                     "); use a larger shape, or more chains or betas");
  }
  const bool is_large = fold.group_words() >= kWordsWorthASlab * ranks;
  processes_ = &processes;
  slabs_ = ranks > most_shares || (is_large && ranks <= most_slabs) ? ranks : 1;
}

LatticeShare Ensemble::share_of(int rank) const {
  return {IndexRange::part_of(groups(), rank / slabs_, processes_->place().size / slabs_),
          Slab(fold, rank % slabs_, slabs_)};
}

double Ensemble::bytes() const {
  // The strips are kept on the host too. A row has a few short ones beside its full ones.
  const double rows = static_cast<double>(fold.outermost().layers) *
                      static_cast<double>(fold.axes[fold.order[1]].layers);
  const double strips = 6 * rows + fold.blocks(shape) * kMaxLanes / Strip::kMaxWords;
  const LatticeShare own = share();
  return 4 * static_cast<double>(own.groups.size() * own.slab.kept_words()) +
         3 * sizeof(Strip) * strips / slabs_;
}

}  // namespace heatbath
