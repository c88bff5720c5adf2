// Every back end must give the bytes of scalar code on one thread, in every case.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>

#include "host/lattice/lattices.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/emulator/emulated_backend.hpp"

namespace heatbath {

namespace cases {
std::ostream& operator<<(std::ostream& out, const Case& one) { return out << one.name; }
}  // namespace cases

namespace {

class SameBytes : public testing::TestWithParam<cases::Case> {
 protected:
  [[nodiscard]] std::string difference_on(const BackendChoice& choice) const {
    return GetParam().run(choice).difference_from(expected_).value_or("");
  }

 private:
  cases::Outcome expected_ = GetParam().run(cases::reference_backend());
};

TEST_P(SameBytes, OnEveryInstructionSetAndThreadCount) {
  for (const std::string& set : cpu_instruction_sets()) {
    for (const int threads : {1, 2, 5}) {
      EXPECT_EQ(difference_on([&](const Cost&) { return make_cpu_backend(set, threads); }), "")
          << set << " on " << threads << " threads";
    }
  }
}

TEST_P(SameBytes, OnTheEmulatorInBothOrders) {
  using emulator::Order;
  EXPECT_EQ(difference_on([](const Cost&) { return emulator::make_backend(Order::forward); }), "");
  EXPECT_EQ(difference_on([](const Cost&) { return emulator::make_backend(Order::reverse); }), "");
}

INSTANTIATE_TEST_SUITE_P(Case, SameBytes, testing::ValuesIn(cases::all()),
                         testing::PrintToStringParamName());

TEST(SameBytesOnTheGpu, InEveryCase) {
  if (const auto obstacle = cuda_obstacle()) GTEST_SKIP() << *obstacle;
  for (const cases::Case& one : cases::all()) {
    const cases::Outcome outcome = one.run([](const Cost&) { return make_cuda_backend(); });
    EXPECT_EQ(outcome.difference_from(one.run(cases::reference_backend())).value_or(""), "")
        << one.name;
  }
}

TEST(Checkpoint, MovesBetweenTheCpuAndTheEmulatedGpu) {
  PottsOptions options;
  options.shape = {5, 701};
  options.betas = {0.9};
  options.states = 3;
  options.keep_marginals = options.keep_state = true;
  options.run.seed = 1;
  const auto sample = [&](int sweeps, const BackendChoice& choice) {
    options.effort = {.chains = 2, .warmup = 1, .sweeps = sweeps};
    heatbath::Run run(options.run, choice, "potts");
    return potts(options, run);
  };
  const PottsResult whole = sample(3, cases::reference_backend());

  options.run.checkpoint = testing::TempDir() + "heatbath-moves-" + std::to_string(getpid());
  sample(1, cases::reference_backend());
  sample(2, [](const Cost&) { return emulator::make_backend(emulator::Order::reverse); });
  const PottsResult moved = sample(3, cases::reference_backend());
  std::remove(options.run.checkpoint->c_str());
  EXPECT_TRUE(moved.run.resumed);
  EXPECT_EQ(moved.state, whole.state);
  EXPECT_EQ(moved.marginals, whole.marginals);
}

TEST(Outcome, ShowsAChangeOfOneBit) {
  cases::Outcome positive;
  cases::Outcome negative;
  positive.add("pixels", std::vector{1.0F, 0.0F});
  negative.add("pixels", std::vector{1.0F, -0.0F});
  EXPECT_EQ(negative.difference_from(positive), "pixels[1] differs");
  EXPECT_NE(negative.digest(), positive.digest());
}

}  // namespace
}  // namespace heatbath
