// An input is a byte that picks a job, and then that job's checkpoint. Its checksums are repaired,
// so that the job loads whatever state it holds and sweeps on from there.

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <random>

#include "heatbath/image.hpp"
#include "heatbath/sampler.hpp"
#include "host/checkpoint/crc32.hpp"
#include "host/checkpoint/pieces.hpp"
#include "targets.hpp"

namespace heatbath::fuzz {
namespace {

using Job = std::function<void(const RunOptions&)>;

Job spins(Algorithm algorithm, bool tempering) {
  return [=](const RunOptions& run) {
    ising({{.shape = {5, 6},
            .betas = {0.3, 0.4},
            .algorithm = algorithm,
            .tempering = tempering,
            .keep_state = true,
            .effort = {2, 2, 12},
            .run = run}});
  };
}

PottsOptions labels(const RunOptions& run, const Pairwise& pairwise) {
  static constexpr std::array<float, 12> kCosts{0, 1, 2, 1, 0, 3, 2, 2, 0, 1, 1, 1};
  PottsOptions options{{.betas = {1}, .keep_state = true, .effort = {2, 2, 12}, .run = run}};
  options.unary = {std::span<const float>(kCosts), {2, 2, 3}};
  options.pairwise = pairwise;
  options.keep_marginals = true;
  return options;
}

Job graph(const char* text, const InferOptions& options) {
  return [model = FactorGraph::parse(text), options](const RunOptions& run) {
    InferOptions sampled = options;
    sampled.method = Method::gibbs;
    sampled.blocks = false;
    sampled.effort = {8, options.effort.warmup, 24};
    sampled.run = run;
    infer(model, sampled);
  };
}

const std::vector<Job>& jobs() {
  constexpr const char* kSpins = "# vartype=SPIN\n0 1 3\n1 2 -3\n2 3 3\n0 3 3\n";
  constexpr const char* kTables = "MARKOV 3 3 2 3 2 2 0 1 2 1 2 6 0 1 2 3 0 5 6 9 1 0 1 1 7";
  static constexpr std::array<float, 9> kCosts{0, 1, 3, 1, 0, 2, 3, 2, 0};
  static const ArrayView table{std::span<const float>(kCosts), {3, 3}};
  static const std::vector<Job> all{
      spins(Algorithm::gibbs, /*tempering=*/true),
      spins(Algorithm::swendsen_wang, /*tempering=*/false),
      [](const RunOptions& run) { potts(labels(run, PottsCost{})); },
      [](const RunOptions& run) { best_labelling(labels(run, table)); },
      [](const RunOptions& run) {
        mh({.density = Expression{"-x^2 - y^2"},
            .proposal = {Proposal::Kind::normal},
            .start = {0, 0},
            .effort = {4, 2, 60},
            .max_draws = 40,
            .run = run});
      },
      graph(kSpins, {.samples = 20, .effort = {.warmup = 24}}),
      graph(kTables, {.samples = 20, .effort = {.warmup = 24}}),
      graph(kSpins, {.task = Task::normaliser, .effort = {.warmup = 24}}),
      graph(kTables, {.task = Task::normaliser, .tempering = false}),
      graph(kSpins, {.task = Task::best}),
      graph(kTables, {.task = Task::best, .annealing = {.keep_ends = true}}),
      [](const RunOptions& run) { potts(labels(run, table)); }};
  return all;
}

const std::filesystem::path& scratch_file() {
  static const auto path =
      std::filesystem::temp_directory_path() / ("heatbath-fuzz-" + std::to_string(getpid()));
  [[maybe_unused]] static const int registered = std::atexit([] { remove(path); });
  return path;
}

/// The job is cancelled, and so saves, when it has told of its progress so many times.
void run(const Job& job, int looks) {
  job({.seed = 1,
       .device = Device::cpu,
       .threads = 1,
       .simd = "scalar",  // AddressSanitizer does not see what a vector gathers.
       .checkpoint = scratch_file(),
       .progress = [&looks](double /*share*/) { return --looks > 0; }});
}

struct Piece {
  PieceHeader header;
  std::string values;
};

/// An input as far as its pieces are whole.
struct Input {
  explicit Input(std::string_view bytes) : start(bytes.substr(0, 1 + kPreambleBytes)) {
    for (bytes.remove_prefix(start.size()); bytes.size() >= sizeof(PieceHeader);) {
      PieceHeader header{};
      std::memcpy(&header, bytes.data(), sizeof header);
      const std::size_t size = header.count * header.type.bytes;
      if (size > bytes.size() - sizeof header) break;
      pieces.push_back({header, std::string(bytes.substr(sizeof header, size))});
      bytes.remove_prefix(sizeof header + size);
    }
    rest = bytes;
  }

  [[nodiscard]] std::string with_right_checksums() const {
    std::string bytes = start;
    for (auto [header, values] : pieces) {
      header.values_crc = crc32_of(std::as_bytes(std::span(values)));
      header.own_crc = crc_of(header);
      bytes.append(reinterpret_cast<const char*>(&header), sizeof header).append(values);
    }
    return bytes + rest;
  }

  std::string start;
  std::vector<Piece> pieces;
  std::string rest;
};

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (char number = 0; const Job& job : jobs()) {
    for (const int looks : {1, 3, 6, 9, 12, 16, 1000}) {
      run(job, looks);
      inputs.push_back(number + read_file(scratch_file()));
      remove(scratch_file());
    }
    ++number;
  }
  return inputs;
}

void resume(std::string_view input) {
  if (input.empty()) return;
  std::ofstream(scratch_file()) << Input(input).with_right_checksums().substr(1);
  run(jobs()[static_cast<std::uint8_t>(input[0]) % jobs().size()], 10);
}

/// The bytes of a number at the edge of some range.
std::string edge_value(ValueType type, std::mt19937& random) {
  const auto bytes = [&](auto value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value).substr(0, type.bytes);
  };
  if (type.kind == 'f') {
    constexpr std::array<double, 8> kEdges{0, -1, 1e-300, 1e30, -1e300, HUGE_VAL, -HUGE_VAL, NAN};
    const double edge = kEdges[random() % kEdges.size()];
    return type.bytes == sizeof(float) ? bytes(static_cast<float>(edge)) : bytes(edge);
  }
  const std::uint64_t power = std::uint64_t{1} << random() % std::min(8 * type.bytes, 64);
  return bytes(std::array{std::uint64_t{0}, power, power - 1, ~power + 1}[random() % 4]);
}

/// With the slash, such as "lattice/".
std::string folder_of(const Piece& piece) {
  const std::string_view name(piece.header.name.data(), piece.header.name.size());
  return std::string(name.substr(0, name.find('/') + 1));
}

/// Changes one array, or drops a folder of them, and leaves the file well formed, as few changes of
/// bytes would. Most changes of a fact are refused at once, so it makes fewer of those.
bool mutate(std::string& bytes, unsigned seed) {
  std::mt19937 random(seed);
  Input input(bytes);
  std::vector<Piece*> choices;
  for (Piece& piece : input.pieces) {
    const bool is_fact = folder_of(piece) == "fact/";
    if (!piece.values.empty() && (!is_fact || random() % 4 == 0)) choices.push_back(&piece);
  }
  if (choices.empty() || random() % 8 == 0) return false;
  Piece& chosen = *choices[random() % choices.size()];
  auto& [header, values] = chosen;
  const std::size_t size = header.type.bytes;
  if (const auto way = random() % 16; way == 0) {
    std::erase_if(input.pieces, [folder = folder_of(chosen)](const Piece& piece) {
      return folder_of(piece) == folder;
    });
    if (!input.pieces.empty()) input.pieces.back().header.total = input.pieces.size() - 1;
  } else if (way < 3) {
    header.total = header.count = random() % (values.size() / size + 3);
    values.resize(header.count * size);
  } else if (way < 9) {
    LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(values.data()), values.size(), values.size());
  } else {
    const std::string edge = edge_value(header.type, random);
    values.replace(random() % (values.size() / size) * size, edge.size(), edge);
  }
  bytes = input.with_right_checksums();
  return true;
}

}  // namespace

const Target kCheckpoints{seeds, resume, mutate};

}  // namespace heatbath::fuzz
