#pragma once

// What a model must satisfy, whether it comes from a file or from a program. Each throws
// InputError.

namespace heatbath {

void check_variable(int variable, int variables);
void check_table_entry(double entry);

}  // namespace heatbath
