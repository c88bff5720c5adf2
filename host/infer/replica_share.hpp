#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "host/checkpoint/archive.hpp"
#include "host/sampler/sharing.hpp"

namespace heatbath {

/// The groups of replicas that this process keeps. They are the same at every beta, so no swap
/// crosses to another process. Its arrays are [beta][group][value].
class ReplicaShare {
 public:
  /// Throws InputError if some process would have no chains.
  ReplicaShare(ProcessGroup& processes, int chains, int chains_a_group)
      : processes_(&processes),
        all_groups_(chains / chains_a_group),
        own_(own_bundles(processes, chains, chains_a_group)) {}

  [[nodiscard]] ProcessGroup& processes() const { return *processes_; }
  [[nodiscard]] const IndexRange& groups() const { return own_; }
  [[nodiscard]] int groups_elsewhere() const { return all_groups_ - static_cast<int>(own_.size()); }

  /// The array of all the groups, from each process's of its own.
  template <class T>
  [[nodiscard]] std::vector<T> whole(std::vector<T> own, std::size_t betas) const {
    if (!processes_->has_several()) return own;
    const std::size_t a_beta = own.size() / betas;
    const std::size_t a_group = a_beta / own_.size();
    std::vector<T> all(betas * all_groups_ * a_group);
    for (std::size_t beta = 0; beta < betas; ++beta) {
      std::copy_n(own.data() + beta * a_beta, a_beta,
                  all.data() + (beta * all_groups_ + own_.first) * a_group);
    }
    fill_from_others(*processes_, all);
    return all;
  }

  /// A buffer of the own groups, which the archive has as one process would.
  template <class T>
  void describe(const Archive& archive, const char* name, Buffer<T>& own, std::size_t betas) const {
    std::vector<T> all = whole(own.read(), betas);
    archive.values(name, std::span(all));
    const std::size_t a_group = all.size() / betas / all_groups_;
    const std::size_t a_beta = a_group * own_.size();
    for (std::size_t beta = 0; archive.is_loading() && beta < betas; ++beta) {
      own.write({all.data() + (beta * all_groups_ + own_.first) * a_group, a_beta}, beta * a_beta);
    }
  }

 private:
  ProcessGroup* processes_;
  int all_groups_;
  IndexRange own_;
};

}  // namespace heatbath
