#include "host/checkpoint/pieces.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "heatbath/error.hpp"
#include "host/checkpoint/crc32.hpp"

namespace heatbath {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(PieceHeader) == 96);

/// The line ends show a transfer that took the file for text.
constexpr std::string_view kSignature = "heatbath checkpoint\r\n\x1a\n";
constexpr std::string_view kLastName = "end";
constexpr char kVersion = 1;
static_assert(kPreambleBytes == kSignature.size() + sizeof kVersion);

template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

std::string_view text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::uint32_t crc_of(PieceHeader header) {
  return crc32_of(bytes_of(header).first(offsetof(PieceHeader, own_crc)));
}

PieceWriter::PieceWriter(const std::string& path) : file_(path) {
  file_.write(std::string(kSignature) + kVersion);
}

void PieceWriter::transfer(const Part& part, std::span<std::byte> values) {
  PieceHeader header{.type = part.type,
                     .total = part.total,
                     .first = part.first,
                     .count = values.size() / part.type.bytes,
                     .values_crc = crc32_of(values)};
  part.name.copy(header.name.data(), header.name.size());
  header.own_crc = crc_of(header);
  file_.write(text_of(bytes_of(header)));
  file_.write(text_of(values));
  ++pieces_;
}

void PieceWriter::refuse(const std::string& reason) const {
  throw Error("cannot save a checkpoint: " + reason);
}

void PieceWriter::finish() {
  transfer({std::string(kLastName), ValueType::of<char>(), pieces_, 0}, {});
  file_.sync();
  file_.commit();
}

PieceReader::PieceReader(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb")) {
  if (!file_) refuse(last_error());
  read_preamble();
  read_headers();
  check_coverage();
}

void PieceReader::read_preamble() {
  std::array<char, kPreambleBytes> preamble{};
  if (std::fread(preamble.data(), preamble.size(), 1, file_.get()) != 1 ||
      std::string_view(preamble.data(), kSignature.size()) != kSignature) {
    refuse("it is not a checkpoint");
  }
  if (preamble.back() != kVersion) {
    refuse("its format is version " + std::to_string(static_cast<std::uint8_t>(preamble.back())) +
           ", which this heatbath cannot read");
  }
}

void PieceReader::read_headers() {
  for (std::uint64_t offset = kPreambleBytes, pieces = 0;; ++pieces) {
    PieceHeader header{};
    read(offset, bytes_of(header));
    if (header.own_crc != crc_of(header) || header.type.bytes == 0 ||
        header.count > kMostPieceBytes / header.type.bytes) {
      refuse("it is damaged at byte " + std::to_string(offset));
    }
    offset += sizeof header;
    const std::string name(header.name.begin(), std::ranges::find(header.name, '\0'));
    if (name == kLastName) {
      if (header.total != pieces || std::fgetc(file_.get()) != EOF) refuse("its end is damaged");
      return;
    }
    arrays_[name].push_back({header, offset});
    offset += header.count * header.type.bytes;
  }
}

void PieceReader::check_coverage() {
  for (auto& [name, pieces] : arrays_) {
    std::ranges::sort(pieces, {}, [](const Piece& piece) {
      return std::pair(piece.header.first, piece.header.count);
    });
    const PieceHeader& first = pieces.front().header;
    std::uint64_t covered = 0;
    bool fit = true;
    for (const auto& [header, offset] : pieces) {
      fit &= header.first == covered && header.type == first.type && header.total == first.total;
      covered += header.count;
    }
    if (!fit || covered != first.total) refuse("it is damaged: '" + name + "' is not whole");
  }
}

std::size_t PieceReader::size(const std::string& name, std::size_t /*own*/) {
  return pieces_of(name).front().header.total;
}

void PieceReader::transfer(const Part& part, std::span<std::byte> values) {
  const std::vector<Piece>& pieces = pieces_of(part.name);
  if (pieces.front().header.type != part.type || pieces.front().header.total != part.total) {
    refuse("its '" + part.name + "' has the wrong size for this run");
  }
  auto piece = std::ranges::partition_point(pieces, [&](const Piece& before) {
    return before.header.first + before.header.count <= part.first;
  });
  std::vector<std::byte> whole;
  for (std::uint64_t next = part.first; !values.empty(); ++piece) {
    const PieceHeader& header = piece->header;
    whole.resize(header.count * part.type.bytes);
    read(piece->offset, whole);
    if (crc32_of(whole) != header.values_crc) {
      refuse("it is damaged: '" + part.name + "' fails its checksum");
    }
    const auto rest = std::span(whole).subspan((next - header.first) * part.type.bytes);
    const std::size_t taken = std::min(rest.size(), values.size());
    std::ranges::copy(rest.first(taken), values.begin());
    values = values.subspan(taken);
    next = header.first + header.count;
  }
}

void PieceReader::refuse(const std::string& reason) const {
  throw InputError("cannot resume from '" + path_ + "': " + reason);
}

bool PieceReader::has_names_from(const std::string& prefix) const {
  const auto array = arrays_.lower_bound(prefix);
  return array != arrays_.end() && array->first.starts_with(prefix);
}

void PieceReader::read(std::uint64_t offset, std::span<std::byte> to) {
  if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
      std::fread(to.data(), 1, to.size(), file_.get()) != to.size()) {
    refuse(std::feof(file_.get()) != 0 ? "it is damaged: its end is missing" : last_error());
  }
}

const std::vector<PieceReader::Piece>& PieceReader::pieces_of(const std::string& name) const {
  const auto array = arrays_.find(name);
  if (array == arrays_.end()) refuse("it is of another run: it has no '" + name + "'");
  return array->second;
}

}  // namespace heatbath
