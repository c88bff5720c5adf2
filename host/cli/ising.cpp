#include "heatbath/ising.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/estimates.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/run_options.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

struct Arguments {
  IsingOptions options;
  std::optional<std::filesystem::path> state;
  bool json = false;
};

struct Quantity {
  const char* field;
  const char* label;
  Estimate IsingEstimates::*estimate;
};

constexpr std::array<Quantity, 5> kQuantities{{
    {"energy", "energy", &IsingEstimates::energy},
    {"abs_magnetization", "|m|", &IsingEstimates::abs_magnetization},
    {"specific_heat", "heat", &IsingEstimates::specific_heat},
    {"susceptibility", "chi", &IsingEstimates::susceptibility},
    {"binder", "Binder", &IsingEstimates::binder},
}};

/// Adds one temperature's lines to the summary, and returns its JSON.
Json add_estimates(Report& report, const IsingEstimates& estimates) {
  Json fields{{"beta", estimates.beta}};
  report.line("beta", fmt::format("{}", estimates.beta));
  for (const Quantity& quantity : kQuantities) {
    const Estimate& estimate = estimates.*quantity.estimate;
    fields[quantity.field] = json_of(estimate);
    report.line(fmt::format("  {}", quantity.label),
                fmt::format("{:<28} ESS {:<8.0f} R-hat {:.3f}", text_of(estimate), estimate.ess,
                            estimate.rhat));
  }
  fields["converged"] = estimates.converged;
  return fields;
}

Status run(Arguments& arguments) {
  IsingOptions& options = arguments.options;
  options.keep_state = arguments.state.has_value();
  defer_interrupts();
  check_output({"--state", arguments.state}, {});
  if (arguments.state && extension_of(*arguments.state) != ".npy") {
    throw InputError(fmt::format("--state must end in .npy, not '{}'", arguments.state->string()));
  }
  const IsingResult result =
      with_progress("sampling", options, [](const auto& with_bar) { return ising(with_bar); });

  Report report;
  report["shape"] = options.shape;
  Json scan = Json::array();
  std::vector<double> unsupported;
  for (const IsingEstimates& estimates : result.estimates) {
    scan.push_back(add_estimates(report, estimates));
    if (!estimates.converged) unsupported.push_back(estimates.beta);
  }
  if (scan.size() == 1) {
    for (const auto& field : scan.front().items()) report[field.key().c_str()] = field.value();
  } else {
    report["scan"] = scan;
  }
  report["converged"] = unsupported.empty();
  report["chains"] = result.run.chains;
  report["warmup"] = result.run.warmup;
  report["sweeps"] = result.run.sweeps;
  report["updates_per_ns"] = result.updates_per_ns;
  report.line("sampling", fmt::format("{} x {} sweeps after {} of warm-up, at {:.3g} updates/ns",
                                      result.run.chains, result.run.sweeps, result.run.warmup,
                                      result.updates_per_ns));
  report.add_run(result.run);
  if (arguments.state) {
    write_files(
        std::array{FileContents{*arguments.state, encode_npy(result.state, options.shape)}});
    report["state"] = arguments.state->string();
    report.line("state", arguments.state->string());
  }
  report.print(arguments.json);
  if (unsupported.empty()) return Status::done;
  warn(fmt::format(
      "the chains have not settled at beta {}; run again with more --warmup and --sweeps",
      fmt::join(unsupported, ", ")));
  return Status::not_converged;
}

}  // namespace

void add_ising(Command& program) {
  Command command = program.subcommand("ising", "Samples an Ising lattice in 1 to 3 dimensions.",
                                       "heatbath ising --shape 64x64 --beta 0.3,0.4,0.5");
  const auto arguments = std::make_shared<Arguments>();
  IsingOptions& options = arguments->options;
  command.shape("--shape", options.shape, "The length of each axis");
  command.numbers("--beta", options.betas, "The inverse temperature, or a list of them to scan");
  command.require("--shape");
  command.require("--beta");
  command.number("--field", options.field, "The external field h (default: 0)");
  command.choice<Boundary>("--boundary", options.boundary,
                           {{"periodic", Boundary::periodic}, {"open", Boundary::open}},
                           "Default: periodic");
  command.choice<Couplings>("--couplings", options.couplings,
                            {{"ferromagnet", Couplings::ferromagnet}, {"glass", Couplings::glass}},
                            "J = 1 (the default), or +1 and -1 at random");
  command.choice<Start>("--start", options.start,
                        {{"random", Start::random}, {"ordered", Start::ordered}},
                        "Default: ordered, or random for a glass");
  command.whole("--measure-every", options.measure_every, 1, "Sweeps between measurements");
  command.path("--state", arguments->state, "Write the first chain's final spins (.npy)");
  add_effort_options(command, options.effort);
  add_run_options(command, options.run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
