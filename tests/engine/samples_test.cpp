#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "heatbath/error.hpp"
#include "heatbath/fit.hpp"
#include "heatbath/infer.hpp"
#include "heatbath/model_file.hpp"

namespace heatbath {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using States = std::vector<std::vector<int>>;

const FactorGraph kMixed({2, 3, 2});
const FactorGraph kPair({2, 2});

TEST(Samples, ReadsATableHoweverItWasSaved) {
  for (const char* text : {
           "1,2,0\n0,1,1\n",
           "\xEF\xBB\xBFx0,x1,x2\r\n1,2,0\r\n\r\n0,1,1",
           "sep=;\nSurvey of 2024;;\n;;\nrain;wind;fog;\n1,0;2,0;0,0;\n0,0;1,0;1,0;\n",
           "\"\",\"a, b\",\"c\",\"d\"\n\"1\",\"1\",\"2\",\"0\"\n\"2\",\"0\",\"1\",\"1\"\n",
           "\ta\tb\tc\nfirst\t1.0\t2.0\t0.0\nsecond\t0.0\t1.0\t1.0\n",
           "# x2 x0 x1\n0.0e+00 1.0e+00 2.0e+00\n# 1 1\n1  0  1\n",
           "v3,v1,v2\nFALSE,TRUE,2\nv3,v1,v2\nTRUE,FALSE,1\n",
           "x[2],x[0],x[1]\n0,1,2\n1,0,1\n",
           "0,1,2\n1,2,0\n0,1,1\n",
           "id,0,1,2\n0,1,2,0\n1,0,1,1\n",
       }) {
    EXPECT_EQ(Samples::parse(text, kMixed).states, (States{{1, 0}, {2, 1}, {0, 1}})) << text;
  }
}

TEST(Samples, TellsColumnNumbersFromASample) {
  EXPECT_EQ(Samples::parse(",0,1\n0,0,1\n1,1,1\n", kPair).states, (States{{0, 1}, {1, 1}}));
  EXPECT_EQ(Samples::parse("0,1\n0,1\n", kPair).states, (States{{0, 0}, {1, 1}}));
  EXPECT_THAT(Samples::parse("0,1,2\n", FactorGraph({3, 3, 3})).notes,
              testing::ElementsAre(HasSubstr("could be a header")));
}

TEST(Samples, TakesSpinsAndArraysInEitherOrder) {
  const std::vector<float> values{-1, 1, 1, 1, -1, -1};
  const Samples samples = Samples::of({std::span(values), {3, 2}}, kPair);
  EXPECT_EQ(samples.states, (States{{0, 1, 0}, {1, 1, 0}}));
  EXPECT_TRUE(samples.were_spins);
  EXPECT_EQ(Samples::of({std::span(values), {3, 2}, {1, 3}}, kPair).states,
            (States{{0, 1, 1}, {1, 0, 0}}));
  const auto transposed = [&] { return Samples::of({std::span(values), {2, 3}}, kPair); };
  EXPECT_THAT(transposed, ThrowsMessage<InputError>(HasSubstr("(samples, 2)")));
}

TEST(Samples, RefusesWhatIsWrongWithItsPlace) {
  for (const auto& [text, words] : std::vector<std::pair<const char*, const char*>>{
           {"a,b,c\n", "no row of states"},
           {"1,2,0\n\n1,3,0\n", "line 3: variable 1 has the states 0 to 2, not 3"},
           {"1,0.5,0\n", "not 0.5"},
           {"1,NA,0\n1,1,1\n", "line 1: the state of variable 1 must be a number, not 'na'"},
           {"NA,NA,1\n1,1,1\n", "line 1: the state of variable 0"},
           {"#N/A,1,0\n1,1,1\n", "line 1: the state of variable 0"},
           {"1,1,0\n1,,0\n", "line 2: the state of variable 1"},
           {"0],1,2\n", "line 1: the state of variable 0"},
           {"1,1,0\n1,1", "line 2: the row has 2 cells"},
           {"1,1,0\n-1,1,1\n", "line 2: variable 0 is -1, but earlier values are indices"},
           {"1,1,1,0\n0,1,1,0\n1,0,0,0\n", "4 columns for 3 variables"},
       }) {
    const auto parse = [file = text] { return Samples::parse(file, kMixed); };
    EXPECT_THAT(parse, ThrowsMessage<InputError>(HasSubstr(words)));
  }
}

TEST(ModelFile, IsReadBackAsTheSameModel) {
  FactorGraph tables({2, 3, 1});
  tables.add_factor(std::vector{1, 0}, std::vector{0.0, 1e-300, 1e300, 0.1, 1.0 / 3, 2.0});
  tables.add_factor({}, std::vector{7.0});
  EXPECT_EQ(FactorGraph::parse(model_file(tables, ModelFormat::uai)), tables);
  EXPECT_THROW(model_file(tables, ModelFormat::coo), InputError);

  const FactorGraph binary(
      {QuadraticEnergy::Domain::binary, {-2.2250738585072014e-308, 0.5, 0}, {{0, 1, 1e-7 / 3}}});
  for (const ModelFormat format : {ModelFormat::coo, ModelFormat::qbsolv}) {
    EXPECT_EQ(FactorGraph::parse(model_file(binary, format)), binary);
    EXPECT_THAT(model_file(binary, format), testing::Not(HasSubstr("e-")));
  }
  EXPECT_NEAR(*infer(FactorGraph::parse(model_file(binary, ModelFormat::uai))).log10_z,
              *infer(binary).log10_z, 1e-12);
}

}  // namespace
}  // namespace heatbath
