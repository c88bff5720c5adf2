#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own mutations
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace heatbath::fuzz {

struct Target {
  /// Inputs that read() accepts.
  std::vector<std::string> (*seeds)();

  /// Any exception but an Error is a finding.
  void (*read)(std::string_view input);

  /// May change an input in a way that suits its format. Returns whether it did.
  bool (*mutate)(std::string& input, unsigned seed) = nullptr;
};

extern const std::map<std::string_view, Target> kFileTargets;
extern const Target kCheckpoints;

}  // namespace heatbath::fuzz
