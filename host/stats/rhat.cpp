#include "host/stats/rhat.hpp"

#include <cmath>
#include <vector>

#include "host/stats/moments.hpp"

namespace heatbath {

double rhat(const Chains& chains) {
  const Spread spread = spread_of(chains);
  if (spread.between + spread.within == 0) return 1;
  return std::sqrt(1 - 1 / static_cast<double>(chains.piece_length()) +
                   spread.between / spread.within);
}

double nested_rhat(const Chains& chains, int superchains) {
  if (superchains < 2 || chains.chains() / superchains < 2) return kUnknown;
  std::vector<double> means(superchains);
  double within = 0;
  for (int superchain = 0; superchain < superchains; ++superchain) {
    const Spread spread = spread_of(chains, superchain, superchains);
    means[superchain] = spread.mean;
    within += (spread.between + spread.within) / superchains;
  }
  const double between = variance_of(means);
  return between == 0 ? 1 : std::sqrt(1 + between / within);
}

}  // namespace heatbath
