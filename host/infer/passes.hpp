#pragma once

#include <vector>

#include "host/infer/problem_graph.hpp"
#include "host/infer/ties.hpp"

namespace heatbath {

/// Variables that are drawn together, in the order in which they are summed out.
using Block = std::vector<Turn>;

/// Blocks that share no table: a colour class.
using Stage = std::vector<Block>;

/// Stages that draw every free variable once.
using Pass = std::vector<Stage>;

/// Adds a stage for each colour class, of its variables that are left.
void add_single_sites(const Lists<int>& classes, const std::vector<bool>& is_left, Pass& pass);

/// A pass has two stages of large blocks, the second among what the first cut out, and then single
/// sites. The cuts are partly by chance, and shun the variables of earlier passes' cuts.
std::vector<Pass> passes_of_blocks(const ProblemGraph& graph, const Ties& ties, int most);

/// One pass that cuts nothing out, or none if that would be dear.
std::vector<Pass> pass_of_whole(const ProblemGraph& graph);

}  // namespace heatbath
