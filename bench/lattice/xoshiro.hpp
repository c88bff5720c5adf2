#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace heatbath::bench {

/// A step of xoshiro128+ (Blackman and Vigna, 2018).
[[gnu::always_inline]] inline std::uint32_t xoshiro(std::uint32_t& s0, std::uint32_t& s1,
                                                    std::uint32_t& s2, std::uint32_t& s3) {
  const std::uint32_t random = s0 + s3;
  const std::uint32_t shifted = s1 << 9;
  s2 ^= s0;
  s3 ^= s1;
  s1 ^= s2;
  s0 ^= s3;
  s2 ^= shifted;
  s3 = std::rotl(s3, 11);
  return random;
}

class Xoshiro {
 public:
  /// In [0, 1).
  float uniform() {
    return 0x1p-24F * static_cast<float>(xoshiro(state_[0], state_[1], state_[2], state_[3]) >> 8);
  }

 private:
  std::array<std::uint32_t, 4> state_{0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344};
};

/// The same at every call.
inline std::vector<float> uniform_values(std::int64_t count, float least, float most) {
  std::vector<float> values(count);
  Xoshiro random;
  for (float& value : values) value = least + (most - least) * random.uniform();
  return values;
}

}  // namespace heatbath::bench
