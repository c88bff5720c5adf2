// cuRAND's generator is what runs on a GPU. Its header also compiles for the host.

#include <gtest/gtest.h>
#include <vector_types.h>

#define QUALIFIERS static inline
#include <curand_philox4x32_x.h>

#include "kernels/lanes/philox.hpp"

namespace heatbath::test {
namespace {

TEST(Philox, EqualsCurand) {
  scalar::RandomWords counter{};
  std::uint64_t key = 0;
  for (int i = 0; i < 10000; ++i) {
    const uint4 expected = curand_Philox4x32_10(
        {counter[0], counter[1], counter[2], counter[3]},
        {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)});
    counter = scalar::philox(counter, key);
    ASSERT_EQ(counter, (scalar::RandomWords{expected.x, expected.y, expected.z, expected.w}));
    key = key << 32 | (counter[0] ^ counter[3]);
  }
}

}  // namespace
}  // namespace heatbath::test
