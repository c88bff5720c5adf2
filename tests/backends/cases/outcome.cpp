#include "tests/backends/cases/outcome.hpp"

#include <algorithm>
#include <boost/crc.hpp>

namespace heatbath::cases {

std::optional<std::string> Outcome::difference_from(const Outcome& other) const {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    const std::vector<std::byte>& theirs = other.parts_.at(i).bytes;
    if (part.bytes == theirs) continue;
    const auto byte = std::ranges::mismatch(part.bytes, theirs).in1 - part.bytes.begin();
    return part.name + "[" + std::to_string(byte / part.number_size) + "] differs";
  }
  return std::nullopt;
}

std::uint32_t Outcome::digest() const {
  boost::crc_32_type crc;
  for (const Part& part : parts_) crc.process_bytes(part.bytes.data(), part.bytes.size());
  return crc.checksum();
}

}  // namespace heatbath::cases
