#pragma once

// Any lattice model as a plain list of bonds, written without the library's layouts.

#include <cstdint>
#include <memory>
#include <ostream>
#include <vector>

#include "host/model/lattice_field.hpp"
#include "tests/engine/fixtures.hpp"

namespace heatbath::test {

using Labels = std::vector<std::uint8_t>;

struct Variant {
  /// The first three are Ising models.
  enum Kind { ferromagnet, glass, weighted, potts, linear, quadratic, table };

  std::vector<std::int64_t> lengths;
  Kind kind = ferromagnet;
  int labels = 2;
  bool open = false;
  bool biased = false;  ///< By a field, or by unary costs of which some are infinite.
  bool diagonals = false;
  bool clusters = false;
};

std::ostream& operator<<(std::ostream& out, const Variant& variant);

/// p(x) ~ exp(-sum of unary - beta energy(x)).
class PlainLattice {
 public:
  struct Bond {
    std::int64_t a;
    std::int64_t b;
    double weight;
  };

  explicit PlainLattice(const Variant& variant);

  [[nodiscard]] std::int64_t sites() const { return sites_; }
  [[nodiscard]] int labels() const { return variant_.labels; }
  [[nodiscard]] const std::vector<Bond>& bonds() const { return bonds_; }
  [[nodiscard]] double pair(int a, int b) const { return table_[a * labels() + b]; }
  [[nodiscard]] double energy(const Labels& state) const;

  /// The part of -log p that belongs to one site.
  [[nodiscard]] double site_cost(std::int64_t site, int label, double beta) const;
  [[nodiscard]] double cost(const Labels& state, double beta) const;

  /// The probability of every state, numbered with site 0 as the lowest digit.
  [[nodiscard]] std::vector<double> joint(double beta) const;
  [[nodiscard]] Labels state(std::int64_t number) const;

  /// The library's form of the same model. They refer to this object's arrays.
  [[nodiscard]] IsingOptions ising_options(double beta) const;
  [[nodiscard]] PottsOptions potts_options(double beta) const;
  [[nodiscard]] std::unique_ptr<LatticeField> field(Backend& backend, double beta,
                                                    int chains) const;

 private:
  void add_bonds(Dice& dice);
  [[nodiscard]] bool is_ising() const { return variant_.kind < Variant::potts; }
  [[nodiscard]] double strength_of_field() const { return is_ising() && variant_.biased ? 0.5 : 0; }

  Variant variant_;
  std::int64_t sites_ = 1;
  std::vector<Bond> bonds_;
  std::vector<double> table_;
  std::vector<float> unary_;
  std::vector<float> couplings_;
};

}  // namespace heatbath::test
