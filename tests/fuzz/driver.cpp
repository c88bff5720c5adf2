// What libFuzzer calls. Usage: fuzzer --TARGET CORPUS_FOLDER [libFuzzer's options]
// A file in place of the folder is read once.

#include <filesystem>
#include <fstream>

#include "heatbath/error.hpp"
#include "targets.hpp"

namespace {

heatbath::fuzz::Target target;

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::vector<std::string_view> arguments(*words, *words + *count);
  const std::string_view name = arguments.at(1).substr(2);
  target =
      name == "checkpoints" ? heatbath::fuzz::kCheckpoints : heatbath::fuzz::kFileTargets.at(name);
  const std::filesystem::path corpus = arguments.at(2);
  if (!is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : target.seeds()) {
    target.read(seed);  // A seed that is refused would leave most of the code unreached.
    std::ofstream(corpus / ("seed-" + std::to_string(number++))) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  target.read(text_of(data, size));
  return 0;
} catch (const heatbath::Error&) {
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  if (target.mutate != nullptr) {
    if (std::string input(text_of(data, size)); target.mutate(input, seed)) {
      return input.copy(reinterpret_cast<char*>(data), room);
    }
  }
  return LLVMFuzzerMutate(data, size, room);
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
