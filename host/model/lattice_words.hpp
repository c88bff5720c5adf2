#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "heatbath/process_group.hpp"
#include "host/model/lattice_share.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

class Archive;
class Ensemble;

/// This process's share of an ensemble's words, and all of their traffic with the other processes.
/// Every process must make the same calls.
class LatticeWords {
 public:
  LatticeWords(Backend& backend, const Ensemble& ensemble);

  [[nodiscard]] std::uint32_t* data() const { return words_.data(); }

  /// Renews the halos from the edges as the launches so far leave them. The launches of `meanwhile`
  /// run while they travel, and must neither write an edge nor read a halo.
  void trade_halos(const std::function<void()>& meanwhile);

  /// The words of a group that are this process's own, from its slab's first.
  [[nodiscard]] std::vector<std::uint32_t> own(int group) const;

  /// As one process would hold them, however many there are.
  void describe(const Archive& archive, int labels);

 private:
  /// A layer of one group that goes to another process, or comes from it.
  struct Message {
    int rank;
    std::int64_t place;
    std::vector<std::uint32_t> on_host;  ///< Empty if it travels straight from GPU to GPU.
  };

  /// Words that are consecutive both among those of all groups and where their process keeps them.
  struct Piece {
    std::int64_t first;
    std::int64_t place;
    std::int64_t size;
  };

  using Visit = std::function<void(std::int64_t first, std::span<std::uint32_t> words)>;

  /// What a process owns, in pieces that a checkpoint can take.
  [[nodiscard]] std::vector<Piece> pieces_of(int rank) const;

  /// Shows the first process every piece, one at a time.
  void collect(const Visit& visit) const;

  [[nodiscard]] std::span<std::byte> bytes_of(Message& message) const;

  Backend& backend_;
  const Ensemble& ensemble_;
  ProcessGroup& processes_;
  LatticeShare share_;
  Buffer<std::uint32_t> words_;
  bool goes_by_host_;
  std::vector<Message> edges_;
  std::vector<Message> halos_;
};

}  // namespace heatbath
