#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace heatbath::cases {

/// What a run left behind, as named arrays of bytes.
class Outcome {
 public:
  template <class Number>
  void add(const std::string& name, const std::vector<Number>& numbers) {
    static_assert(std::is_arithmetic_v<Number>, "padding would be compared too");
    const auto bytes = std::as_bytes(std::span(numbers));
    parts_.push_back({name, sizeof(Number), {bytes.begin(), bytes.end()}});
  }

  /// Where this first differs from another outcome of the same case, or nothing if they are equal.
  [[nodiscard]] std::optional<std::string> difference_from(const Outcome& other) const;

  /// For comparing between processes and machines.
  [[nodiscard]] std::uint32_t digest() const;

 private:
  struct Part {
    std::string name;
    std::size_t number_size;
    std::vector<std::byte> bytes;
  };

  std::vector<Part> parts_;
};

}  // namespace heatbath::cases
