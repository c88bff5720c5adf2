#pragma once

// Each command is one file, which adds it to the program.

#include "cli/command.hpp"

namespace heatbath::cli {

void add_denoise(Command& program);
void add_fit(Command& program);
void add_infer(Command& program);
void add_inspect(Command& program);
void add_ising(Command& program);
void add_mh(Command& program);
void add_potts(Command& program);
void add_train(Command& program);

}  // namespace heatbath::cli
