// The three formats whose lines are `i j weight`: dimod COO, qbsolv and Gset.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/graph/model_files.hpp"

namespace heatbath {
namespace {

using Domain = QuadraticEnergy::Domain;
using Term = QuadraticEnergy::Edge;

constexpr int kMostVariables = FactorGraph::kMostVariables;

/// Skips qbsolv's comments, which start with a c that begins no longer word.
bool has_line(Scanner& scanner) {
  for (std::string_view word = scanner.peek(); word.starts_with('c'); word = scanner.peek()) {
    if (word.size() > 1 && word[1] >= 'a' && word[1] <= 'z') break;
    scanner.word("a comment");
    scanner.skip_rest_of_line();
  }
  return !scanner.at_end();
}

std::vector<std::string_view> peek_line(Scanner scanner) {
  std::vector<std::string_view> words{scanner.word("a model")};
  while (!scanner.at_end_of_line()) words.push_back(scanner.word("a word"));
  return words;
}

/// The remaining lines, with their indices from `least` to `most` moved to start at 0.
std::vector<Term> read_terms(Scanner& scanner, int least, int most) {
  std::vector<Term> terms;
  const auto expect_more = [&scanner](bool expected) {
    if (scanner.at_end_of_line() != expected) return;
    throw InputError("a line must be two variables and a weight");
  };
  while (has_line(scanner)) {
    Term& term = terms.emplace_back();
    for (int* end : {&term.u, &term.v}) {
      *end = scanner.whole("a variable", least, most) - least;
      expect_more(true);
    }
    term.weight = scanner.number("a weight");
    expect_more(false);
  }
  return terms;
}

void check_promise(std::size_t promised, std::size_t found, std::string_view what) {
  if (promised == found) return;
  throw InputError(
      fmt::format("the header promises {} {}, but the file holds {}", promised, what, found));
}

bool is_linear(const Term& term) { return term.u == term.v; }

QuadraticEnergy energy_of(const std::vector<Term>& terms, int variables,
                          std::optional<Domain> domain) {
  QuadraticEnergy energy{.domain = domain, .linear = std::vector<double>(variables)};
  for (const Term& term : terms) {
    if (is_linear(term)) {
      energy.linear[term.u] += term.weight;
    } else {
      energy.edges.push_back(term);
    }
  }
  return energy;
}

QuadraticEnergy read_qbsolv(Scanner& scanner) {
  const std::vector<std::string_view> header = peek_line(scanner);
  for (int word = 0; word < 3; ++word) scanner.word("the rest of the header");
  if (header.size() != 6 || header[1] != "qubo") {
    throw InputError("the header must be 'p qubo 0 maxNodes nNodes nCouplers'");
  }
  const int variables = scanner.whole("maxNodes", 1, kMostVariables);
  const int nodes = scanner.whole("nNodes", 0, kAnyCount);
  const int couplers = scanner.whole("nCouplers", 0, kAnyCount);
  const std::vector<Term> terms = read_terms(scanner, 0, variables - 1);
  const std::size_t linear = std::ranges::count_if(terms, is_linear);
  check_promise(nodes, linear, "nodes");
  check_promise(couplers, terms.size() - linear, "couplers");
  return energy_of(terms, variables, Domain::binary);
}

QuadraticEnergy read_gset(Scanner& scanner) {
  const auto skip_stray_words = [&scanner] {
    while (!as_number(scanner.peek())) scanner.word("a number");
  };
  skip_stray_words();
  const int variables = scanner.whole("the number of vertices", 1, kMostVariables);
  skip_stray_words();
  const int edges = scanner.whole("the number of edges", 0, kAnyCount);
  scanner.skip_rest_of_line();
  std::vector<Term> terms = read_terms(scanner, 1, variables);
  check_promise(edges, terms.size(), "edges");
  std::erase_if(terms, is_linear);  // No cut holds a loop.
  QuadraticEnergy energy = energy_of(terms, variables, Domain::spin);
  energy.max_cut = true;
  return energy;
}

/// What the comments `# vartype=SPIN` and `# vartype=BINARY` say. A wrong one moves `scanner` to
/// it.
std::optional<Domain> stated_domain(Scanner& scanner) {
  constexpr std::string_view kKey = "vartype";
  const std::string_view text = scanner.text();
  std::optional<Domain> domain;
  for (auto key = text.find(kKey); key != std::string_view::npos; key = text.find(kKey, key + 1)) {
    const std::size_t sign = text.find_first_not_of(' ', key + kKey.size());
    if (sign == std::string_view::npos || (text[sign] != '=' && text[sign] != ':')) continue;
    const std::string_view name = Scanner(text.substr(sign + 1)).peek();
    const Domain named = name == "spin" ? Domain::spin : Domain::binary;
    if ((name != "spin" && name != "binary") || domain.value_or(named) != named) {
      scanner = Scanner(text, sign);
      throw InputError(
          fmt::format("the file's one vartype must be SPIN or BINARY, not {}", shown(name)));
    }
    domain = named;
  }
  return domain;
}

/// Whether the first term counts the vertices and edges of the rest, as a Gset header does.
bool starts_like_gset(std::span<const Term> terms) {
  const Term& header = terms.front();
  const auto fits = [&header](const Term& term) {
    return std::min(term.u, term.v) >= 1 && std::max(term.u, term.v) <= header.u;
  };
  return terms.size() > 1 && std::cmp_equal(header.v, terms.size() - 1) &&
         std::ranges::all_of(terms.subspan(1), fits);
}

QuadraticEnergy read_coo(Scanner& scanner, std::optional<Domain> domain) {
  const Scanner start = scanner;
  const std::vector<Term> terms = read_terms(scanner, 0, kMostVariables - 1);
  if (!domain && starts_like_gset(terms)) {
    scanner = start;
    scanner.word("a variable");
    throw InputError(
        "this is a COO term or a Gset header; add '# vartype=SPIN' or BINARY, or keep two numbers");
  }
  int variables = 0;
  for (const Term& term : terms) variables = std::max({variables, term.u + 1, term.v + 1});
  return energy_of(terms, variables, domain);
}

}  // namespace

QuadraticEnergy read_edge_list(Scanner& scanner) {
  has_line(scanner);
  const std::vector<std::string_view> first_line = peek_line(scanner);
  if (first_line.front() == "p") return read_qbsolv(scanner);
  const std::optional<Domain> domain = stated_domain(scanner);
  const auto numbers = std::ranges::count_if(
      first_line, [](std::string_view word) { return as_number(word).has_value(); });
  if (domain || numbers == 3) return read_coo(scanner, domain);
  if (numbers == 2) return read_gset(scanner);
  throw InputError(fmt::format("no UAI, dimod COO, qbsolv or Gset file starts with this line's {}",
                               shown(scanner.word("a model"))));
}

}  // namespace heatbath
