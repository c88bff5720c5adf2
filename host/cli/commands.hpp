#pragma once

// Each command is one file, which adds it to the program.

#include "cli/command.hpp"
#include "heatbath/process_group.hpp"

namespace heatbath::cli {

void add_denoise(Command& program);
void add_fit(Command& program);
void add_infer(Command& program, ProcessGroup* processes);
void add_inspect(Command& program);
void add_ising(Command& program, ProcessGroup* processes);
void add_mh(Command& program, ProcessGroup* processes);
void add_potts(Command& program, ProcessGroup* processes);
void add_train(Command& program);

}  // namespace heatbath::cli
