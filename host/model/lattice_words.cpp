#include "host/model/lattice_words.hpp"

#include <algorithm>

#include "host/checkpoint/archive.hpp"
#include "host/model/ensemble.hpp"

namespace heatbath {

LatticeWords::LatticeWords(Backend& backend, const Ensemble& ensemble)
    : backend_(backend),
      ensemble_(ensemble),
      processes_(ensemble.processes()),
      share_(ensemble.share()),
      words_(backend, share_.slab.kept_words() * share_.groups.size() + kMaxLanes),
      goes_by_host_(!backend.is_gpu() || !processes_.takes_gpu_memory()) {
  const Slab& slab = share_.slab;
  const auto add = [&](std::vector<Message>& messages, int rank, std::int64_t layer) {
    for (std::int64_t group = 0; group < share_.groups.size(); ++group) {
      messages.push_back({rank,
                          group * slab.kept_words() + slab.place_of(layer * slab.layer_words()),
                          std::vector<std::uint32_t>(goes_by_host_ ? slab.layer_words() : 0)});
    }
  };
  for (int rank = 0; rank < processes_.place().size; ++rank) {
    const Slab other = ensemble.share_of(rank).slab;
    for (const std::int64_t layer : other.halo()) {
      if (slab.layers().has(layer)) add(edges_, rank, layer);
    }
    for (const std::int64_t layer : slab.halo()) {
      if (other.layers().has(layer)) add(halos_, rank, layer);
    }
  }
}

void LatticeWords::trade_halos(const std::function<void()>& meanwhile) {
  if (halos_.empty()) return meanwhile();
  backend_.wait();
  for (Message& halo : halos_) processes_.receive(halo.rank, bytes_of(halo));
  for (Message& edge : edges_) {
    if (goes_by_host_) words_.read_into(edge.on_host, edge.place);
    processes_.send(edge.rank, bytes_of(edge));
  }
  meanwhile();
  processes_.wait();
  if (!goes_by_host_) return;
  for (const Message& halo : halos_) words_.write(halo.on_host, halo.place);
}

std::vector<std::uint32_t> LatticeWords::own(int group) const {
  if (!share_.groups.has(group)) return {};
  return words_.read((group - share_.groups.first) * share_.slab.kept_words(),
                     share_.slab.words().size());
}

void LatticeWords::describe(const Archive& archive, int labels) {
  const auto transfer = [&](std::int64_t first, std::span<std::uint32_t> words) {
    archive.piece("words", ensemble_.groups() * ensemble_.fold.group_words(), first, words);
  };
  if (!archive.is_loading()) return collect(transfer);
  std::vector<std::uint32_t> words;
  for (const Piece& piece : pieces_of(processes_.place().rank)) {
    words.resize(piece.size);
    transfer(piece.first, words);
    if (ensemble_.slots == kLabelsAWord) {  // Labels index tables.
      archive.expect(
          std::to_integer<int>(std::ranges::max(std::as_bytes(std::span(words)))) < labels,
          "words");
    }
    words_.write(words, piece.place);
  }
  trade_halos([] {});
}

std::vector<LatticeWords::Piece> LatticeWords::pieces_of(int rank) const {
  constexpr std::int64_t kMostWords = ArrayStore::kMostPieceBytes / sizeof(std::uint32_t);
  const auto [own, slab] = ensemble_.share_of(rank);
  // Whole groups follow one another with no gap.
  const std::int64_t together = slab.halo().empty() ? own.size() : 1;
  const std::int64_t size = together * slab.words().size();
  std::vector<Piece> pieces;
  for (std::int64_t group = own.first; group < own.end; group += together) {
    for (std::int64_t done = 0; done < size; done += kMostWords) {
      pieces.push_back({group * ensemble_.fold.group_words() + slab.words().first + done,
                        (group - own.first) * slab.kept_words() + done,
                        std::min(kMostWords, size - done)});
    }
  }
  return pieces;
}

void LatticeWords::collect(const Visit& visit) const {
  const auto [self, ranks] = processes_.place();
  const IndexRange owners = self == 0 ? IndexRange{0, ranks} : IndexRange{self, self + 1};
  std::vector<std::uint32_t> words;
  for (int rank = static_cast<int>(owners.first); rank < owners.end; ++rank) {
    for (const Piece& piece : pieces_of(rank)) {
      words.resize(piece.size);
      const auto bytes = std::as_writable_bytes(std::span(words));
      if (rank == self) words_.read_into(words, piece.place);
      if (rank != self) processes_.receive(rank, bytes);
      if (self != 0) processes_.send(0, bytes);
      processes_.wait();
      if (self == 0) visit(piece.first, words);
    }
  }
}

std::span<std::byte> LatticeWords::bytes_of(Message& message) const {
  std::uint32_t* first = goes_by_host_ ? message.on_host.data() : data() + message.place;
  return std::as_writable_bytes(std::span(first, share_.slab.layer_words()));
}

}  // namespace heatbath
