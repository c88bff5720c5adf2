// The readers that take a whole file, or a whole expression, as bytes.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "heatbath/fit.hpp"
#include "heatbath/image.hpp"
#include "heatbath/mh.hpp"
#include "heatbath/model_file.hpp"
#include "heatbath/npy.hpp"
#include "heatbath/prior.hpp"
#include "host/chains/target.hpp"
#include "host/model/prior_tables.hpp"
#include "targets.hpp"

namespace heatbath::fuzz {
namespace {

using namespace std::string_literals;
using Seeds = std::vector<std::string>;

constexpr std::string_view kNpyMagic = "\x93NUMPY";

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// What evidence and samples are read against.
const FactorGraph& structure() {
  static const FactorGraph model({2, 2, 12});
  return model;
}

Seeds model_seeds() {
  return {read_file(HEATBATH_DATA "/models/six.uai"),
          "BAYES 2 2 3 2 1 0 2 0 1 2 .5 .5 6 1 0 0 1e-3 +2 3\r\n",
          "# vartype=SPIN\n0 0 -1\n0 1 0.5\n2 1 \xE2\x88\x92.5\n",
          "c a comment\np qubo 0 4 2 1\n0 0 3\n3 3 -2\n0 3 1.5\n",
          "3 2\n1 2 1\n2 3 -1\n",
          "\xFF\xFE"
          "0\0 \0"
          "1\0 \0"
          "2\0"s};
}

void read_model(std::string_view text) {
  const FactorGraph model = FactorGraph::parse(text);
  if (model.quadratic()) return;
  expect(FactorGraph::parse(model_file(model, ModelFormat::uai)) == model,
         "a model that is written reads back");
}

Seeds evidence_seeds() { return {"0", "2 0 1 2 11\n", "1\n1 1 0 # the older layout\n"}; }

void read_evidence(std::string_view text) {
  for (const auto [variable, state] : structure().parse_evidence(text)) {
    expect(state >= 0 && state < structure().cardinalities().at(variable), "a state is in range");
  }
}

/// A small array of each type, in shapes that are samples, pictures or both.
Seeds npy_seeds() {
  Seeds seeds;
  for (const std::string type : {"|b1", "|u1", "<i2", ">u2", "<i8", "<f2", ">f4", "<f8"}) {
    for (const std::string layout : {"False, 'shape': (4, 3)", "True, 'shape': (1, 3, 2, 2)"}) {
      std::string header = "{'descr': '" + type;
      header.append("', 'fortran_order': ").append(layout).append("}\n");
      std::string& file = seeds.emplace_back(kNpyMagic);
      file.append({1, 0, static_cast<char>(header.size()), 0}).append(header);
      file.append(12 * std::stoul(type.substr(2)), '\0');
    }
  }
  return seeds;
}

Seeds array_seeds() {
  Seeds seeds = npy_seeds();
  seeds.insert(seeds.end(), {"0 1 11\n1 0 3\n", ",x3,x1,x2\na,7,true,false\nb,2.0,0,0\n",
                             "# title\n\"v[0]\";\"v[1]\";\"v[2]\"\n-1;1,00;1\n"});
  return seeds;
}

void read_array(std::string_view bytes) {
  if (!bytes.starts_with(kNpyMagic)) {
    const Samples samples = Samples::parse(bytes, structure());
    const auto size = [](const std::vector<int>& states) { return states.size(); };
    expect(std::ranges::count(samples.states, samples.states[0].size(), size) == 3,
           "every sample is whole");
    return;
  }
  const NpyArray array = decode_npy(bytes);
  if (array.shape.size() > 2) {
    encode_pages("again.npy", decode_pages(bytes));
  } else {
    Samples::of(array.view(), structure());
  }
}

Seeds expression_seeds() {
  return {"-x^2/2 - (y - x**2)^3 + 2^x1 / x10^-2",
          "if(0 < x <= 1e3, log(x) * pi, -inf)",
          "logaddexp(min(a, b, .5), pow(a, b)) - lgamma(abs(tanh(e * a)))",
          ":normal:1,2",
          ":correlated:0.5,4",
          ":mixture:-2,1,2,1,0.3"};
}

/// After a colon comes a named density. The code is run too, since it indexes memory unchecked.
void read_expression(std::string_view text) {
  MhOptions options{.density = Expression{std::string(text)}, .run = {.threads = 1}};
  if (text.starts_with(':')) options.density = NamedDensity{std::string(text.substr(1))};
  const heatbath::Target target(options);
  const std::vector<double> point(target.variables(), 0.75);
  if (!std::isfinite(log_densities(options, point).at(0))) std::ignore = target.blame(point);
}

/// The built-in prior's text is long, so the second seed has its shapes and the shortest numbers.
Seeds prior_seeds() {
  Prior plain = Prior::builtin();
  for (Prior::Mixture* mixture : {&plain.grey, &plain.colour}) {
    std::ranges::fill(mixture->links, 0);
    for (auto& [matrices, log_weights] : mixture->components) {
      std::ranges::fill(log_weights, 0);
      for (std::vector<double>& matrix : matrices) {
        for (int i = 0; i < std::ssize(matrix); ++i) matrix[i] = i % (kPriorOrder + 1) == 0 ? 1 : 0;
      }
    }
  }
  std::string text = plain.serialize();
  std::erase(text, '\n');
  for (auto at = text.find(", "); at != std::string::npos; at = text.find(", ", at)) {
    text.erase(++at, 1);
  }
  return {Prior::builtin().serialize(), text};
}

void read_prior(std::string_view text) {
  const Prior prior = Prior::parse(text);
  const PriorTables grey(prior.grey);
  const PriorTables colour(prior.colour);
}

Seeds picture_seeds() {
  Seeds seeds = {"P2 2 1 9 # plain\n0 9\n", "P4 2 1\n@"};
  for (const Depth depth : {Depth::uint8, Depth::uint16, Depth::float32}) {
    Image image{.picture = {3, 2, 3, depth, std::vector<float>(18, 1)}};
    image.metadata.exif = "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"s;  // Turned.
    image.metadata.xmp = "<tiff:Orientation>6";
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.bmp", "a.ppm"}) {
      seeds.push_back(encode_image(name, image).bytes);
    }
  }
  return seeds;
}

void read_picture(std::string_view bytes) { decode_pages(bytes); }

}  // namespace

const std::map<std::string_view, Target> kFileTargets{
    {"arrays", {array_seeds, read_array}},
    {"evidence", {evidence_seeds, read_evidence}},
    {"expressions", {expression_seeds, read_expression}},
    {"models", {model_seeds, read_model}},
    {"pictures", {picture_seeds, read_picture}},
    {"priors", {prior_seeds, read_prior}}};

}  // namespace heatbath::fuzz
