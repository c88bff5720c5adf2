// Prints the instruction set that the library chooses here, then a digest of each case on it.

#include <iostream>

#include "tests/backends/cases/cases.hpp"

int main() {
  heatbath::RunOptions options;
  options.device = heatbath::Device::cpu;
  options.threads = 1;
  const heatbath::BackendChoice choice = heatbath::backend_choice(options);
  std::cout << choice({})->hardware() << '\n' << std::hex;
  for (const heatbath::cases::Case& one : heatbath::cases::all()) {
    std::cout << one.name << ' ' << one.run(choice).digest() << '\n';
  }
}
