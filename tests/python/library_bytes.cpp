// Writes the raw result of one job for test_same_bytes.py: library-bytes JOB < INPUT.

#include <heatbath/heatbath.hpp>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

namespace {

using namespace heatbath;

template <class Value>
std::string bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

std::string result_of(const std::string& job, const std::string& input) {
  const RunOptions run{.seed = 7};
  const LatticeOptions lattice{
      .shape = {12, 18}, .betas = {0.3}, .keep_state = true, .effort = {.sweeps = 500}, .run = run};
  if (job == "denoise") {
    const std::vector<unsigned char> levels(input.begin(), input.end());
    const Picture noisy{.width = 56, .height = 40, .values = {levels.begin(), levels.end()}};
    return bytes_of(denoise(noisy, {.run = run}).uncertainty.values);
  }
  if (job == "ising") return bytes_of(ising({lattice, 0.1, Couplings::glass}).state);
  if (job == "potts") return bytes_of(potts({lattice, 4, {}, LinearCost{2}}).state);
  if (job == "mh") {
    return bytes_of(mh({.density = Expression{"-x^2 - (y - x)^2"},
                        .effort = {.chains = 16, .sweeps = 6000},
                        .max_draws = 20000,
                        .run = run})
                        .draws);
  }
  const FactorGraph model = FactorGraph::parse(input);
  const Lists<int> drawn =
      infer(model, {.samples = 300, .method = Method::gibbs, .run = run}).samples;
  if (job == "infer") return bytes_of(drawn.values);
  const std::vector<float> rows(drawn.values.begin(), drawn.values.end());
  const Samples samples = Samples::of({std::span(rows), {300, model.variables()}}, model);
  return model_file(fit(model, samples, {.run = run}).model, ModelFormat::uai);
}

}  // namespace

int main(int /*count*/, char** words) try {
  std::cout << result_of(words[1], {std::istreambuf_iterator(std::cin), {}});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
