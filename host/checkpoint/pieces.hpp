#pragma once

// The file of a checkpoint: named arrays, in pieces that are checked apart. See
// docs/checkpoints.md.

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/checkpoint/archive.hpp"
#include "host/checkpoint/staged_file.hpp"

namespace heatbath {

/// A signature and a version, before the first piece.
inline constexpr std::size_t kPreambleBytes = 24;

/// What comes before the values of a piece.
struct PieceHeader {
  std::array<char, 60> name;
  ValueType type;
  std::uint64_t total;  ///< The values in the whole array.
  std::uint64_t first;
  std::uint64_t count;
  std::uint32_t values_crc;
  std::uint32_t own_crc;  ///< Of the bytes before it.
};

/// What `own_crc` must be.
std::uint32_t crc_of(PieceHeader header);

/// Writes a new file, which replaces the old one only in finish().
class PieceWriter final : public ArrayStore {
 public:
  explicit PieceWriter(const std::string& path);

  [[nodiscard]] bool is_loading() const override { return false; }
  std::size_t size(const std::string& /*name*/, std::size_t own) override { return own; }
  void transfer(const Part& part, std::span<std::byte> values) override;
  [[noreturn]] void refuse(const std::string& reason) const override;

  void finish();

 private:
  StagedFile file_;
  std::uint64_t pieces_ = 0;
};

/// Every member throws InputError for a file that is damaged, or is no checkpoint.
class PieceReader final : public ArrayStore {
 public:
  /// Checks all but the values, which are checked as they are read.
  explicit PieceReader(std::string path);

  [[nodiscard]] bool is_loading() const override { return true; }
  std::size_t size(const std::string& name, std::size_t own) override;
  void transfer(const Part& part, std::span<std::byte> values) override;
  [[noreturn]] void refuse(const std::string& reason) const override;

  [[nodiscard]] bool has_names_from(const std::string& prefix) const;

 private:
  struct Piece {
    PieceHeader header;
    std::uint64_t offset;  ///< Of its values in the file.
  };

  void read_preamble();
  void read_headers();
  void check_coverage();
  void read(std::uint64_t offset, std::span<std::byte> to);
  [[nodiscard]] const std::vector<Piece>& pieces_of(const std::string& name) const;

  std::string path_;
  File file_;
  std::map<std::string, std::vector<Piece>> arrays_;  ///< The pieces are in the values' order.
};

}  // namespace heatbath
